"""Each component on its own, without an orchestrator, on untidy data with one label a dish."""

import csv
import importlib
import inspect
import json
import shutil
from collections import Counter
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image

import deepfoodie
from components.step import running
from deepfoodie.clustering.outcome import read_placement
from deepfoodie.config import load_config
from deepfoodie.datasets.sample import write_sample
from deepfoodie.errors import UserError
from deepfoodie.preparation import shards, tfrecords
from deepfoodie.training.data import load_data
from deepfoodie.training.features import load_features
from deepfoodie.training.outcome import read_models, read_rounds
from deepfoodie.training.planning import Plan

MAKERS = {
    "dishes": ("ingest", "Ingest"),
    "cleaned": ("clean_ingredients", "CleanIngredients"),
    "vocabulary": ("transform", "Transform"),
    "records": ("augment", "Augment"),
    "plan": ("select_backbone", "SelectBackbone"),
    "features": ("encode", "Encode"),
    "model": ("fine_tune", "FineTune"),
    "tuned_features": ("encode", "Encode"),
    "space": ("cluster", "Cluster"),
    "evaluation": ("evaluate", "Evaluate"),
    "result": ("push", "Push"),
}
ODD_ROWS = [
    ["copy", "Resized copy", "['2 eggs']", "copy", "pasta", ""],
    ["broken", "=Broken photo", "['2 Tbsp. tahini', '1 cup zorblax']", "broken", "pasta", ""],
    ["missing", "Missing photo", "[]", "#NAME?", "salad", ""],
    ["nothing", "", "[]", "broken", "salad", ""],
    ["unlabelled", "No label", "['1 carrot']", "", "", ""],
    ["unseen", "A class of its own", "['1 quince']", "", "preserve", "test"],
]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = write_sample(tmp_path_factory.mktemp("untidy"), count=100)
    _, *rows = csv.reader((folder / "recipes.csv").open(encoding="utf-8"))
    rows = [[row[2], *row, "test" if number >= 80 else ""] for number, row in enumerate(rows)]
    with (folder / "recipes.csv").open("w", newline="", encoding="utf-8") as file:
        header = ["id", "title", "ingredients", "image", "category", "split"]
        csv.writer(file).writerows([header, *rows, *ODD_ROWS])
    Image.open(folder / "photos/plate-0090.jpg").resize((180, 180)).save(folder / "photos/copy.png")
    (folder / "photos/broken.jpg").write_bytes(b"not a photo")
    return folder


@pytest.fixture(scope="module")
def made(data, tmp_path_factory, tiny_settings):
    """The folder of an artifact, made by calling its component on the artifacts before it."""
    settings = ["target.name=category", "methods.defaults=false", "methods.compare=ridge"]
    settings += ["selection.candidates=small-cnn,sift-dense", "evaluation.folds=2"]
    config = load_config(settings=tiny_settings + settings)

    @cache
    def make(name):
        module = importlib.import_module(f"components.{MAKERS[name][0]}")
        call, output = getattr(module, MAKERS[name][1]).test_call, tmp_path_factory.mktemp(name)
        own = "features" if name == "tuned_features" else name
        given = {"data": str(data), "settings": config.part(*module.SECTIONS), "fingerprint": ""}
        given[own] = SimpleNamespace(uri=str(output))
        wanted = inspect.signature(call).parameters
        for other in list(MAKERS)[: list(MAKERS).index(name)]:
            if other in wanted and other != own:
                given[other] = SimpleNamespace(uri=make(other))
        call(**{key: value for key, value in given.items() if key in wanted})
        return str(output)

    return make


def by_id(folder):
    return {dish.id: dish for dish in shards.read_shards(folder)}


def table(folder, name):
    return list(csv.DictReader(Path(folder, name).open(encoding="utf-8", newline="")))


def test_ingest_accounts_for_every_row(made):
    dishes = by_id(made("dishes"))
    reasons = {row["id"]: row["reason"] for row in table(made("dishes"), "rejected.csv")}
    assert len(dishes) == 105 and set(reasons) == {"broken", "missing", "nothing"}
    assert "not an image" in reasons["broken"] and "kept" in reasons["broken"]
    assert "left out" in reasons["nothing"] and "nothing" not in dishes
    assert dishes["copy"].split == dishes["plate-0090"].split == "test"
    assert Counter(dish.split for dish in dishes.values())["test"] == 22


def test_clean_ingredients_never_takes_unknown_for_safe(made):
    dishes = by_id(made("cleaned"))
    assert dishes["copy"].foods == ["egg"]
    assert dishes["copy"].allergen_state("peanut") == ("not listed", "")
    assert dishes["broken"].allergen_state("sesame") == ("contains", "2 Tbsp. tahini")
    assert dishes["broken"].allergen_state("peanut") == ("unknown", "1 cup zorblax")
    assert dishes["missing"].allergen_state("peanut")[0] == "unknown"


