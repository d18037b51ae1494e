"""Where weights, converted models and features are kept between runs."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(*names: str) -> Path:
    root = os.environ.get("DEEPFOODIE_CACHE") or user_cache_path("deepfoodie")
    return Path(root, *names).expanduser().absolute()


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """A path to fill, which becomes `folder` at the end, unless another process got there first."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, suffix=".partial") as parent:
        yield (scratch := Path(parent, folder.name))
        try:
            scratch.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
