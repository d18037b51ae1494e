import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import deepfoodie
from deepfoodie.datasets.dish import Dish
from deepfoodie.errors import UserError
from deepfoodie.ingredients.lexicon import built_in_lexicon
from deepfoodie.serving.bundle import FORMAT_VERSION


@pytest.fixture(scope="module")
def model(trained_run):
    return deepfoodie.load(trained_run)


def test_predict_prints_json_lines_and_nothing_else(trained_run, sample_data, deepfoodie_command):
    done = deepfoodie_command("predict", trained_run, sample_data, "--use", "photo", "--json")
    records = list(map(json.loads, done.stdout.splitlines()))
    assert (done.returncode, done.stderr, len(records)) == (0, "", 160)
    first, vocabulary = (
        records[0],
        (trained_run / "dataset/vocabulary.txt").read_text().splitlines(),
    )
    assert (first["id"], first["used"], set(first["scores"])) == (
        "plate-0000",
        ["photo"],
        set(vocabulary),
    )
    assert first["labels"] == sorted(first["labels"], key=first["scores"].get, reverse=True)
    assert isinstance(first["cluster"], int)


def test_the_list_is_never_an_input_when_it_is_the_answer(model, sample_data):
    photo = (str(sample_data / "photos/plate-0000.jpg"),)
    bare, told = (
        Dish("a", photos=photo),
        Dish("a", ingredients=("1 banana",), text="banana", photos=photo),
    )
    assert model.predict(bare) == model.predict(told)
    with pytest.raises(UserError, match="reads photo, title"):
        model.predict(told, use="ingredients")


def test_photos_and_recipes_share_one_space(
    trained_run, sample_data, model, deepfoodie_command, tmp_path
):
    deepfoodie_command(
        "embed", trained_run, sample_data, "--use=photo", "-o", tmp_path / "p.npz", check=True
    )
    photos, recipes = np.load(tmp_path / "p.npz"), model.embed(sample_data, use="ingredients")
    assert (photos["ids"].tolist(), photos["model_id"]) == (recipes.ids, model.model_id)
    assert np.allclose(np.linalg.norm(photos["vectors"], axis=1), 1, atol=1e-4)
    likeness = photos["vectors"] @ recipes.vectors.T
    assert np.diag(likeness).mean() > likeness.mean() + 0.2


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF", "TIFF", "AVIF"])
def test_a_photo_gets_the_same_vector_in_any_format(model, sample_data, tmp_path, kind):
    original, file = sample_data / "photos/plate-0003.jpg", io.BytesIO()
    Image.open(original).save(file, kind, quality=95) if kind != "TIFF" else Image.open(
        original
    ).save(file, kind)
    (tmp_path / "other.jpg").write_bytes(file.getvalue())
    first, second = model.embed([original, tmp_path / "other.jpg"]).vectors
    assert first @ second > 0.97


def test_a_broken_photo_keeps_its_record_among_good_ones(model, sample_data, tmp_path):
    shutil.copy(sample_data / "photos/plate-0000.jpg", tmp_path / "good.jpg")
    (tmp_path / "bad.jpg").write_bytes(b"")
    bad, good = model.predict(tmp_path)
    assert good.labels and (bad.labels, bad.cluster) == ([], None) and "empty" in bad.problems[0]
    assert list(model.embed(tmp_path).skipped) == ["bad"]


def test_users_mistakes_get_one_message_and_status_2(
    trained_run, sample_data, tmp_path, deepfoodie_command
):
    (bad := tmp_path / "bad.jpg").write_text("no photo")
    table = sample_data / "recipes.csv"
    for arguments, message in [
        (["predict", tmp_path, bad], "no model in"),
        (["predict", trained_run, bad], "not an image"),
        (["predict", trained_run, table, "--use", "smell"], "no modality 'smell'"),
        (["predict", trained_run, table, "-o", table], "is an input"),
        (["run", tmp_path / "absent"], "no file or folder"),
        (["run", sample_data, "--preset", "quick"], "'fast'"),
        (["run", sample_data, "--out", bad / "run"], "Not a directory"),
    ]:
        done = deepfoodie_command(*arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
        assert message in done.stderr


def test_using_a_bundle_loads_no_training_framework(trained_run, sample_data):
    script = (
        "import sys, deepfoodie; model = deepfoodie.load(sys.argv[1]); model.predict(sys.argv[2]);"
        "print({'tensorflow', 'keras', 'tfx', 'apache_beam'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, trained_run, sample_data]
    assert subprocess.check_output(command, text=True).strip() == "set()"


def test_a_family_is_scored_but_left_out_beside_one_of_its_kinds(trained_run, sample_data):
    model = deepfoodie.load(trained_run)
    kinds = {label: built_in_lexicon().families([label]) for label in model.bundle.target.labels}
    answers = model.predict(sample_data, "title")
    implied = [(a, family) for a in answers for label in a.labels for family in kinds[label]]
    assert implied
    assert all(family in a.scores and family not in a.labels for a, family in implied)


def test_an_unknown_or_damaged_bundle_is_refused(trained_run, tmp_path):
    shutil.copytree(trained_run / "model", folder := tmp_path / "model")
    (folder / "parts.npz").write_bytes((folder / "parts.npz").read_bytes()[:500])
    with pytest.raises(UserError, match="damaged"):
        deepfoodie.load(folder)
    (folder / "bundle.json").write_text('{"format_version": 99}')
    with pytest.raises(UserError, match="format version 99"):
        deepfoodie.load(folder)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_bundle_of_each_version_still_opens_and_answers_the_same(version):
    folder = Path(__file__).parents[1] / "bundles" / f"version-{version}"
    expected = json.loads((folder / "expected.json").read_text())
    dish = Dish("plate", "Summer tomato pasta", ("1 tomato",), photos=(str(folder / "plate.jpg"),))
    model = deepfoodie.load(folder)
    for use, scores in expected["scores"].items():
        assert model.predict(dish, use)[0].scores == pytest.approx(scores, abs=0.03)
    assert model.embed(dish).vectors[0] @ expected["vector"] > 0.99
    assert model.similar(id="plate-0001", k=1)[0].id == expected.get("nearest", "plate-0157")


def test_prune_lists_first_and_deletes_only_its_own(tmp_path, monkeypatch, deepfoodie_command):
    monkeypatch.setenv("DEEPFOODIE_CACHE", str(tmp_path))
    for name in ("features/old", "mine/notes"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "file").write_text("x")
    assert "0 MB in all" in deepfoodie_command("prune").stdout
    assert "Deleted 0" in deepfoodie_command("prune", "--days", 1).stdout
    assert "Deleted 1" in deepfoodie_command("prune", "--days", 0).stdout
    assert [file.parent.name for file in tmp_path.rglob("file")] == ["notes"]
