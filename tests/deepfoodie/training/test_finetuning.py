import io
import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from deepfoodie import progress, storage
from deepfoodie.config import load_config
from deepfoodie.digests import digest
from deepfoodie.encoders.frozen import FrozenEncoder
from deepfoodie.encoders.library import load_encoder
from deepfoodie.errors import UserError
from deepfoodie.examples import Example
from deepfoodie.photos.augmenting import augment
from deepfoodie.photos.resizing import as_jpeg, pixels
from deepfoodie.preparation import shards, tfrecords
from deepfoodie.preparation.targets import Target
from deepfoodie.training import finetuning
from deepfoodie.training.data import load_data
from deepfoodie.training.feeds import PhotoFeed
from deepfoodie.training.fitting import Workbench, fit
from deepfoodie.training.outcome import read_models, read_rounds, train_all
from deepfoodie.training.planning import check_plan, make_plan

COLOURS = {"red": (170, 70, 60), "green": (70, 160, 70), "blue": (60, 80, 170)}
TARGET = Target("class", "single", ("photo",), labels=list(COLOURS))
SIDES = {"train": 45, "validation": 10, "test": 8}


def plate(colour, seed):
    blotches = np.random.default_rng(seed).normal(colour, 45, (10, 10, 3)).clip(0, 255)
    return as_jpeg(Image.fromarray(blotches.astype(np.uint8)).resize((40, 40)))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Every seventh dish has two photos, and the training dishes have one augmented view."""
    folder = str(tmp_path_factory.mktemp("records"))
    label_ids = {label: number for number, label in enumerate(COLOURS)}
    for place, (side, count) in enumerate(SIDES.items()):
        records = []
        for number in range(count):
            label, name = TARGET.labels[number % 3], f"{side}{number}"
            own = [plate(COLOURS[label], [place, number, n]) for n in range(1 + (number % 7 == 0))]
            views = [own, [augment(photo, name) for photo in own]][: 1 + (side == "train")]
            for view, photos in enumerate(views):
                keys = tuple(map(digest, photos))
                dish = Example(
                    name, photos=keys, labels=(label,), split=side, family=name, view=view
                )
                records.append(tfrecords.serialize(dish, photos, label_ids))
        tfrecords.write_records(storage.join(folder, tfrecords.shard_name(side, 0, 1)), records)
    shards.write_target(folder, TARGET)
    data = load_data(folder)
    keys = {key for dish in data.dishes for key in dish.photos}
    vectors = finetuning.photo_vectors(load_encoder("small-cnn"), keys, data, None)
    data.vectors = {"small-cnn": vectors}
    return data


def configured(*settings):
    usual = ["methods.defaults=false", "selection.backbones=small-cnn", "training.batch=16"]
    return load_config(settings=[*usual, "training.epochs=2", *settings])


def planned(*settings, raced="small-cnn", target=TARGET):
    return make_plan(target, raced, configured(*settings))


def photos_in(feed, epoch):
    """The bytes of the photos that count, and the batches' shapes."""
    batches = list(feed.epoch(epoch).as_numpy_iterator())
    real = [image.tobytes() for images, _, weights in batches for image in images[weights > 0]]
    assert sum(weights.sum() for *_, weights in batches) == pytest.approx(feed.steps)
    return real, {images.shape for images, *_ in batches}


def test_validation_photos_come_once_each_as_the_bundle_sees_them(data):
    rows = data.split.validation
    dishes = data.batch.take(rows).examples
    real, shapes = photos_in(PhotoFeed(list(data.files), dishes, data.truth[rows], 32, 5), 0)
    stored = tfrecords.read_photos(data.files, (key for dish in dishes for key in dish.photos))
    assert sorted(real) == sorted(pixels(photo, 32).tobytes() for _, photo in stored)
    assert shapes == {(5, 32, 32, 3)}


def test_training_goes_round_the_views_of_its_own_rows_alone(data):
    rows = np.array([1, 2, data.split.test[1]])  # a repeated split trains on dishes without views
    dishes = data.batch.take(rows).examples
    feed = PhotoFeed(list(data.files), dishes, data.truth[rows], 32, 2, seed=0)
    ids = {dish.id for dish in dishes}
    views = [e for file in data.files for e in tfrecords.read_examples(file) if e.id in ids]
    keys = {}
    for key, photo in tfrecords.read_photos(data.files, (view.photos[0] for view in views)):
        image = pixels(photo, 32)[0]
        keys |= {image.tobytes(): key, image[:, ::-1].tobytes(): key}
    first, second = (photos_in(feed, epoch)[0] for epoch in (0, 1))
    assert len(first) == len(second) == 3
    assert {keys[image] for image in first + second} == {view.photos[0] for view in views}
    assert photos_in(feed, 0)[0] == first


