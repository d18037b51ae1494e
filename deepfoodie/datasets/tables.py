"""A table file of any format, as named columns of cells."""

import csv
import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from deepfoodie import storage
from deepfoodie.datasets.cells import text_of
from deepfoodie.datasets.columns import Request, key_of
from deepfoodie.datasets.json_records import json_records
from deepfoodie.datasets.text_files import as_text, check_size, read_content
from deepfoodie.errors import UserError

MAX_CELL_CHARACTERS = 1_000_000
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".jsonld")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".parquet", *JSON_SUFFIXES)

_SEPARATORS = ",\t;|"
_ROWS_ABOVE_HEADER = 30

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


class NotDishes(UserError):
    """A sound file that holds something else, which a search of a folder may pass over."""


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
        check_size(address, sum(member.file_size for member in archive.infolist()))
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
    return Table(address, _named(columns), [number for number, _ in records], faults)
