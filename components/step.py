"""What every component does around its one call."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from deepfoodie import progress, storage
from deepfoodie.config import Config
from deepfoodie.errors import UserError
from deepfoodie.manifests import is_whole, write_manifest


@contextmanager
def running(name: str, settings: str, output: Any, *inputs: Any) -> Iterator[Config]:
    """Inputs must be whole, and the output counts as whole only if the block ends."""
    progress.listener().step(name)
    for artifact in inputs:
        if artifact is not None and not is_whole(artifact.uri):
            raise UserError(
                f"{artifact.uri} is half-written or has lost files. Run the pipeline again."
            )
    # TFX hands out a used folder again once its database is gone.
    storage.empty(output.uri)
    yield Config.from_part(settings)
    write_manifest(output.uri)
    gc.collect()
    # What is left is mostly the frameworks' modules, which take half a second to look through.
    gc.freeze()
