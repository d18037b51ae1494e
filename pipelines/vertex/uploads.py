"""Local files on their way to GCS, under names that their content gives them."""

import os
import posixpath
from dataclasses import dataclass, replace

from deepfoodie import progress, storage
from deepfoodie.datasets.dish import Dataset, Dish
from deepfoodie.datasets.folder import Folder, is_photo
from deepfoodie.datasets.table_files import TABLE_SUFFIXES, suffix_of
from deepfoodie.digests import digest
from deepfoodie.errors import UserError
from deepfoodie.threads import on_all_cores


@dataclass(frozen=True)
class Upload:
    source: str
    destination: str
    """Both are folders."""
    files: list[str]

    @property
    def size(self) -> int:
        return sum(storage.size(storage.join(self.source, file)) for file in self.files)

    def holds(self, address: str) -> bool:
        return any(storage.is_within(storage.join(self.source, f), address) for f in self.files)

    def moved(self, address: str) -> str:
        if not storage.is_within(address, self.source):
            return address
        return self.destination + address.removeprefix(self.source.rstrip("/"))

    def send(self) -> None:
        """Only what is not there yet, so a second try goes on where the first stopped."""
        missing = sorted(set(self.files) - set(storage.list_files(self.destination)))
        progress.begin(f"Uploading from {self.source}", len(missing))

        def copy(file: str) -> None:
            storage.copy_file(storage.join(self.source, file), storage.join(self.destination, file))
            progress.advance()

        storage.for_each(copy, missing)

    def check_reads_alike(self, local: Dataset, uploaded: Dataset) -> None:
        def moved(dish: Dish) -> Dish:
            return replace(dish, photos=tuple(map(self.moved, dish.photos)))

        there = {dish.id: dish for dish in uploaded.dishes}
        changed = [dish.id for dish in local.dishes if there.pop(dish.id, None) != moved(dish)]
        if changed := changed or list(there):
            raise UserError(
                f"Once uploaded, {len(changed):,} dishes read differently, such as {changed[0]!r}. "
                "Name each photo by its path from the table's folder."
            )


def plan_upload(address: str, root: str, dataset: Dataset | None = None) -> Upload:
    """Of a table's surroundings only its photos go; hidden files and links that lead out stay."""
    is_folder = storage.is_folder(address)
    source = address if is_folder else posixpath.dirname(address)
    files = set() if is_folder else {posixpath.basename(address)}
    if is_folder or (dataset and dataset.layout == "yelp"):
        real = os.path.realpath(source)
        files |= {
            file
            for file in Folder.listed(source).files
            if (not is_photo(file) if is_folder else suffix_of(file) in TABLE_SUFFIXES)
            and storage.is_within(os.path.realpath(storage.join(source, file)), real)
        }
    for photo in (photo for dish in (dataset.dishes if dataset else ()) for photo in dish.photos):
        if storage.is_within(photo, source):
            files.add(posixpath.relpath(photo, source))
        elif not storage.is_remote(photo):
            raise UserError(
                f"{photo} is outside {source}, so it cannot be uploaded. Move it there."
            )
    names = sorted(files)
    contents = on_all_cores(storage.digest, [storage.join(source, name) for name in names])
    folder = posixpath.basename(source) or "files"
    return Upload(source, storage.join(root, "uploads", digest(*names, *contents), folder), names)
