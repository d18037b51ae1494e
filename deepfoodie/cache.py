"""Where weights, converted models and features are kept between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(*names: str) -> Path:
    root = os.environ.get("DEEPFOODIE_CACHE") or user_cache_path("deepfoodie")
    return Path(root, *names).expanduser().absolute()
