"""What can be deleted at the cost of time alone: cache entries, and a run's step artifacts."""

import shutil
import time
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from deepfoodie.cache import cache_folder
from deepfoodie.errors import UserError
from pipelines.run_folder import MARKER, locked

# DEEPFOODIE_CACHE may be a folder that holds other things too.
KINDS = ("features", "weights", "converted", "checkpoints", "sample", "tfx", "runs")


@dataclass(frozen=True)
class Entry:
    folder: Path
    size: int
    idle_days: float
    run: Path | None
    """The run that must not be going on when this is deleted."""


def cache_entries() -> list[Entry]:
    folders = (folder for kind in KINDS for folder in sorted(cache_folder(kind).glob("[!.]*/")))
    return [_entry(folder, folder if (folder / MARKER).exists() else None) for folder in folders]


def run_entries(run: str) -> list[Entry]:
    if not Path(run, MARKER).is_file():
        raise UserError(
            f"{run} is not a local run's folder. Give one that `deepfoodie run --out` wrote."
        )
    return [_entry(folder, Path(run)) for folder in Path(run).glob("pipeline/")]


def remove(entries: Iterable[Entry]) -> None:
    for entry in entries:
        with locked(str(entry.run)) if entry.run else nullcontext():
            shutil.rmtree(entry.folder)


def _entry(folder: Path, run: Path | None) -> Entry:
    files = [path.lstat() for path in folder.rglob("*") if not path.is_dir()]
    used = max((max(file.st_atime, file.st_mtime) for file in files), default=0)
    return Entry(
        folder, sum(file.st_size for file in files), max(time.time() - used, 0) / 86400, run
    )
