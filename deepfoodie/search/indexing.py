"""`index`: changes to the catalogue without retraining, and carrying them to a later model."""

import fcntl
import os
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from deepfoodie import progress, storage
from deepfoodie.cache import cache_folder
from deepfoodie.datasets.dish import Dataset, Dish
from deepfoodie.datasets.reading import read_inputs
from deepfoodie.digests import digest
from deepfoodie.errors import UserError
from deepfoodie.examples import Example
from deepfoodie.photos.decoding import read_photo
from deepfoodie.preparation.options import MODALITIES
from deepfoodie.search import catalogue
from deepfoodie.search.filters import Words, split
from deepfoodie.serving.bundle import DESCRIPTION, Bundle, find_bundle, read_bundle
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


def update_catalogue(
    run: str | os.PathLike[str],
    data: str | os.PathLike[str] | None = None,
    remove: Words = (),
    remove_missing: bool = False,
) -> Changes:
    """All of it happens or none. `remove_missing` removes every dish that `data` lacks."""
    remove = [remove] if isinstance(remove, str) else list(remove)
    if data is None and (remove_missing or not remove):
        raise UserError("Give DATA with the dishes to add or replace, or --remove with their ids.")
    address = find_bundle(os.fspath(run))
    with _locked(address):
        file = storage.join(address, catalogue.FILE)
        version = storage.is_remote(file) and storage.digest(file)
        edit = _Edit(read_bundle(address))
        ids = [one for text in remove for one in ([text] if text in edit.rows else split(text))]
        if unknown := [name for name in ids if name not in edit.rows]:
            raise UserError(f"The catalogue has no dish {unknown[0]!r}, so nothing was changed.")
        if data is not None:
            dataset = read_inputs([os.fspath(data)], edit.bundle.data_options)
            edit.changes.problems += [(one.id, one.reason) for one in dataset.rejected]
            dishes = edit.completed(dataset)
            edit.put([dish for dish in dishes if dish.id not in ids], read_photo)
            edit.check_something_was_read(os.fspath(data))
            # A dish that could not be read is not missing.
            named = {dish.id for dish in dishes} | {one.id for one in dataset.rejected}
            missing = [name for name in edit.rows if name not in named]
            ids += missing if remove_missing else []
            edit.note_namesakes(dishes, set(missing).difference(ids))
        edit.changes.removed += dict.fromkeys(ids)
        if version and version != storage.digest(file):
            raise UserError(f"Another machine changed {file} meanwhile. Repeat this command.")
        return edit.save(address)


@contextmanager
def with_changes_of(old: str, new: str) -> Iterator[str]:
    """Yields the bundle to put in `old`'s place: `new`, with what `index` did to `old`.

    Where the run's data has itself changed a recipe since then, the data wins.
    """
    if not storage.is_file(storage.join(old, catalogue.FILE)):
        yield new
        return
    with _locked(old), tempfile.TemporaryDirectory() as folder:
        try:
            with storage.local_copy(storage.join(old, catalogue.FILE)) as file:
                before = catalogue.read_catalogue(file)
        except UserError:
            progress.tell("The earlier catalogue is damaged. Repeat any `deepfoodie index` calls.")
            before = catalogue.Catalogue(catalogue.as_table([]), {})
        indexed = before.dishes.filter(pc.field("photos").is_valid())
        if not (len(indexed) or before.removed):
            yield new
            return
        storage.link_folder(new, scratch := storage.join(folder, "model"))
        target = storage.read_json(storage.join(old, DESCRIPTION))["target"]["name"]
        edit, dishes = _Edit(read_bundle(scratch)), []
        photos: dict[str, bytes] = {}
        for own in indexed.drop_columns(["vector", "thumbnail"]).to_pylist():
            if own["id"] not in edit.rows or edit.old(own["id"], "trained") == own["trained"]:
                photos |= (keyed := {digest(photo): photo for photo in own["photos"]})
                words = own["title"], tuple(own["lines"]), own["text"]
                labels = {target: tuple(own["labels"] or ())}
                dishes.append(Dish(own["id"], *words, tuple(keyed), labels))
        edit.put(dishes, photos.__getitem__)
        edit.changes.removed += [name for name in before.removed if name in edit.rows]
        changes = edit.save(scratch)
        progress.tell(
            f"Kept what `index` did to the catalogue: {len(changes.added):,} dishes added, "
            f"{len(changes.replaced):,} replaced and {len(changes.removed):,} removed. "
            f"For {len(indexed) - len(dishes):,} more, the run's data has a newer version."
        )
        yield scratch


@contextmanager
def _locked(bundle: str) -> Iterator[None]:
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


class _Edit:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle, self.preparer = bundle, Preparer(bundle, bulk=True)
        self.before = catalogue.read_catalogue(bundle.fetch(catalogue.FILE), bundle.model_id)
        self.rows = {name: row for row, name in enumerate(self.before.dishes["id"].to_pylist())}
        self.changes = Changes()
        self.tables: list[pa.Table] = []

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
            row = catalogue.entry(
                dish, own[0] if own else None, vector, cluster, self.preparer.cleaner
            )
            trained = self.old(dish.id, "trained") or self.before.removed.get(dish.id)
            entries.append(row | {"photos": own, "trained": trained})
            (self.changes.replaced if dish.id in self.rows else self.changes.added).append(dish.id)
        self.tables.append(catalogue.as_table(entries))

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
            yield from self.tables

        catalogue.write_catalogue(bundle, filter(len, tables()), self.bundle.model_id, removed)
        return changes
