"""The photos of a folder, by the names that tables give them."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from deepfoodie import storage
from deepfoodie.datasets.dish import Split
from deepfoodie.datasets.folder import (
    Folder,
    folded,
    is_photo,
    is_url,
    photo_name,
    split_in,
    without_photo_suffix,
)
from deepfoodie.photos.decoding import PHOTO_SUFFIXES, PhotoError

_OUTSIDE = "it is outside the data's folder (--set data.allow_outside=true allows that)"


class PhotoFinder:
    """Finds a photo named with or without its extension and folders."""

    def __init__(self, folder: Folder, allow_outside: bool) -> None:
        self._folder = folder
        self._allow_outside = allow_outside
        self._by_name = _grouped((folded(photo_name(file)), file) for file in folder.files)
        self._parents = {file.rpartition("/")[0] for file in folder.files}
        self._parent_names = {folded(posixpath.basename(parent)) for parent in self._parents}

    def find(self, name: str, split: Split | None = None) -> str:
        """The photo's address, or a PhotoError with the reason."""
        if is_url(name):
            raise PhotoError("it is a URL, and URLs are not fetched")
        path = name.replace("\\", "/").removeprefix(self._folder.address_of(""))
        if not storage.is_remote(path):
            path = posixpath.normpath(path)
        outside = path.startswith(("/", "../")) or storage.is_remote(path)
        files = [] if outside and self._allow_outside else self._matches(path, outside)
        if not files and self._allow_outside:
            if address := self._unlisted(path):
                return address
            files = self._matches(path, outside)
        if not files:
            barred = outside and not self._allow_outside
            raise PhotoError(_OUTSIDE if barred else "the file is missing")
        address = self._folder.address_of(_the_one(files, path, split))
        if not self._allow_outside and self._links_outside(address):
            raise PhotoError(_OUTSIDE)
        return address

    def _matches(self, path: str, outside: bool) -> list[str]:
        files = self._by_name.get(folded(photo_name(path)), [])
        if not (wanted := _endings(path)):
            return files
        if ending := self._by_ending.get(wanted[0]):
            return ending
        # A longer path, from the machine that the table was made on.
        if ending := [file for tail in wanted for file in self._by_path.get(tail, ())]:
            return sorted(ending)
        # `pie/1.jpg` may have moved to `images/`, but it is not `cake/1.jpg`.
        moved = len(self._photo_parents) == 1 and wanted[-1].split("/")[0] not in self._parent_names
        return files if moved and not outside else []

    # Where each dish has a folder, thousands of photos may share one name.
    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        return _grouped((end, file) for file in self._folder.files for end in _endings(file))

    @cached_property
    def _by_path(self) -> dict[str, list[str]]:
        return _grouped((end, file) for file in self._folder.files for end in _endings(file)[:1])

    @cached_property
    def _photo_parents(self) -> set[str]:
        return {file.rpartition("/")[0] for file in self._folder.photos}

    def _unlisted(self, path: str) -> str | None:
        address = path if storage.is_remote(path) else storage.join(self._folder.address, path)
        suffixes = ("",) if is_photo(path) else ("", *PHOTO_SUFFIXES)
        found = (address + suffix for suffix in suffixes if storage.is_file(address + suffix))
        return next(map(storage.absolute, found), None)

    def _links_outside(self, address: str) -> bool:
        if storage.is_remote(address):
            return False
        parent = address.rpartition("/")[0]
        if not os.path.islink(address) and parent in self._real_parents:  # noqa: PTH114 (speed)
            return False
        return not self._is_inside(address)

    @cached_property
    def _real_parents(self) -> set[str]:
        parents = (self._folder.address_of(parent).rstrip("/") for parent in self._parents)
        return set(filter(self._is_inside, parents))

    def _is_inside(self, address: str) -> bool:
        root = os.path.realpath(self._folder.address)
        return posixpath.commonpath([root, os.path.realpath(address)]) == root


def _endings(path: str) -> list[str]:
    """Those with a folder in them, longest first: `a/b/c` and `b/c` of `A/b/c.jpg`."""
    parts = folded(without_photo_suffix(path)).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts) - 1)]


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, file in pairs:
        groups[key].append(file)
    return groups


def _the_one(files: list[str], path: str, split: Split | None) -> str:
    if len(files) == 1:
        return files[0]
    for is_better in (
        lambda file: path in (file, without_photo_suffix(file)),
        lambda file: photo_name(file) == photo_name(path),
        lambda file: split and split_in(posixpath.dirname(file)) == split,
        lambda file: posixpath.basename(file) == posixpath.basename(path),
    ):
        files = list(filter(is_better, files)) or files
    # Files that differ only in their extension are taken for one photo in two formats.
    if len(set(map(without_photo_suffix, files))) > 1:
        raise PhotoError(f"it could be any of {', '.join(files[:5])}; name its folder too")
    return files[0]
