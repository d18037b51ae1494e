"""Runs the graph on this machine, with TFX's LocalDagRunner."""

import gc
import os
import re
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deepfoodie import progress, storage
from deepfoodie.cache import building, cache_folder
from deepfoodie.config import Config, load_config
from deepfoodie.datasets import sample
from deepfoodie.datasets.reading import read_dataset
from deepfoodie.errors import UserError
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.preparation.targets import choose_target
from deepfoodie.training.options import SMALL_BACKBONES, USUAL_BACKBONES
from deepfoodie.training.planning import check_plan
from pipelines.fingerprints import fingerprints
from pipelines.logs import logging_to
from pipelines.publishing import publish
from pipelines.remote_root import reachable_by_workers, remote_root
from pipelines.run_folder import claim
from pipelines.tfx_install import ensure_tfx

Address = str | os.PathLike[str]


@dataclass(frozen=True)
class Run:
    folder: str
    metrics: dict[str, Any]
    """The content of `metrics.json`."""
    cached: dict[str, bool]
    """By step, whether an earlier run's result was used."""


def run(
    data: Address | None = None, out: Address = "runs/latest", config: Config | None = None
) -> Run:
    """The whole pipeline. Without `data`, on the built-in sample."""
    config, out = config or load_config(), storage.absolute(out)
    if data is None:
        data, config = _sample(config)
    data = storage.absolute(data)
    config = reachable_by_workers(data, out, config)
    prints = _check(data, config)
    with _naming_a_full_disk(out), claim(out) as work:
        with logging_to(work / "run.log"):
            steps = _run_graph(data, config, prints, work / "pipeline", out)
            publish(steps["Push"][0], steps["Augment"][0], out)
        if storage.is_remote(out):
            storage.copy_file(str(work / "run.log"), storage.join(out, "run.log"))
    cached = {name: was_cached for name, (_, was_cached) in steps.items()}
    return Run(out, storage.read_json(storage.join(out, "metrics.json")), cached)


@contextmanager
def _naming_a_full_disk(out: str) -> Iterator[None]:
    """Python, TensorFlow, SQLite and OpenVINO each report it in their own way."""
    try:
        yield
    except Exception as error:
        story = "".join(traceback.format_exception(error))
        if not re.search(r"No space left on device|disk is full|Disk quota exceeded", story):
            raise
        raise UserError(
            f"The disk is full. Free space for {out}, {cache_folder()} and {tempfile.gettempdir()} "
            "(see `deepfoodie prune`), then run the same command: finished work is kept."
        ) from error


def _check(data: str, config: Config) -> dict[str, str]:
    """Mistakes in the data or the options surface here, before TFX's slow import."""
    progress.begin("Reading the data")
    Cleaner(config.ingredients)
    dataset = read_dataset(data, config.data, config.target.name)
    check_plan(choose_target(dataset, config.target, bool(config.data.labels)), config)
    return fingerprints(dataset, config)


def _run_graph(
    data: str, config: Config, prints: dict[str, str], work: Path, out: str
) -> dict[str, tuple[str, bool]]:
    progress.begin("Loading TFX")
    ensure_tfx()
    from tfx.orchestration.local.local_dag_runner import LocalDagRunner
    from tfx.orchestration.pipeline import Pipeline

    from pipelines import artifacts
    from pipelines.graph import build_steps

    work.mkdir(exist_ok=True)
    root = remote_root(out, config) or str(work)
    with artifacts.opened(work) as store:
        artifacts.forget_broken(store, root)
    steps = build_steps(data, config, prints)
    LocalDagRunner().run(
        Pipeline("deepfoodie", root, artifacts.connection(work), steps, enable_cache=True)
    )
    gc.unfreeze()
    with artifacts.opened(work) as store:
        done = artifacts.latest_steps(store)
        for step, (address, cached) in done.items():
            print(f"{step}: {'cache hit' if cached else 'ran'}, {address}")  # into run.log
        artifacts.drop_old(store, [address for address, _ in done.values()])
    return done


def _sample(config: Config) -> tuple[Path, Config]:
    progress.tell(
        "No data was given, so this runs on drawn plates. Its scores say nothing about real food."
    )
    folder = cache_folder("sample", storage.digest(sample.__file__)[:16])
    if not folder.is_dir():
        with building(folder) as scratch:
            sample.write_sample(scratch)
    selection = config.selection
    if selection.candidates == USUAL_BACKBONES:
        selection = selection.model_copy(update={"candidates": SMALL_BACKBONES})
    return folder, config.model_copy(update={"selection": selection, "drawn": True})
