"""A table file of any format, as named columns of cells."""

import csv
import gzip
import io
import json
import posixpath
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import charset_normalizer

from deepfoodie import storage
from deepfoodie.datasets.cells import text_of
from deepfoodie.datasets.columns import Request, key_of
from deepfoodie.errors import UserError

MAX_TABLE_BYTES = 2_000_000_000
MAX_CELL_CHARACTERS = 1_000_000
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".jsonld")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".parquet", *JSON_SUFFIXES)

_SEPARATORS = ",\t;|"
_ROWS_ABOVE_HEADER = 30
_TOO_LARGE = f"is over the limit of {MAX_TABLE_BYTES // 10**9} GB a table. Use part of it."

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


@dataclass(frozen=True)
class Table:
    address: str
    columns: dict[str, Sequence[Any]]
    numbers: Sequence[int]
    """Each row's number, as a spreadsheet shows it."""
    faults: list[tuple[int, str]] = field(default_factory=list)
    """Rows that could not be read, with the reason."""

    def has_values(self, column: str) -> bool:
        return any(text_of(cell) not in ("", "[]") for cell in self.columns[column])

    def describe(self) -> str:
        names = [repr(name[:40]) for name in islice(self.columns, 40)]
        return f"{self.address} has the columns {', '.join(names) or '(none)'}."

    def require_every_row(self) -> None:
        for number, reason in self.faults:
            raise UserError(f"{self.place(number)} cannot be read: {reason}. Correct that row.")

    def place(self, number: int) -> str:
        return f"{posixpath.basename(self.address)} row {number}"


def suffix_of(name: str) -> str:
    return posixpath.splitext(name.lower().removesuffix(".gz"))[1]


def read_table(address: str, request: Request) -> Table:
    content = read_content(address)
    if content.startswith(b"PAR1"):
        return _from_parquet(address, content)
    if content.startswith(b"PK\x03\x04"):
        return _from_workbook(address, content, request)
    text = as_text(address, content, request)
    del content
    if suffix_of(address) in JSON_SUFFIXES:
        return _from_json(address, text)
    return _from_separated(address, text, request.header_words())


def read_content(address: str) -> bytes:
    if storage.size(address) > MAX_TABLE_BYTES:
        raise UserError(f"{address} {_TOO_LARGE}")
    content = storage.read_bytes(address)
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as file:
            # Seeking measures the content without holding it.
            if file.seek(MAX_TABLE_BYTES + 1) > MAX_TABLE_BYTES:
                raise UserError(f"{address} {_TOO_LARGE}")
        return gzip.decompress(content)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{address} is a damaged gzip file ({error}). Copy it again.") from None


def as_text(address: str, content: bytes, request: Request) -> str:
    named = request.options.encoding
    encodings = [named] if named else ["utf_8", "utf_16", "cp1252"]
    match = charset_normalizer.from_bytes(content, cp_isolation=encodings).best()
    if match is None:
        raise UserError(
            f"{address} is not text in {named or 'UTF-8, UTF-16 or Windows-1252'}."
            " Save it as UTF-8, or name its encoding with --set data.encoding=NAME."
        )
    return str(match)


def _from_separated(address: str, text: str, words: set[str]) -> Table:
    def likeness(separator: str) -> tuple[int, int]:
        start = io.StringIO(text[:200_000], newline="")
        rows = csv.reader(start, delimiter=separator, skipinitialspace=True)
        return _find_header(list(islice(rows, _ROWS_ABOVE_HEADER)), words)[1]

    separator = max(_SEPARATORS, key=likeness)
    if separator == "\t":
        with suppress(UserError):
            return _from_rows(address, _separated_rows(address, text, separator), words)
        # Most programs write TSV without quoting, so a quote there can be just a character.
        return _from_rows(address, _separated_rows(address, text, "\t", csv.QUOTE_NONE), words)
    return _from_rows(address, _separated_rows(address, text, separator), words)


def _separated_rows(
    address: str, text: str, separator: str, quoting: Any = csv.QUOTE_MINIMAL
) -> Iterator[list[str]]:
    lines = (line[0] for line in re.finditer(r"[^\r\n]*+(?:\r*\n|\r)|[^\r\n]+", text))
    # Without `strict`, one unclosed quote would silently swallow the rows after it.
    reader = csv.reader(
        lines, delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True
    )
    start = 1
    try:
        for row in reader:
            yield row
            start = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{address}: the row that starts on line {start} cannot be read ({error}). Check that"
            f" its quotes are paired, and that no cell is over {MAX_CELL_CHARACTERS:,} characters."
        ) from None


def _find_header(rows: Sequence[Sequence[Any]], words: set[str]) -> tuple[int, tuple[int, int]]:
    """The row with most known names, else the first that is about as full as any; its score."""
    names = [[name for name in map(text_of, row) if name] for row in rows] or [[]]
    fullest = max(map(len, names))
    known = [len(words & {key_of(name) for name in row if len(name) < 80}) for row in names]
    if max(known) > 1:
        index = known.index(max(known))
    else:
        wide = [i for i, row in enumerate(names) if 2 * len(row) > fullest]
        index = wide[0] if wide else 0
        index = next((i for i in range(index, -1, -1) if known[i]), index)
    return index, (known[index], len(names[index]))


