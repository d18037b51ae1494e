import json
import subprocess
import sys

import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

from deepfoodie_cli import inspect


@pytest.fixture
def data(tmp_path):
    Image.new("RGB", (32, 32)).save(tmp_path / "a.png")
    (tmp_path / "b.jpg").write_text("<html>")
    (tmp_path / "c.jpg").touch()
    rows = "title,ingredients,image\n[red]Pie,\"['egg', 'ham']\",a\nSoup,leek,b\n,,c\n"
    (tmp_path / "dishes.csv").write_text(rows)
    (tmp_path / "tags.csv").write_text("image,tags\na,sweet\n")
    return tmp_path


def run(*arguments):
    app = typer.Typer()
    app.command()(inspect.inspect)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_the_summary_counts_what_is_usable(data):
    summary = json.loads(run(data, "--json").stdout)
    assert (summary["dishes"], summary["photos"], summary["unchecked_photos"]) == (2, 1, 0)
    assert summary["columns"] == {"title": "title", "ingredients": "ingredients", "photos": "image"}
    html, empty = summary["rejected"]
    assert (html["id"], empty["id"]) == ("b", "c")
    assert html["reason"].endswith("the dish is kept without it")
    assert empty["reason"] == "photo c.jpg: the file is empty; the dish is left out"


def test_a_record_a_dish(data):
    lines = run(data, "--json", "--dishes", "--labels", data / "tags.csv").stdout.splitlines()
    pie, soup = map(json.loads, lines)
    assert (pie["id"], pie["title"], pie["ingredients"]) == ("a", "[red]Pie", ["egg", "ham"])
    assert (pie["photos"], pie["labels"]) == ([str(data / "a.png")], {"tags": ["sweet"]})
    assert (soup["photos"], soup["labels"]) == ([], {})


def test_people_get_text(data):
    assert "the file is empty" in run(data).stdout
    assert "a  [red]Pie" in run(data, "--dishes").stdout


def test_says_when_photos_went_unchecked(data, monkeypatch):
    monkeypatch.setattr(inspect, "_PHOTO_SECONDS", 0)
    result = run(data, "--json")
    assert json.loads(result.stdout)["unchecked_photos"] == 3
    assert "3 photos were not checked" in result.stderr
    assert json.loads(run(data, "--json", "--all-photos").stdout)["unchecked_photos"] == 0


def test_loads_no_framework(data):
    script = (
        "import sys; from deepfoodie_cli.inspect import inspect; inspect(sys.argv[1]);"
        "sys.exit(sorted({'tensorflow', 'keras', 'apache_beam', 'tfx'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script, data], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
