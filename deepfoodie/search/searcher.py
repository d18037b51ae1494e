"""`similar`: the catalogue's nearest dishes, for the command line, the server and Python alike."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from deepfoodie.clustering.space import WIDTH
from deepfoodie.errors import UserError
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.photos.copies import BANDS, MAX_DISTANCE
from deepfoodie.search.filters import Filters, Selection
from deepfoodie.search.neighbours import Neighbours

ROOM_FOR_COPIES = 8
_SHOWN = ("id", "title", "ingredients", "labels", "allergens", "understood", "cluster")


@dataclass(frozen=True)
class Match:
    id: str
    title: str
    score: float
    """The cosine between the query and the dish."""
    ingredients: list[str]
    labels: list[str]
    allergens: list[str]
    """The groups that its lines contain, or may contain."""
    understood: bool
    """False if it has no list, or a line that is not understood: other groups are then unknown."""
    cluster: int
    has_photo: bool
    review: dict[str, str]
    """Groups of `without` that only its instructions name, each with the clause that does."""


class UnknownDishError(UserError):
    pass


class Searcher:
    """One state of the catalogue. Thread-safe."""

    def __init__(self, dishes: pa.Table, cleaner: Cleaner) -> None:
        self.cleaner, self.filters = cleaner, Filters(dishes, cleaner)
        self.ids: list[str] = dishes["id"].to_pylist()
        self._rows = {name: row for row, name in enumerate(self.ids)}
        # Single cells are read from the mapped file, so that thumbnails stay on disk.
        self._columns = {name: dishes[name] for name in dishes.column_names}
        vectors = dishes["vector"].combine_chunks().flatten().to_numpy().reshape(-1, WIDTH)
        self.neighbours, self.clusters = Neighbours(vectors), dishes["cluster"].to_numpy()
        self.has_photo = dishes["thumbnail"].is_valid().to_numpy()
        self._kin = np.array([_numbered(dishes[name]) for name in ("family", "recipe")])
        marks = pc.fill_null(dishes["signature"], bytes(2 * BANDS)).to_pylist()
        self._signatures = np.frombuffer(b"".join(marks), np.uint16).reshape(-1, BANDS)

    def row(self, dish: str) -> int:
        if dish in self._rows:
            return self._rows[dish]
        close = difflib.get_close_matches(dish[:200], self.ids[:10_000], 1, 0.85)
        hint = f"Did you mean {close[0]!r}?" if close else "The run's dishes.csv lists the ids."
        raise UnknownDishError(f"The catalogue has no dish {dish[:200]!r}. {hint}")

    def cell(self, row: int, column: str) -> Any:
        return self._columns[column][row].as_py()

    def search(
        self, vector: np.ndarray, selection: Selection, k: int, unlike: int | None = None
    ) -> list[Match]:
        """Leaves out the dish in row `unlike`, and its copies."""
        rows = self._nearest(vector, selection.preferred, k, unlike)
        if len(rows) < k:
            others = selection.allowed & ~selection.preferred
            more = self._nearest(vector, others, k - len(rows), unlike)
            rows = self.neighbours.ranked(vector, np.concatenate([rows, more]))
        return [self.match(row, vector, selection.avoided) for row in rows.tolist()]

    def search_all(self, selection: Selection, k: int) -> Iterator[tuple[str, list[Match]]]:
        found = self.neighbours.of_every_row(selection.preferred, k + ROOM_FOR_COPIES)
        for row, (name, vector) in enumerate(zip(self.ids, self.neighbours.vectors, strict=True)):
            rows = found[row][~self._copies(row, found[row])][:k].tolist()
            if len(rows) < k:
                yield name, self.search(vector, selection, k, unlike=row)
            else:
                yield name, [self.match(other, vector, selection.avoided) for other in rows]

    def match(self, row: int, vector: np.ndarray, avoided: Sequence[str] = ()) -> Match:
        cells = {name: self.cell(row, name) for name in _SHOWN}
        cells["labels"] = cells["labels"] or []
        named = {}
        if avoided and (text := self.cell(row, "text")):
            named = self.cleaner.allergens_in_text(text, self.cell(row, "lines"))
        return Match(
            **cells,
            score=round(float(self.neighbours.vectors[row] @ vector), 4),
            has_photo=bool(self.has_photo[row]),
            review={group: clause for group, clause in named.items() if group in avoided},
        )

    def _nearest(
        self, vector: np.ndarray, allowed: np.ndarray, k: int, unlike: int | None
    ) -> np.ndarray:
        if unlike is None:
            return self.neighbours.nearest(vector, allowed, k)
        wanted = k + ROOM_FOR_COPIES
        while True:
            rows = self.neighbours.nearest(vector, allowed, wanted)
            kept = rows[~self._copies(unlike, rows)]
            if len(kept) >= k or len(rows) < wanted:
                return kept[:k]
            wanted *= 4

    def _copies(self, row: int, others: np.ndarray) -> np.ndarray:
        """Which of the others have its photo, by Ingest's rule, or its recipe word for word."""
        differing = np.bitwise_count(self._signatures[others] ^ self._signatures[row])
        alike = (differing.sum(1) <= MAX_DISTANCE) & (differing == 0).any(1)
        related = (self._kin[:, others] == self._kin[:, row, None]).any(0)
        return related | (alike & self.has_photo[others] & self.has_photo[row])


def _numbered(keys: pa.ChunkedArray) -> np.ndarray:
    """Equal keys get one number, and each missing key gets its own."""
    numbers = pc.fill_null(keys.combine_chunks().dictionary_encode().indices, -1).to_numpy()
    return np.where(numbers < 0, -1 - np.arange(len(numbers)), numbers)
