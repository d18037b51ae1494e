"""One change to a catalogue: dishes put in and taken out, then saved together."""

import fcntl
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from deepfoodie import progress, storage
from deepfoodie.cache import cache_folder
from deepfoodie.datasets.dish import Dataset, Dish
from deepfoodie.digests import digest
from deepfoodie.errors import UserError
from deepfoodie.examples import Example
from deepfoodie.preparation.options import MODALITIES
from deepfoodie.search import catalogue
from deepfoodie.serving.bundle import Bundle
from deepfoodie.serving.preparing import Preparer, in_chunks


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchanged: int = 0
    dishes: int = 0
    """In the catalogue afterwards."""
    problems: list[tuple[str, str]] = field(default_factory=list)
    """A dish's id, and what the user should know of it."""


@contextmanager
def locked(bundle: str) -> Iterator[None]:
    """One writer at a time on this machine. The system unlocks when a process dies."""
    folder = cache_folder("locks", digest(bundle)) if storage.is_remote(bundle) else Path(bundle)
    if storage.is_remote(bundle):
        folder.mkdir(parents=True, exist_ok=True)
    while True:
        handle = os.open(folder, os.O_RDONLY)
        try:
            progress.begin("Waiting for another writer of the catalogue")
            fcntl.flock(handle, fcntl.LOCK_EX)
            # A run may have put another folder there meanwhile.
            if os.path.samestat(os.fstat(handle), folder.stat()):
                yield
                return
        finally:
            os.close(handle)


class Edit:
    def __init__(self, bundle: Bundle, scratch: IO[bytes]) -> None:
        """New rows hold their photos, so they wait in the file `scratch`."""
        self.bundle, self.preparer = bundle, Preparer(bundle, bulk=True)
        self.before = catalogue.read_catalogue(bundle.fetch(catalogue.FILE), bundle.model_id)
        self.rows = {name: row for row, name in enumerate(self.before.dishes["id"].to_pylist())}
        self.changes = Changes()
        self._waiting, self._new = scratch, pa.ipc.new_stream(scratch, catalogue.SCHEMA)

    def old(self, dish: str, column: str) -> Any:
        return self.before.dishes[column][self.rows[dish]].as_py() if dish in self.rows else None

    def completed(self, dataset: Dataset) -> list[Dish]:
        """What DATA does not give is kept. But where it has lists, an empty one means unknown."""
        has_lists = "ingredients" in dataset.columns or any(d.ingredients for d in dataset.dishes)
        doubted = {one.id for one in dataset.rejected}
        return [
            replace(
                dish,
                title=dish.title or self.old(dish.id, "title") or "",
                text=dish.text or self.old(dish.id, "text") or "",
                ingredients=dish.ingredients
                if has_lists or dish.id in doubted
                else tuple(self.old(dish.id, "lines") or ()),
            )
            for dish in dataset.dishes
        ]

    def put(self, dishes: Sequence[Dish], read: Callable[[str], bytes]) -> None:
        use = [m for m in MODALITIES if m != "photo" or m in self.bundle.space.modalities]
        progress.begin("Indexing dishes", len(dishes))
        for units in in_chunks([dish] for dish in dishes):
            prepared = self.preparer.prepare([dish for (dish,) in units], use, read)
            self.changes.problems += prepared.problems
            changed = []
            for (dish,), example in zip(units, prepared.examples, strict=True):
                labels = self.bundle.target.values(dish) or self.old(dish.id, "labels")
                example = replace(example, labels=labels and tuple(labels))
                if self._is_unchanged(example):
                    self.changes.unchanged += 1
                    continue
                if not example.photos:
                    thumbnail = self.old(dish.id, "thumbnail")
                    kept = self.old(dish.id, "photos") or filter(None, [thumbnail])
                    prepared.photos.update(keyed := {digest(photo): photo for photo in kept})
                    example = replace(example, photos=tuple(keyed))
                if dish.id in self.rows or any(map(example.has, self.bundle.space.modalities)):
                    changed.append(example)
                else:
                    reads = " or ".join(self.bundle.space.modalities)
                    self.changes.problems.append((dish.id, f"it has no {reads}, and is left out"))
            self._place(changed, prepared.photos)
            progress.advance(len(units))

    def _is_unchanged(self, dish: Example) -> bool:
        if dish.photos:
            return catalogue.fingerprint(dish) == self.old(dish.id, "fingerprint")
        old = [self.old(dish.id, column) for column in ("title", "lines", "text", "labels")]
        return old == [dish.title, list(dish.lines), dish.text, dish.labels and list(dish.labels)]

    def _place(self, dishes: Sequence[Example], photos: Mapping[str, bytes]) -> None:
        space, entries = self.bundle.space, []
        vectors = self.preparer.embed(dishes, photos)
        for dish, vector, cluster in zip(dishes, vectors, space.assign(vectors), strict=True):
            own = [photos[key] for key in dish.photos]
            row = catalogue.entry(dish, vector, cluster, self.preparer.cleaner)
            row |= catalogue.photo_cells(own[0] if own else None)
            trained = self.old(dish.id, "trained") or self.before.removed.get(dish.id)
            entries.append(row | {"photos": own, "trained": trained})
            (self.changes.replaced if dish.id in self.rows else self.changes.added).append(dish.id)
        self._new.write_table(catalogue.as_table(entries))

    def check_something_was_read(self, data: str) -> None:
        if not (self.changes.added or self.changes.replaced or self.changes.unchanged):
            causes = ". ".join(f"{name}: {why}" for name, why in self.changes.problems[:3])
            raise UserError(f"{data} has no dish to index, so nothing was changed. {causes}")

    def note_namesakes(self, dishes: Sequence[Dish], staying: Collection[str]) -> None:
        """With no id column and no photo, a dish's id is a hash, which changes with its recipe."""
        titles, added = {self.old(name, "title"): name for name in staying}, {*self.changes.added}
        self.changes.problems += [
            (dish.id, f"it is new, and {titles[dish.title]} has its title; --remove takes one out")
            for dish in dishes
            if dish.id in added and dish.title and dish.title in titles
        ]

    def save(self, bundle: str) -> Changes:
        changes = self.changes
        changes.dishes = len(self.rows) + len(changes.added) - len(changes.removed)
        if not (changes.added or changes.replaced or changes.removed):
            return changes
        gone = pa.array(changes.replaced + changes.removed, pa.large_string())
        removed = {**self.before.removed, **{n: self.old(n, "trained") for n in changes.removed}}
        for name in changes.added:
            removed.pop(name, None)

        def tables() -> Iterator[pa.Table]:
            for batch in self.before.dishes.to_batches():
                yield pa.table(batch.filter(pc.invert(pc.is_in(batch["id"], gone))))
            self._new.close()
            self._waiting.seek(0)
            yield from map(pa.table, pa.ipc.open_stream(self._waiting))

        catalogue.write_catalogue(bundle, filter(len, tables()), self.bundle.model_id, removed)
        return changes