def _from_rows(address: str, rows: Iterator[Sequence[Any]], words: set[str]) -> Table:
    top = list(islice(rows, _ROWS_ABOVE_HEADER)) or [[]]
    index, _ = _find_header(top, words)
    header = [text_of(cell) for cell in top[index]]
    width = len(header)
    kept, numbers, faults = [], [], []
    for number, row in enumerate((*top[index + 1 :], *rows), index + 2):
        if not any(map(text_of, row)) or row == top[index]:  # joined files repeat their header
            continue
        if len(row) > width and any(map(text_of, row[width:])):
            faults.append((number, f"it has {len(row)} cells where the header has {width}"))
            continue
        kept.append(row if len(row) == width else [*row, *[None] * width][:width])
        numbers.append(number)
    cells = zip(*kept, strict=True) if kept else [()] * width
    return Table(address, _named(zip(header, cells, strict=True)), numbers, faults)


def _named(columns: Iterable[tuple[str, Sequence[Any]]]) -> dict[str, Sequence[Any]]:
    """Drops unnamed columns, such as pandas' index. A repeated name is marked with primes."""
    named: dict[str, Sequence[Any]] = {}
    for name, cells in columns:
        name = name.strip()
        while name in named:
            name += "'"
        if name:
            named[name] = cells
    return named


def _from_workbook(address: str, content: bytes, request: Request) -> Table:
    import openpyxl

    words = request.header_words()
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > MAX_TABLE_BYTES:
            raise UserError(f"{address} {_TOO_LARGE}")
        with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs write a wrong size
                if sheet.sheet_state == "visible" or sheet.title == request.options.sheet:
                    sheets[sheet.title] = _from_rows(address, iter(sheet.values), words)
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise UserError(
            f"{address} is not a readable xlsx workbook ({error}). If it is an archive, unpack it."
        ) from None
    return _choose_sheet(address, sheets, request)


def _choose_sheet(address: str, sheets: dict[str, Table], request: Request) -> Table:
    words, named = request.header_words(), request.options.sheet
    if named in sheets:
        return sheets[named]
    known = {
        title: (bool(table.numbers), len(words & set(map(key_of, table.columns))))
        for title, table in sheets.items()
    }
    best = [title for title in sheets if known[title] == max(known.values())]
    is_main = named and address != storage.absolute(request.options.labels or "")
    if len(best) != 1 or (is_main and len(sheets) > 1):
        raise UserError(
            f"{address} has the sheets {', '.join(map(repr, sheets))}."
            " Choose one with --set data.sheet=NAME."
        )
    return sheets[best[0]]


def _from_parquet(address: str, content: bytes) -> Table:
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content)).read()
    except (pyarrow.ArrowException, OSError) as error:
        raise UserError(f"{address} is a damaged Parquet file ({error}). Copy it again.") from None
    cells = (column.to_pylist() for column in table.columns)
    columns = _named(zip(table.column_names, cells, strict=True))
    return Table(address, columns, range(1, table.num_rows + 1))


def _from_json(address: str, text: str) -> Table:
    records, faults = _json_records(address, text)
    faults += [(n, "it is not a JSON object") for n, r in records if not isinstance(r, dict)]
    records = [(number, record) for number, record in records if isinstance(record, dict)]
    # Records written by hand differ in the case of their keys.
    spellings: dict[str, list[str]] = {}
    for key in dict.fromkeys(key for _, record in records for key in record):
        spellings.setdefault(key.strip().lower(), []).append(key)
    if len(spellings) > 1000:
        raise UserError(f"{address} is not a table: its records have {len(spellings):,} keys.")
    columns = (
        (keys[0], [next((r[key] for key in keys if key in r), None) for _, r in records])
        for keys in spellings.values()
    )
    return Table(address, _named(columns), [number for number, _ in records], faults)


def _json_records(address: str, text: str) -> tuple[list[tuple[int, Any]], list[tuple[int, str]]]:
    try:
        return list(enumerate(_records_in(json.loads(text, strict=False)), 1)), []
    except (ValueError, RecursionError) as error:
        problem = f"{address} is not valid JSON or JSON Lines ({error})."
    records, faults = [], []
    if re.match(r"\s*\[|\s*\{\s*\n", text) is None:
        for number, line in enumerate(text.split("\n"), 1):
            try:
                if line.strip():
                    records.append((number, json.loads(line, strict=False)))
            except (ValueError, RecursionError) as error:
                faults.append((number, f"it is not valid JSON ({error})"))
    if not records and text.strip():
        raise UserError(problem)
    return records, faults


def _records_in(document: Any) -> list[Any]:
    """A list of records, bare or in a wrapper; records by id; pandas' columns; or one record."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    keys = set(map(key_of, document))
    if {"columns", "data"} <= document.keys() and isinstance(document["columns"], list):
        with suppress(TypeError, ValueError):
            names = list(map(str, document["columns"]))
            return [dict(zip(names, row, strict=True)) for row in document["data"]]
    values = list(document.values())
    is_record = bool(keys & {"ingredients", "ingredient", "image", "imagename", "photo"})
    if values and all(isinstance(value, dict) for value in values):
        if is_record or "title" in keys:
            return [{key: cells.get(row) for key, cells in document.items()} for row in values[0]]
        if len(values) > 1:
            return [{"id": key} | record for key, record in document.items()]
        return _records_in(values[0])
    if is_record and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
    if is_record or not lists:
        return [document]
    return max(lists, key=len)
