"""The whole graph under TFX, and what its cache may and may not answer."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

import deepfoodie
from deepfoodie.config import load_config
from deepfoodie.datasets.options import DataOptions
from deepfoodie.datasets.reading import read_dataset
from deepfoodie.datasets.sample import write_sample
from deepfoodie.errors import UserError
from pipelines import fingerprints
from pipelines.local import run
from pipelines.run_folder import claim

QUICK = ["methods.defaults=false", "methods.compare=ridge", "clustering.epochs=2"]


def redone(result):
    return [step for step, cached in result.cached.items() if not cached]


def scores(folder):
    return {
        m["id"]: m["metrics"] for m in json.loads((folder / "metrics.json").read_text())["methods"]
    }


def test_a_run_learns_ingredients_from_photos(trained_run):
    assert {path.name for path in trained_run.glob("[!.]*")} == {
        *("model", "report.html", "metrics.json", "dishes.csv", "rejected.csv"),
        *("dataset", "run.log", "pipeline"),
    }
    metrics = json.loads((trained_run / "metrics.json").read_text())
    chosen = {tuple(m["modalities"]): m for m in metrics["methods"] if m["chosen"]}
    assert set(chosen) == {("photo",), ("title",), ("photo", "title")}
    assert chosen["photo",]["versus_baseline"]["low"] > 0


def test_an_identical_run_is_all_cache_hits(trained_run, sample_data, tiny_settings):
    before = (trained_run / "metrics.json").read_bytes(), deepfoodie.load(trained_run).model_id
    assert redone(run(sample_data, trained_run, load_config(settings=tiny_settings))) == []
    assert before == (
        (trained_run / "metrics.json").read_bytes(),
        deepfoodie.load(trained_run).model_id,
    )


@pytest.fixture(scope="module")
def recipes(tmp_path_factory):
    """Text alone, which is the quickest way through the graph."""
    folder = write_sample(tmp_path_factory.mktemp("recipes"), count=80)
    rows = [[row[1], row[3]] for row in csv.reader((folder / "recipes.csv").open(encoding="utf-8"))]
    with (folder / "lists.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return folder / "lists.csv"


@pytest.mark.slow
def test_only_what_changed_is_redone_and_nothing_stale_is_used(recipes, tmp_path, monkeypatch):
    monkeypatch.setenv("DEEPFOODIE_CACHE", str(tmp_path / "cache"))
    out, changed = tmp_path / "run", load_config(settings=[*QUICK, "clustering.count=3"])
    assert len(redone(run(recipes, out, load_config(settings=QUICK)))) == 11
    assert not (tmp_path / "cache").exists() and not list(out.rglob("*photos*"))
    first = scores(out)

    result = run(recipes, out, changed)
    assert redone(result) == ["Cluster", "Evaluate", "Push"]
    assert len(result.metrics["clustering"]["clusters"]) == 3

    for file in (out / "pipeline" / "Evaluate").rglob("metrics.json"):
        file.unlink()
    shutil.rmtree(out / "model")
    assert redone(run(recipes, out, changed)) == ["Evaluate", "Push"]
    assert deepfoodie.load(out).predict(recipes)[0].labels

    shutil.copytree(out, tmp_path / "copy")
    assert len(redone(run(recipes, tmp_path / "copy", changed))) == 11
    assert scores(tmp_path / "copy") == first


def test_the_fingerprint_sees_content_and_code(tmp_path, monkeypatch):
    data = write_sample(tmp_path / "data", count=3)

    def ingest():
        return fingerprints.fingerprints(read_dataset(str(data), DataOptions()), load_config())[
            "Ingest"
        ]

    seen, photo = [ingest()], data / "photos" / "plate-0001.jpg"
    photo.touch()
    assert ingest() == seen[0]
    times = photo.stat()
    photo.write_bytes(photo.read_bytes()[:-9] + bytes(9))
    os.utime(photo, ns=(times.st_atime_ns, times.st_mtime_ns))
    seen.append(ingest())
    (data / "recipes.csv").write_bytes((data / "recipes.csv").read_bytes().replace(b"2", b"3", 1))
    seen.append(ingest())
    monkeypatch.setattr(fingerprints, "PACKAGES", [str(tmp_path / "code")])
    (tmp_path / "code").mkdir()
    for line in ("a = 1", "a = 2"):
        (tmp_path / "code" / "module.py").write_text(line)
        seen.append(ingest())
    assert len(set(seen)) == 5


def test_restaurants_are_split_scored_and_predicted_as_groups(
    tmp_path, tiny_settings, deepfoodie_command
):
    (photos := tmp_path / "yelp" / "train_photos").mkdir(parents=True)
    chance, labels, pairs = (
        np.random.default_rng(0),
        ["business_id,labels"],
        ["photo_id,business_id"],
    )
    for place in range(90):
        served = sorted(chance.choice(3, chance.integers(1, 3), replace=False))
        labels.append(f"{place},{' '.join(map(str, served))}")
        for number, label in enumerate(served * 2):
            colors = chance.integers(0, 90, (16, 16, 3)) + 160 * np.eye(3)[label]
            Image.fromarray(colors.astype(np.uint8)).save(photos / f"{place}0{number}{label}.jpg")
            pairs.append(f"{place}0{number}{label},{place}")
    (photos.parent / "train.csv").write_text("\n".join(labels))
    (photos.parent / "train_photo_to_biz_ids.csv").write_text("\n".join(pairs))
    config = load_config(settings=[*tiny_settings, *QUICK, "methods.compare=attention,max-ridge"])
    metrics = run(photos.parent, out := tmp_path / "run", config).metrics

    assert (
        metrics["measure"] == "mean_f1"
        and metrics["methods"][0]["metrics"]["mean_f1"]["value"] > 0.9
    )
    rows = list(csv.DictReader((out / "dishes.csv").open()))
    assert len({(row["group"], row["split"]) for row in rows}) == 90
    for answer in deepfoodie.load(out).predict(photos.parent):
        if "good_for_dinner" in answer.labels:
            assert answer.evidence["good_for_dinner"][0].endswith("1.jpg")
    deepfoodie_command("predict", out, photos.parent, "-o", tmp_path / "answers.csv", check=True)
    assert (tmp_path / "answers.csv").read_text().splitlines() == labels


def test_a_folder_of_the_users_is_left_alone(recipes, tmp_path):
    (tmp_path / "metrics.json").write_text("mine")
    with pytest.raises(UserError, match="not a run's"):
        run(recipes, tmp_path, load_config(settings=QUICK))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("metrics.json", "mine")
    ]


def test_a_second_run_is_refused_while_the_first_is_alive(recipes, tmp_path):
    with claim(str(tmp_path)), pytest.raises(UserError, match="Another run"):
        run(recipes, tmp_path, load_config(settings=QUICK))


def test_a_full_disk_is_reported_and_leaves_the_last_model_whole(
    trained_run, recipes, tmp_path, monkeypatch
):
    def full(*_):
        raise OSError(28, "No space left on device")

    shutil.copytree(trained_run, out := tmp_path / "run", ignore=shutil.ignore_patterns("pipeline"))
    monkeypatch.setattr("deepfoodie.storage.write_json", full)
    with pytest.raises(UserError, match="disk is full"):
        run(recipes, out, load_config(settings=QUICK))
    assert deepfoodie.load(out).model_id == deepfoodie.load(trained_run).model_id


@pytest.mark.slow
def test_a_run_that_is_interrupted_and_then_killed_finishes_with_the_same_result(
    trained_run, sample_data, tiny_settings, tmp_path, monkeypatch
):
    monkeypatch.setenv("DEEPFOODIE_CACHE", str(tmp_path / "cache"))
    out, settings = tmp_path / "run", [f"--set={setting}" for setting in tiny_settings]
    command = [sys.executable, "-m", "deepfoodie_cli", "run", sample_data, "--out", out, *settings]
    for step, stop in (("Transform", signal.SIGINT), ("FineTune", signal.SIGKILL)):
        # A shell's background job hands an ignored Ctrl-C down to its children.
        inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        signal.signal(signal.SIGINT, inherited)
        while not (out / "pipeline" / step).exists() and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode and not (out / "model").exists()
    features = set((tmp_path / "cache" / "features").rglob("*.npz"))
    result = run(sample_data, out, load_config(settings=tiny_settings))
    assert redone(result)[0] == "FineTune"
    assert features == set((tmp_path / "cache" / "features").rglob("*.npz"))
    assert scores(out) == scores(trained_run)
