"""Reads a table file of any format."""

import posixpath

from deepfoodie.datasets.columns import Request
from deepfoodie.datasets.json_records import json_records
from deepfoodie.datasets.separated import from_separated
from deepfoodie.datasets.table import NotDishes, Table, named_columns
from deepfoodie.datasets.text_files import as_text, read_content
from deepfoodie.datasets.workbooks import from_workbook
from deepfoodie.errors import UserError

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".jsonld")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".parquet", *JSON_SUFFIXES)


def suffix_of(name: str) -> str:
    return posixpath.splitext(name.lower().removesuffix(".gz"))[1]


def read_table(address: str, request: Request) -> Table:
    content = read_content(address)
    if content.startswith(b"PAR1"):
        return _from_parquet(address, content)
    if content.startswith(b"PK\x03\x04"):
        return from_workbook(address, content, request)
    text = as_text(address, content, request)
    del content
    if suffix_of(address) in JSON_SUFFIXES:
        return _from_json(address, text)
    return from_separated(address, text, request.header_words())


def _from_parquet(address: str, content: bytes) -> Table:
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content)).read()
    except (pyarrow.ArrowException, OSError) as error:
        raise UserError(f"{address} is a damaged Parquet file ({error}). Copy it again.") from None
    cells = (column.to_pylist() for column in table.columns)
    columns = named_columns(zip(table.column_names, cells, strict=True))
    return Table(address, columns, range(1, table.num_rows + 1))


def _from_json(address: str, text: str) -> Table:
    records, faults = json_records(address, text)
    faults += [(n, "it is not a JSON object") for n, r in records if not isinstance(r, dict)]
    records = [(number, record) for number, record in records if isinstance(record, dict)]
    # Records written by hand differ in the case of their keys.
    spellings: dict[str, list[str]] = {}
    for key in dict.fromkeys(key for _, record in records for key in record):
        spellings.setdefault(key.strip().lower(), []).append(key)
    if len(spellings) > 1000:
        raise NotDishes(f"{address} is not a table: its records have {len(spellings):,} keys.")
    columns = (
        (keys[0], [next((r[key] for key in keys if key in r), None) for _, r in records])
        for keys in spellings.values()
    )
    return Table(address, named_columns(columns), [number for number, _ in records], faults)
