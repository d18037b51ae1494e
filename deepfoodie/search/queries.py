"""From what a searcher gives to a place in the space, and on to the catalogue's answer."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from deepfoodie.datasets.dish import Dish
from deepfoodie.errors import UserError
from deepfoodie.examples import Example
from deepfoodie.ingredients.prose import foods_in_prose
from deepfoodie.photos.decoding import read_photo
from deepfoodie.preparation.options import Modality
from deepfoodie.search import catalogue
from deepfoodie.search.filters import Words, split
from deepfoodie.search.refusals import take_refusals
from deepfoodie.search.searcher import Match, Searcher
from deepfoodie.serving.preparing import Preparer
from deepfoodie.training.pooling import unit

MAX_TEXT = 1000


@dataclass(frozen=True)
class Query:
    """The parts that are given count equally."""

    photo: str | os.PathLike[str] | bytes | None = None
    id: str | None = None
    ingredients: Words = ()
    text: str = ""
    cluster: int | None = None
    """Only this cluster's dishes; alone, the most typical first."""
    with_: Words = ()
    without: Words = ()
    k: int = 10


@dataclass(frozen=True)
class Results:
    matches: list[Match]
    without: list[str]
    """What was left out, by canonical name. A text's "no nuts" is here too."""


class Search:
    """Follows the catalogue's file, so that a server sees what `index` does. Thread-safe."""

    def __init__(self, preparer: Preparer) -> None:
        self.preparer, self.bundle = preparer, preparer.bundle
        self._file, self._loading = self.bundle.fetch(catalogue.FILE), threading.Lock()
        self._version = self._file_version()
        self._searcher = self._read()

    @property
    def searcher(self) -> Searcher:
        with self._loading:
            if (version := self._file_version()) != self._version:
                self._version = version
                # After a retrain the file is another model's, whose vectors mean nothing here.
                with suppress(UserError):
                    self._searcher = self._read()
            return self._searcher

    def _file_version(self) -> tuple[int, int] | None:
        with suppress(OSError):
            status = self._file.stat()
            return status.st_ino, status.st_mtime_ns
        return None

    def _read(self) -> Searcher:
        dishes = catalogue.read_catalogue(self._file, self.bundle.model_id).dishes
        return Searcher(dishes, self.preparer.cleaner)

    def find(self, query: Query) -> Results:
        _check_count(query.k)
        if len(query.text) > MAX_TEXT:
            raise UserError(f"The text is over the limit of {MAX_TEXT:,} characters. Shorten it.")
        searcher = self.searcher
        text, refused = take_refusals(query.text, searcher.filters)
        selection = searcher.filters.select(query.with_, [*split(query.without), *refused])
        row = None if query.id is None else searcher.row(query.id)
        parts = [] if row is None else [searcher.neighbours.vectors[row]]
        listed = self.preparer.foods(lines := split(query.ingredients))
        if lines:
            parts.append(self._of_ingredients(lines, listed, searcher))
        in_text = foods_in_prose(text, searcher.cleaner.lexicon)
        named = tuple(dict.fromkeys(naming.food.name for naming in in_text))
        if has_text := any(map(str.isalnum, text)):
            parts.append(self._of_text(text, named))
        wording = searcher.wording(text, listed + named) if lines or has_text else None
        if query.photo is not None:
            parts.append(self._of_photo(query.photo))
        centres = self.bundle.space.centres
        if query.cluster is not None:
            if not 0 <= query.cluster < len(centres):
                raise UserError(f"The clusters are numbered from 0 to {len(centres) - 1}.")
            selection = selection.within(searcher.clusters == query.cluster)
            parts = parts or [centres[query.cluster]]
        if not (parts or selection.avoided or split(query.with_)):
            raise UserError("Say what to look for: a photo, a dish's id, ingredients or a text.")
        # Filters alone give the most typical dishes that pass them.
        parts = parts or [selection.allowed @ searcher.neighbours.vectors]
        vector = unit(np.array(parts).sum(0))
        matches = searcher.search(vector, selection, query.k, row, wording)
        return Results(matches, selection.avoided)

    def find_all(self, with_: Words, without: Words, k: int) -> Iterator[tuple[str, list[Match]]]:
        _check_count(k)
        searcher = self.searcher
        return searcher.search_all(searcher.filters.select(with_, without), k)

    def clusters(self) -> list[dict[str, Any]]:
        """Largest first, each with its most typical dishes that have a photo."""
        searcher, space, found = self.searcher, self.bundle.space, []
        for cluster, (name, centre) in enumerate(zip(space.names, space.centres, strict=True)):
            if (members := searcher.clusters == cluster).any():
                rows = searcher.neighbours.nearest(centre, members & searcher.has_photo, 4)
                pictured = [searcher.ids[row] for row in rows]
                size = int(members.sum())
                found.append(
                    {"cluster": cluster, "name": name, "dishes": size, "pictured": pictured}
                )
        return sorted(found, key=lambda one: -one["dishes"])

    def _of_photo(self, photo: str | os.PathLike[str] | bytes) -> np.ndarray:
        self._need(["photo"], "a photo")
        if isinstance(photo, bytes):
            prepared = self.preparer.prepare([Dish("", photos=("1",))], ["photo"], lambda _: photo)
        else:
            dish = Dish("", photos=(os.fspath(photo),))
            prepared = self.preparer.prepare([dish], ["photo"], read_photo)
        if prepared.problems:
            raise UserError(f"Cannot search by {prepared.problems[0][1]}.")
        return self.preparer.embed(prepared.examples, prepared.photos)[0]

    def _of_ingredients(
        self, lines: Sequence[str], foods: tuple[str, ...], searcher: Searcher
    ) -> np.ndarray:
        self._need(["ingredients"], "ingredients")
        if not any(map(searcher.filters.find, foods)):
            raise UserError(
                f"{lines[0][:50]!r} is no food that deepfoodie knows. Check its spelling."
            )
        return self.preparer.embed([Example("", lines=tuple(lines), foods=foods)], {})[0]

    def _of_text(self, text: str, foods: tuple[str, ...]) -> np.ndarray:
        self._need(["title", "text", "ingredients"], "a text")
        # The ingredient tower makes noise of a text that names no food.
        example = Example("", text, (text,) if foods else (), foods, text)
        if not (vector := self.preparer.embed([example], {})[0]).any():
            raise UserError("This run searches a text by the foods in it. Name at least one.")
        return vector

    def _need(self, any_of: Sequence[Modality], way: str) -> None:
        if not set(any_of) & set(have := self.bundle.space.modalities):
            raise UserError(
                f"This run cannot search by {way}: it learned only from {', '.join(have)}. "
                "Search by one of those, or by a dish's id."
            )


def _check_count(k: int) -> None:
    if k < 1:
        raise UserError(f"k is {k}. Ask for at least one dish.")
