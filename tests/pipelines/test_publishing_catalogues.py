import pytest

import deepfoodie
from deepfoodie import storage
from deepfoodie.search.indexing import update_catalogue
from pipelines.publishing import publish

pytest_plugins = ["tests.pipelines.stand_ins"]


@pytest.mark.parametrize("remote", [False, True])
def test_a_rerun_keeps_what_index_did(remote, folder, trained_run, tmp_path):
    out = folder if remote else str(tmp_path / "run")
    result = str(next(trained_run.glob("pipeline/Push/result/*")))
    storage.write_bytes(str(tmp_path / "records" / "manifest.json"), b"{}")
    publish(result, str(tmp_path / "records"), out)
    (tmp_path / "new.csv").write_text("id,title,ingredients\nsatay,Satay,peanuts\n")
    update_catalogue(out, tmp_path / "new.csv", remove="plate-0000")
    publish(result, str(tmp_path / "records"), out)

    model = deepfoodie.load(out)
    assert (model.bundle.folder / "catalogue").exists() != remote
    assert "satay" in model.search.searcher.ids
    assert "plate-0000" not in model.search.searcher.ids
