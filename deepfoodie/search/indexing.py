"""`index`: changes to the catalogue without retraining."""

import os
import tempfile

from deepfoodie import storage
from deepfoodie.datasets.reading import read_inputs
from deepfoodie.errors import UserError
from deepfoodie.photos.decoding import read_photo
from deepfoodie.search import catalogue
from deepfoodie.search.editing import Changes, Edit, locked
from deepfoodie.search.filters import Words, split
from deepfoodie.serving.bundle import find_bundle, read_bundle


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
    with locked(address), tempfile.TemporaryFile() as scratch:
        file = storage.join(address, catalogue.FILE)
        version = storage.is_remote(file) and storage.digest(file)
        edit = Edit(read_bundle(address), scratch)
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
