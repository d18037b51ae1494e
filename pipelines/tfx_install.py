"""TFX cannot be a dependency below glibc 2.39, so where it is missing it goes in the cache."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

from deepfoodie import progress
from deepfoodie.cache import building, cache_folder
from deepfoodie.digests import digest
from deepfoodie.errors import UserError

REQUIREMENTS = Path(__file__).with_name("tfx-requirements.txt")


def ensure_tfx() -> None:
    if importlib.util.find_spec("tfx"):
        return
    folder = cache_folder("tfx", digest(REQUIREMENTS.read_bytes()))
    if not folder.is_dir():
        progress.tell(f"Fetching TFX into {folder}, once. Your environment stays as it is.")
        with building(folder) as target:
            command = [sys.executable, "-m", "pip", "install", "--no-deps", "--require-hashes"]
            command += ["--target", str(target), "-r", str(REQUIREMENTS)]
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode:
                cause = done.stderr.strip().rpartition("\n")[2]
                raise UserError(
                    f"TFX could not be fetched ({cause}). Check the connection and the disk."
                )
    sys.path.append(str(folder))
    # Beam's worker processes need it too.
    os.environ["PYTHONPATH"] = os.pathsep.join(
        filter(None, [os.environ.get("PYTHONPATH"), str(folder)])
    )
