import json
import shutil

import deepfoodie


def test_index_adds_removes_and_reports(trained_run, tmp_path, deepfoodie_command):
    run = shutil.copytree(trained_run / "model", tmp_path / "model")
    (tmp_path / "new.csv").write_text("id,title,ingredients,image\nsatay,Satay,peanuts,gone.jpg\n")
    result = deepfoodie_command(
        "index", run, tmp_path / "new.csv", "--remove", "plate-0000", "--json"
    )
    changes = json.loads(result.stdout)
    assert (changes["added"], changes["removed"]) == (["satay"], ["plate-0000"])
    assert "gone.jpg" in changes["problems"][0]["reason"]
    assert "satay" in [match.id for match in deepfoodie.load(run).similar(with_="peanut", k=200)]


def test_index_needs_something_to_do(trained_run, deepfoodie_command):
    result = deepfoodie_command("index", trained_run, "--remove-missing")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Give DATA" in result.stderr
