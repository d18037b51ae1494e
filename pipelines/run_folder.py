"""Claims a run's folder, so that a run overwrites neither the user's files nor another run's."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deepfoodie import storage
from deepfoodie.cache import cache_folder
from deepfoodie.digests import digest
from deepfoodie.errors import UserError

MARKER = ".deepfoodie-run"


@contextmanager
def claim(out: str) -> Iterator[Path]:
    """Yields the local folder for the log and TFX's files, which no other run may use meanwhile."""
    marker = storage.join(out, MARKER)
    if not storage.is_file(marker):
        if storage.is_file(out) or storage.list_files(out):
            raise UserError(
                f"{out} holds files that are not a run's. Give --out a new or empty folder."
            )
        storage.write_bytes(marker, b"")
    with locked(out) as work:
        yield work


@contextmanager
def locked(out: str) -> Iterator[Path]:
    work = cache_folder("runs", digest(out)) if storage.is_remote(out) else Path(out)
    work.mkdir(parents=True, exist_ok=True)
    # The system releases the lock when its process dies, however it dies.
    with (work / MARKER).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(
                f"Another run is using {out}. Wait for it, or choose another --out."
            ) from None
        yield work
