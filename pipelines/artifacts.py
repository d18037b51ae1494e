"""Keeps ML Metadata's idea of the artifacts true to the disk, so that its cache can be trusted."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ml_metadata.proto import metadata_store_pb2 as records
from tfx.orchestration import metadata

from deepfoodie import storage
from deepfoodie.manifests import is_whole


def connection(folder: Path) -> Any:
    return metadata.sqlite_metadata_connection_config(str(folder / "metadata.sqlite"))


@contextmanager
def opened(folder: Path) -> Iterator[Any]:
    with metadata.Metadata(connection(folder)) as handle:
        yield handle.store


def forget_broken(store: Any, root: str) -> None:
    """TFX would answer from an emptied folder, or from the original of a copied run."""
    live = [
        artifact for artifact in store.get_artifacts() if artifact.state == records.Artifact.LIVE
    ]
    _forget(store, [a for a in live if not (a.uri.startswith(root + "/") and is_whole(a.uri))])


def latest_steps(store: Any) -> dict[str, tuple[str, bool]]:
    """For each step of the last run, its artifact's address and whether it came from the cache."""
    run = max(store.get_contexts_by_type("pipeline_run"), key=lambda context: context.id)
    steps = {}
    for execution in sorted(
        store.get_executions_by_context(run.id), key=lambda execution: execution.id
    ):
        node = next(c for c in store.get_contexts_by_execution(execution.id) if c.type == "node")
        events = store.get_events_by_execution_ids([execution.id])
        (artifact,) = store.get_artifacts_by_id(
            [e.artifact_id for e in events if e.type == e.OUTPUT]
        )
        cached = execution.last_known_state == records.Execution.CACHED
        steps[node.name.rpartition(".")[2]] = (artifact.uri, cached)
    return steps


def drop_old(store: Any, in_use: Collection[str], spare: int = 1) -> None:
    """Keeps each step's artifact in use and its `spare` newest others, so reruns fill no disk."""
    live = [
        artifact for artifact in store.get_artifacts() if artifact.state == records.Artifact.LIVE
    ]
    kept = set(in_use)
    for folder in {address.rpartition("/")[0] for address in in_use}:
        others = [a for a in live if a.uri.startswith(folder + "/") and a.uri not in in_use]
        kept |= {a.uri for a in sorted(others, key=lambda artifact: -artifact.id)[:spare]}
        # Interrupted steps leave folders that the database never lists.
        found = {
            storage.join(folder, name.partition("/")[0]) for name in storage.list_files(folder)
        }
        _forget(store, [artifact for artifact in others if artifact.uri not in kept])
        for address in found - kept:
            storage.delete(address)


def _forget(store: Any, artifacts: list[Any]) -> None:
    for artifact in artifacts:
        artifact.state = records.Artifact.DELETED
    store.put_artifacts(artifacts)
