"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from deepfoodie.datasets.grids import ROWS_ABOVE_HEADER, find_header, from_rows
from deepfoodie.datasets.table import Table
from deepfoodie.errors import UserError

MAX_CELL_CHARACTERS = 1_000_000
_SEPARATORS = ",\t;|"

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


def from_separated(address: str, text: str, words: set[str]) -> Table:
    def likeness(separator: str) -> tuple[int, int]:
        start = io.StringIO(text[:200_000], newline="")
        rows = csv.reader(start, delimiter=separator, skipinitialspace=True)
        return find_header(list(islice(rows, ROWS_ABOVE_HEADER)), words)[1]

    separator = max(_SEPARATORS, key=likeness)
    if separator == "\t":
        with suppress(UserError):
            return from_rows(address, _separated_rows(address, text, separator), words)
        # Most programs write TSV without quoting, so a quote there can be just a character.
        return from_rows(address, _separated_rows(address, text, "\t", csv.QUOTE_NONE), words)
    return from_rows(address, _separated_rows(address, text, separator), words)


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