def test_a_tuned_winner_leaves_its_encoder_and_is_not_trained_twice(data, tmp_path, monkeypatch):
    config = configured("methods.depth=full", f"cache={tmp_path}/cache")
    plan = make_plan(TARGET, "small-cnn", config)
    plan = replace(plan, methods=plan.methods[:1])
    train_all(plan, data, config, tmp_path)
    (model,), (scored,) = read_models(str(tmp_path)), read_rounds(str(tmp_path))
    (folder,) = (tmp_path / "encoders").iterdir()
    encoder = FrozenEncoder(folder)
    assert model.encoders == [("photo", encoder.name)]
    assert encoder.key != load_encoder("small-cnn").key

    test = data.batch.take(data.split.test)
    photos = tfrecords.read_photos(data.files, (key for e in test.examples for key in e.photos))
    vectors = {encoder.name: {key: encoder.encode_one(photo) for key, photo in photos}}
    probabilities = model.predict_proba(replace(test, vectors=vectors))
    np.testing.assert_allclose(probabilities, scored.probabilities[0], atol=1e-3)
    assert (probabilities.argmax(1) == data.truth[data.split.test].argmax(1)).all()

    assert not list((tmp_path / "cache" / "checkpoints").glob("*.npz"))
    monkeypatch.setattr(finetuning, "tune", None)
    again = fit(plan.methods[0], Workbench(data, data.split, config))
    assert again.member.readers[0].encoder == encoder.name


def test_the_checkpoint_follows_the_data_the_method_and_the_config(data):
    def key(*settings, split=data.split):
        config = configured("methods.depth=full", *settings)
        method = make_plan(TARGET, "small-cnn", config).methods[0]
        return finetuning._key(method, Workbench(data, split, config), None)

    changes = ("seed=1", "training.epochs=3", "training.weights=none", "methods.depth=last_stage")
    fewer = replace(data.split, train=data.split.train[1:])
    assert len({key(), key(split=fewer), *map(key, changes)}) == 6
    assert key() == key("clustering.epochs=3")


def write_classes(folder, colours, count=6):
    for place, (name, colour) in enumerate(colours.items()):
        for number in range(count):
            photo = plate(colour, [9, place, number, sum(colour)])
            storage.write_bytes(f"{folder}/{name}/{number}.jpg", photo)
    return str(folder)


def test_pre_training_ranks_the_data_and_leaves_out_copies(data, tmp_path, monkeypatch):
    from deepfoodie.training import pretraining

    near = write_classes(tmp_path / "near", {**COLOURS, "white": (250, 250, 250)})
    far = write_classes(tmp_path / "far", {"black": (5, 5, 5), "yellow": (250, 250, 0)})
    key = data.examples[data.split.test[0]].photos[0]
    ((_, photo),) = tfrecords.read_photos(data.files, [key])
    Image.open(io.BytesIO(photo)).resize((80, 80)).save(f"{near}/red/copy.png")
    storage.write_bytes(f"{near}/red/broken.jpg", b"not a photo")
    monkeypatch.setattr(pretraining, "fine_tune", lambda _, bench: bench)

    config = configured(f"methods.pretrain_on={far},{near}", "methods.pretrain_classes=3")
    method = make_plan(TARGET, "small-cnn", config).methods[-1]
    source, domains = pretraining.pretrain(method, Workbench(data, data.split, config))
    assert [domain["data"] for domain in domains] == [near, far]
    assert 1 > domains[0]["similarity"] > domains[1]["similarity"] > 0
    assert domains[0]["closest_classes"][-1] == "white"
    assert (set(domains[0]["pretrained_on"]), domains[1]["pretrained_on"]) == (set(COLOURS), [])
    assert len(source.split.development) == 18


def test_related_data_without_classes_is_refused(tmp_path):
    from deepfoodie.training.related_data import read_classes

    storage.write_bytes(f"{tmp_path}/loose.jpg", plate(COLOURS["red"], 0))
    with pytest.raises(UserError, match="under two classes"):
        read_classes(str(tmp_path))


