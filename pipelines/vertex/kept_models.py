"""Containers start empty, so weights and converted encoders are kept in the cache on GCS."""

from collections.abc import Iterator
from contextlib import contextmanager

from deepfoodie import storage
from deepfoodie.cache import cache_folder

FOLDERS = ("weights", "converted")
# The hub client links its snapshots to `blobs`; the snapshots are enough to load from.
_SCRATCH = ("/blobs/", "/.locks/", ".partial")


@contextmanager
def models_kept_in(cache: str) -> Iterator[None]:
    """Fetches them first, and stores afterwards what was downloaded or converted meanwhile."""
    local = str(cache_folder())

    def copy(source: str, destination: str, names: set[str]) -> None:
        storage.for_each(
            lambda name: storage.copy_file(*(storage.join(f, name) for f in (source, destination))),
            names,
        )

    def changed_at() -> set[tuple[str, int]]:
        return {(name, cache_folder(name).stat().st_mtime_ns) for name in _files(local)}

    copy(cache, local, _files(cache) - _files(local))
    before = changed_at()
    yield
    copy(local, cache, {name for name, _ in changed_at() - before})


def _files(root: str) -> set[str]:
    names = (f"{f}/{name}" for f in FOLDERS for name in storage.list_files(storage.join(root, f)))
    return {name for name in names if not any(part in name for part in _SCRATCH)}
