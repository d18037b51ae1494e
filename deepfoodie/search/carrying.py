"""Carries what `index` did to a catalogue over to the next model's."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow.compute as pc

from deepfoodie import progress, storage
from deepfoodie.datasets.dish import Dish
from deepfoodie.digests import digest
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
        edit, dishes = Edit(read_bundle(scratch)), []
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
