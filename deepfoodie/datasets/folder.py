"""One listing of the data's folder, and the photos in it by the names that tables give them."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from deepfoodie import storage
from deepfoodie.datasets.cells import split_named
from deepfoodie.datasets.dish import Split
from deepfoodie.photos.decoding import PHOTO_SUFFIXES, PhotoError

# Hidden files, such as macOS's `._*`, and what Windows, Office and NAS boxes leave behind.
_LITTER = re.compile(r"(?:^|/)(?:\.|~\$|__MACOSX/|@eaDir/|\$RECYCLE\.BIN/)")
_URL = re.compile(r"(?:https?|ftp|s3|file)://|data:|//", re.IGNORECASE)
_OUTSIDE = "it is outside the data's folder (--set data.allow_outside=true allows that)"


def is_photo(name: str) -> bool:
    return name.lower().endswith(PHOTO_SUFFIXES)


def is_url(name: str) -> bool:
    return bool(_URL.match(name))


def without_photo_suffix(name: str) -> str:
    return name.rpartition(".")[0] if is_photo(name) else name


def photo_name(path: str) -> str:
    return without_photo_suffix(path.replace("\\", "/").rpartition("/")[2])


def folded(name: str) -> str:
    """Case and the form of accents change when files move between systems."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFKC", name).casefold()


def split_in(path: str) -> Split | None:
    """The split that a path's words name, as in `train/a.jpg` or `recipes_test.csv`."""
    return next(filter(None, map(split_named, reversed(re.split(r"[\W_]+", path)))), None)


@dataclass(frozen=True)
class Folder:
    address: str
    files: list[str]
    """Relative paths, sorted."""

    @classmethod
    def listed(cls, address: str) -> "Folder":
        files = storage.list_files(address)
        # A run's folder may lie inside the data's, and what a run writes is not data.
        runs = tuple(file.removesuffix("run.log") for file in files if file.endswith("/run.log"))
        return cls(address, [f for f in files if not (_LITTER.search(f) or f.startswith(runs))])

    @cached_property
    def photos(self) -> list[str]:
        return list(filter(is_photo, self.files))

    def address_of(self, file: str) -> str:
        return f"{self.address.rstrip('/')}/{file}"

    def below(self, name: str) -> "Folder":
        if not name:
            return self
        files = [file[len(name) + 1 :] for file in self.files if file.startswith(f"{name}/")]
        return Folder(self.address_of(name), files)

    def unwrapped(self) -> "Folder":
        """Past the folders that an archive wraps around its content."""
        first, slash, _ = self.files[0].partition("/") if self.files else ("", "", "")
        if slash and self.files[-1].startswith(first + slash):
            return self.below(first).unwrapped()
        return self


class PhotoFinder:
    """Finds a photo named with or without its extension and folders."""

    def __init__(self, folder: Folder, allow_outside: bool) -> None:
        self._folder = folder
        self._allow_outside = allow_outside
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for file in folder.files:
            self._by_name[folded(photo_name(file))].append(file)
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
        if "/" not in path:
            return files
        wanted = "/" + folded(without_photo_suffix(path))
        tails = {file: "/" + folded(without_photo_suffix(file)) for file in files}
        if ending := [file for file in files if tails[file].endswith(wanted)]:
            return ending
        # A longer path, from the machine that the table was made on.
        if ending := [file for file in files if "/" in file and wanted.endswith(tails[file])]:
            return ending
        # `pie/1.jpg` may have moved to `images/`, but it is not `cake/1.jpg`.
        moved = len(self._photo_parents) == 1 and wanted.split("/")[-2] not in self._parent_names
        return files if moved and not outside else []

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
