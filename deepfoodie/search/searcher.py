"""`similar`: the catalogue's nearest dishes, for the command line, the server and Python alike."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from deepfoodie.clustering.space import WIDTH
from deepfoodie.errors import UserError
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.instructions import InstructionReader, Recipe
from deepfoodie.ingredients.tokens import keys_of
from deepfoodie.photos.copies import BANDS, MAX_DISTANCE
from deepfoodie.search.filters import Filters, Selection
from deepfoodie.search.neighbours import Neighbours
from deepfoodie.search.postings import Postings

ROOM_FOR_COPIES, RERANKED = 8, 2000
WORDING = 0.3
"""The share of the score that goes by a query's very words and foods."""
_SHOWN = ("id", "title", "ingredients", "labels", "allergens", "understood", "cluster")


@dataclass(frozen=True)
class Match:
    id: str
    title: str
    score: float
    """The cosine between the query and the dish; for words, blended with those shared."""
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
        self,
        vector: np.ndarray,
        selection: Selection,
        k: int,
        unlike: int | None = None,
        wording: np.ndarray | None = None,
    ) -> list[Match]:
        """Leaves out the dish in row `unlike`, and its copies. `wording` reranks the nearest."""

        def scores(rows: np.ndarray) -> np.ndarray:
            cosines = self.neighbours.vectors[rows] @ vector
            return cosines if wording is None else cosines + WORDING * (wording[rows] - cosines)

        def best(rows: np.ndarray, count: int) -> np.ndarray:
            return rows[np.argsort(-scores(rows), kind="stable")[:count]]

        pool = k if wording is None else max(k, RERANKED)
        rows = best(self._nearest(vector, selection.preferred, pool, unlike), k)
        if len(rows) < k:
            others = self._nearest(vector, selection.allowed & ~selection.preferred, pool, unlike)
            rows = best(np.concatenate([rows, best(others, k - len(rows))]), k)
        return self._matches(rows, scores(rows), selection.avoided)

    def wording(self, text: str, foods: Sequence[str]) -> np.ndarray:
        """From 0 to 1: how much of the text is in a dish's title, and of the foods in its list."""
        shares = []
        if words := text and sorted(self._title_words.terms.keys() & keys_of(text)):
            having = np.array(list(map(self._title_words.having, words)))
            rarities = np.log((1 + len(self.ids)) / having.sum(1))
            shares.append(rarities @ having / rarities.sum())
        if foods:
            shares.append(np.mean(list(map(self.filters.listed.having, foods)), axis=0))
        return sum(shares, np.zeros(len(self.ids))) / max(len(shares), 1)

    @cached_property
    def _title_words(self) -> Postings:
        words = list(map(keys_of, self._columns["title"].to_pylist()))
        return Postings(pa.chunked_array([words], pa.list_(pa.string())))

    def search_all(self, selection: Selection, k: int) -> Iterator[tuple[str, list[Match]]]:
        found = self.neighbours.of_every_row(selection.preferred, k + ROOM_FOR_COPIES)
        for row, (name, vector) in enumerate(zip(self.ids, self.neighbours.vectors, strict=True)):
            rows = found[row][~self._copies(row, found[row])][:k]
            if len(rows) < k:
                yield name, self.search(vector, selection, k, unlike=row)
            else:
                scores = self.neighbours.vectors[rows] @ vector
                yield name, self._matches(rows, scores, selection.avoided)

    def _matches(self, rows: np.ndarray, scores: np.ndarray, avoided: list[str]) -> list[Match]:
        return [self.match(row, s, avoided) for row, s in zip(rows, scores.tolist(), strict=True)]

    def match(self, row: int, score: float, avoided: Sequence[str]) -> Match:
        cells = {name: self.cell(row, name) for name in _SHOWN}
        cells["labels"] = cells["labels"] or []
        review = self._review(row, cells, avoided) if avoided else {}
        return Match(
            **cells, score=round(score, 4), has_photo=bool(self.has_photo[row]), review=review
        )

    def _review(self, row: int, cells: dict[str, Any], avoided: Sequence[str]) -> dict[str, str]:
        groups = set(avoided)
        for food in groups & {"milk", "nut", "seafood"}:
            groups.update(self.cleaner.allergens_of(food))
        text = self.cell(row, "text")
        recipe = Recipe(cells["title"], text, cells["ingredients"], cells["allergens"])
        unlisted = self._instructions.unlisted(recipe)
        return {group: own.clause for own in unlisted for group in own.groups if group in groups}

    @cached_property
    def _instructions(self) -> InstructionReader:
        return InstructionReader(self.cleaner.lexicon)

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
