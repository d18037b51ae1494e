"""Printing for people and for programs. Users' text is never read as markup."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], " ")


def plain(value: object) -> Text:
    return Text(str(value).translate(_CONTROL_CHARACTERS))


def say(message: str) -> None:
    Console(soft_wrap=True).print(plain(message))


def note(message: str) -> None:
    """On standard error, so that it never mixes with results."""
    Console(stderr=True, soft_wrap=True).print(plain(message))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for column in columns:
        table.add_column(plain(column), overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    Console().print(table)


def print_json_lines(records: Iterable[dict[str, Any]]) -> None:
    sys.stdout.writelines(json.dumps(record) + "\n" for record in records)
