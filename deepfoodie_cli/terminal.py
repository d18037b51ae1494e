"""Printing for people and for programs. Users' text is never read as markup."""

import json
import sys
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], " ")
# Rich takes most of a millisecond to wrap a row.
_MOST_ROWS_WRAPPED = 1000
_WIDEST = 60


def plain(value: object) -> Text:
    return Text(_printable(value))


def _printable(value: object) -> str:
    return str(value).translate(_CONTROL_CHARACTERS)


def say(message: str) -> None:
    Console(soft_wrap=True).print(plain(message))


def note(message: str) -> None:
    """On standard error, so that it never mixes with results."""
    Console(stderr=True, soft_wrap=True).print(plain(message))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if len(rows := list(rows)) > _MOST_ROWS_WRAPPED:
        _print_unwrapped([columns, *rows])
        return
    table = Table(box=None, pad_edge=False, header_style="bold")
    for column in columns:
        table.add_column(plain(column), overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    Console().print(table)


def _print_unwrapped(rows: Sequence[Sequence[object]]) -> None:
    lines = [
        line
        for row in rows
        for line in zip_longest(*(_printable(cell).split("\n") for cell in row), fillvalue="")
    ]
    widths = [min(max(map(cell_len, column)), _WIDEST) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, widths, strict=True)
        print("  ".join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip())


def print_json_lines(records: Iterable[dict[str, Any]]) -> None:
    sys.stdout.writelines(json.dumps(record) + "\n" for record in records)
