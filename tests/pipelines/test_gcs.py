import json
from pathlib import Path

import pytest

from deepfoodie import storage
from deepfoodie.config import load_config
from pipelines.local import run
from pipelines.vertex.kept_models import models_kept_in
from tests.pipelines.stand_ins import timeless

pytest_plugins = ["tests.pipelines.stand_ins"]


@pytest.mark.slow
def test_a_whole_run_on_gcs(folder, sample_data, tiny_settings, trained_run, deepfoodie_command):
    storage.copy_folder(str(sample_data), f"{folder}/dishes")
    config, out = load_config(settings=[*tiny_settings, f"cache={folder}/cache"]), f"{folder}/run"
    first = run(f"{folder}/dishes", out, config)
    assert timeless(first.metrics) == timeless(storage.read_json(f"{trained_run}/metrics.json"))
    held = {name.partition("/")[0] for name in storage.list_files(out)}
    assert {"model", "dataset", "pipeline", "report.html", "dishes.csv", "run.log"} <= held

    # An artifact that has lost a file is made again, and the steps before it are not.
    storage.delete(next(f"{out}/{n}" for n in storage.list_files(out) if "/Evaluate/" in n))
    again = run(f"{folder}/dishes", out, config)
    assert [name for name, cached in again.cached.items() if not cached] == ["Evaluate", "Push"]

    photo = next(Path(sample_data).rglob("*.jpg")).relative_to(sample_data)
    done = deepfoodie_command("predict", out, f"{folder}/dishes/{photo}", "--json")
    assert set(json.loads(done.stdout)["scores"]) == set(first.metrics["target"]["labels"])


def test_weights_pass_from_one_container_to_the_next(folder, tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    monkeypatch.setenv("DEEPFOODIE_CACHE", str(first))
    with models_kept_in(folder):
        storage.write_bytes(f"{first}/weights/model/blobs/0a", b"weights")
        (first / "weights/model/snapshot").symlink_to("blobs/0a")
    assert storage.list_files(folder) == ["weights/model/snapshot"]
    monkeypatch.setenv("DEEPFOODIE_CACHE", str(second))
    with models_kept_in(folder):
        assert (second / "weights/model/snapshot").read_bytes() == b"weights"
