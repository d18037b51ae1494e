import csv
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

import deepfoodie
from deepfoodie import storage
from deepfoodie.errors import UserError
from deepfoodie.search import catalogue
from deepfoodie.search.carrying import with_changes_of
from deepfoodie.search.indexing import update_catalogue

PEANUTS = ["1 cucumber", "1/2 cup roasted peanuts"]


@pytest.fixture
def run(trained_run, tmp_path):
    """Hard links, as in a run's folder: an edit in place would reach `trained_run`."""
    before = (trained_run / "model" / catalogue.FILE).read_bytes()
    storage.link_folder(str(trained_run / "model"), str(tmp_path / "run" / "model"))
    yield tmp_path / "run"
    assert (trained_run / "model" / catalogue.FILE).read_bytes() == before


@pytest.fixture
def table(tmp_path_factory):
    def write(*rows, header=("id", "title", "ingredients")):
        file = tmp_path_factory.mktemp("data") / "dishes.csv"
        with file.open("w", newline="") as opened:
            csv.writer(opened).writerows([header, *rows])
        return file

    return write


def dishes(run):
    model = run / "model" if (run / "model").exists() else run
    rows = catalogue.read_catalogue(model / catalogue.FILE).dishes.to_pylist()
    assert len({row["id"] for row in rows}) == len(rows)
    return {row["id"]: row for row in rows}


def test_the_runs_own_data_changes_nothing(run, sample_data):
    changes = update_catalogue(run, sample_data, remove_missing=True)
    assert (changes.unchanged, changes.added, changes.replaced, changes.removed) == (
        160,
        [],
        [],
        [],
    )


def test_a_loaded_model_sees_a_recipe_gain_peanuts(run, table):
    model, before = deepfoodie.load(run), dishes(run)["plate-0000"]

    def safe():
        return [match.id for match in model.similar(without="peanut", k=500)]

    assert "plate-0000" in safe()
    data = table(["plate-0000", "", PEANUTS], ["new", "Cucumber salad", ["1 cucumber"]])
    changes = update_catalogue(run, data)
    assert (changes.added, changes.replaced, changes.dishes) == (["new"], ["plate-0000"], 161)
    assert "plate-0000" not in safe()
    assert "new" in safe()
    after = dishes(run)["plate-0000"]
    assert after["title"] == before["title"]
    assert after["thumbnail"]
    assert after["vector"] != before["vector"]
    assert update_catalogue(run, data).unchanged == 2
    assert deepfoodie.load(run).model_id == model.model_id


def test_a_new_photo_keeps_the_recipe_and_an_emptied_list_does_not(run, table, sample_data):
    before = dishes(run)
    photo = shutil.copy(sample_data / "photos" / "plate-0001.jpg", run.parent / "plate-0000.jpg")
    update_catalogue(run, photo)
    update_catalogue(run, table(["plate-0002", "Soup", "[]"], ["new", "Salad", PEANUTS]))
    after = dishes(run)
    assert after["plate-0000"]["lines"] == before["plate-0000"]["lines"]
    assert after["plate-0000"]["thumbnail"] == before["plate-0001"]["thumbnail"]
    assert not after["plate-0002"]["understood"]


def test_removing(run, table):
    assert update_catalogue(run, remove="plate-0000,plate-0001").dishes == 158
    assert "plate-0001" not in dishes(run)
    update_catalogue(run, table(["plate-0002", "Salad", PEANUTS]), remove_missing=True)
    assert list(dishes(run)) == ["plate-0002"]


def test_a_new_id_with_an_old_title_is_pointed_out(run, table):
    title = dishes(run)["plate-0000"]["title"]
    changes = update_catalogue(run, table([title, PEANUTS], header=("title", "ingredients")))
    assert "has its title" in changes.problems[0][1]


def test_a_fault_changes_nothing(run, table, monkeypatch):
    file, data = run / "model" / catalogue.FILE, table(["new", "Salad", PEANUTS])
    before = file.read_bytes()
    with pytest.raises(UserError, match="no dish 'typo'"):
        update_catalogue(run, data, remove=["plate-0000", "typo"])
    (run.parent / "broken.jpg").write_bytes(b"not a photo")
    with pytest.raises(UserError, match="not an image"):
        update_catalogue(run, run.parent / "broken.jpg", remove_missing=True)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(pa.ipc.RecordBatchFileWriter, "write_table", interrupt)
    with pytest.raises(KeyboardInterrupt):
        update_catalogue(run, data)
    assert file.read_bytes() == before
    assert list(file.parent.iterdir()) == [file]


def test_writers_at_once_lose_no_update(run, table):
    files = [table([f"new {number}", "Salad", PEANUTS]) for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda file: update_catalogue(run, file), files))
    assert len(dishes(run)) == 164


def retrained(trained_run, folder, edit=lambda rows: rows):
    shutil.copytree(trained_run / "model", folder)
    description = json.loads((folder / "bundle.json").read_text())
    (folder / "bundle.json").write_text(json.dumps(description | {"model_id": "later"}))
    rows = edit(dishes(folder))
    catalogue.write_catalogue(str(folder), [catalogue.as_table([*rows.values()])], "later", {})
    return str(folder)


def test_a_later_model_keeps_what_index_did(run, table, trained_run, sample_data, tmp_path):
    update_catalogue(run, table(*([f"plate-000{n}", "Salad", PEANUTS] for n in (0, 1))))
    photo = shutil.copy(sample_data / "photos" / "plate-0005.jpg", tmp_path / "new.jpg")
    update_catalogue(run, photo, remove="plate-0002")
    photo.unlink()

    def change_a_recipe(rows):
        rows["plate-0001"] |= {"title": "Newer", "trained": "another recipe"}
        return rows

    # Twice, because the changes must outlive the next model too.
    for number in range(2):
        new = retrained(trained_run, tmp_path / f"later {number}", change_a_recipe)
        with with_changes_of(str(run / "model"), new) as ready:
            shutil.rmtree(run / "model")
            shutil.copytree(ready, run / "model")
        after = dishes(run)
        assert "peanut" in after["plate-0000"]["allergens"]
        assert after["plate-0001"]["title"] == "Newer"
        assert after["new"]["thumbnail"] == after["plate-0005"]["thumbnail"]
        assert "plate-0002" not in after


def test_a_loaded_model_never_searches_another_models_catalogue(run, trained_run, tmp_path):
    model = deepfoodie.load(run)
    before = model.similar(id="plate-0000")
    shutil.rmtree(run / "model")
    retrained(trained_run, run / "model", lambda rows: {"a": rows["plate-0001"]})
    assert model.similar(id="plate-0000") == before


def test_a_damaged_catalogue_is_named_and_predict_still_works(run, trained_run, sample_data):
    storage.write_bytes(str(run / "model" / catalogue.FILE), b"ARROW1")
    model = deepfoodie.load(run)
    assert model.predict(sample_data / "photos" / "plate-0000.jpg")[0].labels
    with pytest.raises(UserError, match="damaged"):
        model.similar(text="soup")
    with with_changes_of(str(run / "model"), str(trained_run / "model")) as ready:
        assert ready == str(trained_run / "model")