def test_transform_sees_the_training_split_alone(made):
    training = [dish for dish in by_id(made("cleaned")).values() if dish.split == "train"]
    expected = Counter(label for dish in training for label in dish.labels or ())
    labels = shards.read_target(made("vocabulary")).labels
    assert set(labels) == set(expected) == {"pasta", "salad", "dessert", "rice bowl"}
    assert [expected[label] for label in labels] == sorted(expected.values(), reverse=True)


def test_augment_writes_records_that_tensorflow_reads_with_views_in_training_only(made):
    files = tfrecords.record_files(made("records"))
    views = Counter((e.split, e.view) for file in files for e in tfrecords.read_examples(file))
    assert set(views) == {("train", 0), ("train", 1), ("validation", 0), ("test", 0)}
    schema = {name: tf.io.RaggedFeature(tf.string) for name in ("photos", "labels")}
    schema["label_ids"] = tf.io.RaggedFeature(tf.int64)
    records = (
        tf.io.parse_single_example(record, schema) for record in tf.data.TFRecordDataset(files)
    )
    record = next(record for record in records if len(record["photos"]))
    vocabulary = Path(made("records"), "vocabulary.txt").read_text().splitlines()
    assert tf.io.decode_jpeg(record["photos"][0]).shape == (64, 64, 3)
    assert vocabulary[record["label_ids"][0]] == record["labels"][0].numpy().decode()


def test_select_backbone_plans_for_the_winner(made):
    plan, heats = Plan.read(made("plan")), shards.read_summary(made("plan"))["race"]
    assert {heat["backbone"] for heat in heats} == {"small-cnn", "sift-dense"}
    assert plan.backbone == max(heats, key=lambda heat: heat["score"])["backbone"] == "small-cnn"
    assert "ridge/photo/small-cnn" in {method.id for method in plan.methods}


def test_encode_has_a_vector_for_every_photo_and_view(made):
    data = load_data(made("records"), view_budget=256)
    keys = {key for example in data.dishes + data.views for key in example.photos}
    assert data.views and set(load_features(made("features"))["small-cnn"]) == keys


def test_fine_tune_saves_predictions_for_every_method_and_split(made):
    main, *repeats = read_rounds(made("model"))
    assert len(repeats) == 2 and {p.shape for p in main.probabilities} == {(22, 4)}
    assert ("photo",) in [model.modalities for model in read_models(made("model"))]


def test_reencode_passes_through_when_no_backbone_was_tuned(made):
    assert load_features(made("tuned_features")) == {}


def test_cluster_places_every_dish(made):
    placement = read_placement(made("space"))
    assert placement.vectors.shape == (105, 256)
    assert np.allclose(np.linalg.norm(placement.vectors, axis=1), 1, atol=1e-4)
    assert len(set(placement.space.names)) == len(placement.space.centres) > 1


def test_evaluate_scores_against_the_baseline(made):
    metrics = json.loads(Path(made("evaluation"), "metrics.json").read_text())
    winner = next(method for method in metrics["methods"] if method["id"] == metrics["winner"])
    assert winner["versus_baseline"]["real"] and winner["metrics"]["accuracy"]["value"] > 0.8
    assert "preserve" in " ".join(metrics["notes"]) and not metrics["refitted"]
    assert all(len(r["values"]) == 2 for r in metrics["repeats"] if r["id"].startswith("chosen"))
    rows = {row["id"]: row for row in table(made("evaluation"), "dishes.csv")}
    assert list(rows)[:2] == ["plate-0000", "plate-0001"]
    assert (rows["broken"]["title"], rows["broken"]["sesame"]) == ("'=Broken photo", "contains")


def test_push_writes_a_bundle_that_answers_as_the_scored_model_did(made, data, tmp_path):
    shutil.copytree(Path(made("result"), "model"), tmp_path / "moved")
    answers = {one.id: one for one in deepfoodie.load(tmp_path / "moved").predict(data, "photo")}
    main, training = read_rounds(made("model"))[0], load_data(made("records"))
    scored = main.probabilities[[m["id"] for m in main.methods].index("ridge/photo/small-cnn")]
    for row, expected in zip(main.rows, scored, strict=True):
        if (dish := training.examples[row]).photos:
            found = [answers[dish.id].scores[label] for label in training.target.labels]
            assert np.allclose(found, expected, atol=0.02)


def test_a_half_written_input_is_refused(tmp_path):
    half, output = (SimpleNamespace(uri=str(tmp_path / name)) for name in ("half", "output"))
    with pytest.raises(UserError, match="half-written"), running("Step", "{}", output, half):
        pass
