import shutil
from dataclasses import replace

import pytest

from deepfoodie import archive, storage
from deepfoodie.errors import UserError
from deepfoodie.serving.promotion import promote
from deepfoodie.training.outcome import read_models


@pytest.fixture
def live(tmp_path):
    return tmp_path / "live"


@pytest.fixture
def push(trained_run, tmp_path, live):
    """Offers the trained model under a new id. A threshold near 0 makes it name every label."""
    trained = next((trained_run / "pipeline/FineTune/model").iterdir())

    def offer(model_id, threshold=None, gain=0.1, target="ingredients"):
        run = tmp_path / model_id
        shutil.copytree(trained_run / "model", run / "model")
        shutil.copy(trained_run / "report.html", run)
        description = storage.read_json(f"{run}/model/bundle.json") | {"model_id": model_id}
        description["target"]["name"] = target
        storage.write_json(f"{run}/model/bundle.json", description)
        metrics = storage.read_json(f"{trained_run}/metrics.json")
        for method in metrics["methods"]:
            method["versus_baseline"]["low"] = gain
        storage.write_json(f"{run}/metrics.json", metrics)
        models = [replace(m, threshold=threshold or m.threshold) for m in read_models(str(trained))]
        archive.save(models, run / "trained" / "models")
        return promote(str(run), str(run / "trained"), str(trained_run / "dataset"), str(live))

    return offer


def in_use(live):
    return storage.read_json(f"{live}/model/bundle.json")["model_id"]


def versions(live):
    return {version.name.rpartition("-")[2]: version for version in live.glob("versions/*")}


def test_a_model_that_may_not_beat_the_baseline_stays_out(push, live):
    assert "label frequencies" in push("first", gain=-0.01).reason
    assert not live.exists()


def test_only_a_model_that_is_no_worse_gets_in_and_the_old_ones_stay(push, live):
    assert push("poor", threshold=1e-9).pushed
    assert push("good").pushed
    assert "is worse" in push("bad", threshold=1e-9).reason
    assert in_use(live) == "good" and set(versions(live)) == {"poor", "good"}


def test_a_refit_on_the_test_dishes_gives_the_old_model_no_edge(push, live, trained_run):
    assert storage.read_json(f"{trained_run}/metrics.json")["refitted"]
    push("first")
    assert push("second").pushed and in_use(live) == "second"


def test_after_going_back_the_older_model_is_the_one_to_beat(push, live):
    push("poor", threshold=1e-9)
    push("good")
    storage.replace_folder(str(versions(live)["poor"] / "model"), f"{live}/model", "bundle.json")
    assert push("equal", threshold=1e-9).pushed


def test_a_push_that_broke_off_does_not_open_the_gate(push, live):
    push("good")
    (live / "model" / "bundle.json").unlink()
    assert not push("bad", threshold=1e-9).pushed


def test_dishes_that_the_old_model_learned_decide_nothing(push, live, trained_run):
    from deepfoodie.manifests import write_manifest
    from deepfoodie.training.data import load_data

    push("first")
    everything = [dish.id for dish in load_data(str(trained_run / "dataset")).dishes]
    storage.write_json(str(versions(live)["first"] / "seen.json"), everything)
    write_manifest(str(versions(live)["first"]))
    assert "too few to compare" in push("second").reason


def test_another_targets_model_is_left_alone(push, live):
    push("cuisine", target="cuisine")
    assert "another target" in push("second").reason and in_use(live) == "cuisine"


def test_a_model_put_there_by_hand_is_kept_as_a_version(push, live, trained_run):
    parts = archive.load(trained_run / "model" / "parts")
    parts["models"] = [replace(model, threshold=1e-9) for model in parts["models"]]
    shutil.copytree(trained_run / "model", live / "model", ignore=shutil.ignore_patterns("parts*"))
    archive.save(parts, live / "model" / "parts")
    by_hand = in_use(live)
    assert push("good").pushed and set(versions(live)) == {by_hand, "good"}


def test_someone_elses_model_folder_is_never_replaced(push, live):
    storage.write_bytes(f"{live}/model/saved_model.pb", b"theirs")
    with pytest.raises(UserError, match="not a model of ours"):
        push("first")
    assert storage.list_files(str(live)) == ["model/saved_model.pb"]
