"""A table as named columns of cells, whatever file it came from."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from deepfoodie.datasets.cells import text_of
from deepfoodie.errors import UserError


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


def named_columns(columns: Iterable[tuple[str, Sequence[Any]]]) -> dict[str, Sequence[Any]]:
    """Drops unnamed columns, such as pandas' index. A repeated name is marked with primes."""
    named: dict[str, Sequence[Any]] = {}
    for name, cells in columns:
        name = name.strip()
        while name in named:
            name += "'"
        if name:
            named[name] = cells
    return named
