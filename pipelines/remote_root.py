"""A run that starts on this machine and keeps its artifacts on GCS, where workers reach them."""

from typing import Any

from beam_jobs.runners import DATAFLOW, runner_of
from deepfoodie import storage
from deepfoodie.config import Config
from deepfoodie.errors import UserError


def reachable_by_workers(data: str, out: str, config: Config) -> Config:
    if runner_of(config.beam) != DATAFLOW:
        return config
    cache = config.cache or storage.join(out, "cache")
    for name, address in (("DATA", data), ("--out", out), ("cache", cache)):
        if not storage.is_remote(address):
            raise UserError(
                f"Dataflow's workers cannot reach {address}. Give {name} a gs:// address."
            )
    return config.model_copy(update={"cache": cache})


def remote_root(out: str, config: Config) -> str | None:
    """RUN/pipeline, when both the run and its cache are on GCS. TFX must be installed."""
    if not (storage.is_remote(out) and storage.is_remote(config.cache or "")):
        return None
    from tfx.dsl.io import filesystem, filesystem_registry

    class Gcs(filesystem.Filesystem):
        """What TFX's launcher asks of a pipeline root, in place of TensorFlow's own client."""

        SUPPORTED_SCHEMES = (storage.GCS,)
        exists, isdir = staticmethod(storage.exists), staticmethod(storage.is_folder)
        remove = rmtree = staticmethod(storage.delete)

        @staticmethod
        def makedirs(_: Any) -> None:
            """GCS has no folders to make."""

    filesystem_registry.DEFAULT_FILESYSTEM_REGISTRY.register(Gcs, priority=0)
    return storage.join(out, "pipeline")
