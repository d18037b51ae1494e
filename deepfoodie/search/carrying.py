"""Carries what `index` did to a catalogue over to the next model's."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from deepfoodie import progress, storage
from deepfoodie.datasets.dish import Dish
from deepfoodie.errors import UserError
from deepfoodie.search import catalogue
from deepfoodie.search.editing import Edit, locked
from deepfoodie.serving.bundle import DESCRIPTION, read_bundle


@contextmanager
def with_changes_of(old: str, new: str) -> Iterator[str]:
    """Yields the bundle to put in `old`'s place: `new`, with what `index` did to `old`.

    Where the run's data has itself changed a recipe since then, the data wins.
    """
    if not storage.is_file(storage.join(old, catalogue.FILE)):
        yield new
        return
    with locked(old), tempfile.TemporaryDirectory() as folder:
        before = _earlier_catalogue(old)
        indexed = np.flatnonzero(before.dishes["photos"].is_valid()).tolist()
        if not (indexed or before.removed):
            yield new
            return
        storage.link_folder(new, copy := storage.join(folder, "model"))
        target = storage.read_json(storage.join(old, DESCRIPTION))["target"]["name"]
        with tempfile.TemporaryFile() as scratch:
            _repeat(before, indexed, target, Edit(read_bundle(copy), scratch), copy)
        yield copy


def _earlier_catalogue(bundle: str) -> catalogue.Catalogue:
    try:
        with storage.local_copy(storage.join(bundle, catalogue.FILE)) as file:
            return catalogue.read_catalogue(file)
    except UserError:
        progress.tell("The earlier catalogue is damaged. Repeat any `deepfoodie index` calls.")
        return catalogue.Catalogue(catalogue.as_table([]), {})


def _repeat(
    before: catalogue.Catalogue, indexed: list[int], target: str, edit: Edit, bundle: str
) -> None:
    """A photo's address is ROW/NUMBER in the earlier file, where it stays until it is encoded."""
    photos = before.dishes["photos"]
    words = before.dishes.select(["id", "title", "lines", "text", "labels", "trained"])

    def read(address: str) -> bytes:
        row, number = map(int, address.split("/"))
        return photos[row][number].as_py()

    dishes = []
    for row in indexed:
        (own,) = words.slice(row, 1).to_pylist()
        if own["id"] not in edit.rows or edit.old(own["id"], "trained") == own["trained"]:
            shown = tuple(f"{row}/{number}" for number in range(len(photos[row])))
            written = own["title"], tuple(own["lines"]), own["text"]
            dishes.append(Dish(own["id"], *written, shown, {target: tuple(own["labels"] or ())}))
    edit.put(dishes, read)
    edit.changes.removed += [name for name in before.removed if name in edit.rows]
    changes = edit.save(bundle)
    progress.tell(
        f"Kept what `index` did to the catalogue: {len(changes.added):,} dishes added, "
        f"{len(changes.replaced):,} replaced and {len(changes.removed):,} removed. "
        f"For {len(indexed) - len(dishes):,} more, the run's data has a newer version."
    )