def test_each_depth_loss_and_pre_training_is_one_more_entrant():
    plan = planned("methods.depth=full", "methods.loss=center", "methods.pretrain_on=other")
    names = ["finetune", "finetune-center", "frozen-head", "finetune-pretrained"]
    assert [method.name for method in plan.methods] == names
    plan = planned("methods.compare=resnet18-finetune,center-loss", "methods.pretrain_on=other")
    assert [m.name for m in plan.methods[2:]] == ["frozen-head", "resnet18-finetune-pretrained"]


def test_only_the_best_preset_fine_tunes_the_runner_up():
    def tuned(*settings):
        methods = planned(*settings, raced=["resnet50", "resnet18"]).methods
        return [(m.backbone, m.recipe.depth) for m in methods if m.is_deep]

    assert tuned("preset=best") == [("resnet50", "last_stage"), ("resnet18", "last_stage")]
    assert tuned("methods.depth=full") == [("resnet50", "full")]
    assert tuned("methods.compare=ridge") == []


def test_what_cannot_be_fine_tuned_says_why():
    settings = ("methods.depth=full", "methods.compare=ridge")
    assert "only be used frozen" in planned(*settings, raced="mine.onnx").passed_over["finetune"]
    grouped = replace(TARGET, grouped=True)
    assert "groups" in planned(*settings, target=grouped).passed_over["finetune"]
    with pytest.raises(UserError, match=r"methods\.depth=full"):
        check_plan(TARGET, configured("training.weights=none", "methods.compare=ridge"))


@pytest.mark.slow
def test_a_pre_trained_network_goes_on_from_scratch(data, tmp_path):
    class Heard(progress.Listener):
        def tell(self, message):
            told.append(message.strip())

    near, told = write_classes(tmp_path / "near", COLOURS, 12), []
    config = configured(f"methods.pretrain_on={near}", "training.weights=none")
    method = make_plan(TARGET, "small-cnn", config).methods[-1]
    with progress.listening(Heard()):
        fitted = fit(method, Workbench(data, data.split, config))
    assert [line for line in told if line.startswith("Fine-tuning")] == [
        "Fine-tuning pretraining/photo/small-cnn",
        "Fine-tuning finetune-pretrained/photo/small-cnn",
    ]
    assert "from scratch" in fitted.method.about
    assert (fitted.test_scores.argmax(1) == data.truth[data.split.test].argmax(1)).all()


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["tensorflow", "jax"])
def test_a_tuned_bundle_predicts_without_its_trainer(
    backend, tmp_path, tiny_settings, deepfoodie_command
):
    pytest.importorskip(backend)
    dishes, out = write_classes(tmp_path / "dishes", COLOURS, 30), tmp_path / "run"
    near = write_classes(tmp_path / "near", {n: np.add(c, 9) for n, c in COLOURS.items()})
    # The frozen head would win as often as not, so only the tuned entrants take part.
    script = (
        "from deepfoodie.training import planning; from deepfoodie_cli.app import main;"
        "usual = planning.companions;"
        "planning.companions = lambda *given: [m for m in usual(*given) if m.is_deep]; main()"
    )
    settings = [*tiny_settings, "methods.defaults=false", "methods.depth=full", "training.epochs=2"]
    command = [sys.executable, "-c", script, "run", dishes, "--out", str(out)]
    command += ["--pretrain-on", near] * (backend == "tensorflow")
    command += [part for setting in settings for part in ("--set", setting)]
    devices = {"KERAS_BACKEND": backend, "XLA_FLAGS": "--xla_force_host_platform_device_count=8"}
    done = subprocess.run(command, env=os.environ | devices, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    (encoder,) = json.loads((out / "model" / "bundle.json").read_bytes())["encoders"]
    assert encoder.startswith("small-cnn-tuned-")
    domains = json.loads((out / "metrics.json").read_bytes())["domains"]
    assert [domain["data"] for domain in domains] == [near] * (backend == "tensorflow")
    photos = [f"{dishes}/{name}/0.jpg" for name in COLOURS]
    no_keras = os.environ | {"KERAS_BACKEND": "none"}
    said = deepfoodie_command("predict", out, *photos, "--json", env=no_keras)
    assert [json.loads(line)["labels"][0] for line in said.stdout.splitlines()] == list(COLOURS)
