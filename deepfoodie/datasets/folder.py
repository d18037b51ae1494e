"""One listing of the data's folder, and what the names of its files say."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from deepfoodie import storage
from deepfoodie.datasets.cells import split_named
from deepfoodie.datasets.dish import Split
from deepfoodie.photos.decoding import PHOTO_SUFFIXES

# Hidden files, such as macOS's `._*`, and what Windows, Office and NAS boxes leave behind.
_LITTER = re.compile(r"(?:^|/)(?:\.|~\$|__MACOSX/|@eaDir/|\$RECYCLE\.BIN/)")
_URL = re.compile(r"(?:https?|ftp|s3|file)://|data:|//", re.IGNORECASE)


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
