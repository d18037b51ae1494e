"""A run's folder: claiming it, and putting a finished run's files in place."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deepfoodie import storage
from deepfoodie.cache import cache_folder
from deepfoodie.digests import digest
from deepfoodie.errors import UserError
from deepfoodie.manifests import MANIFEST
from deepfoodie.report.changes import report_with_changes
from deepfoodie.search.carrying import with_changes_of
from deepfoodie.serving.bundle import DESCRIPTION

MARKER = ".deepfoodie-run"
FILES = ("dishes.csv", "rejected.csv", "metrics.json")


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


def publish(result: str, records: str, out: str) -> None:
    """`result` and `records` are the artifacts of Push and Augment."""
    model, dataset = storage.join(out, "model"), storage.join(out, "dataset")
    # Also when the model is the same: a changed test recipe changes only the catalogue.
    with with_changes_of(model, storage.join(result, "model")) as ready:
        storage.replace_folder(ready, model, last=DESCRIPTION)
    storage.replace_folder(records, dataset, last=MANIFEST)
    # Before the earlier run's metrics are replaced.
    storage.write_bytes(storage.join(out, "report.html"), report_with_changes(result, out))
    for name in FILES:
        if storage.is_file(storage.join(result, name)):
            storage.copy_file(storage.join(result, name), storage.join(out, name))
