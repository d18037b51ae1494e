import csv
import json

import pytest
from typer.testing import CliRunner

import deepfoodie
from deepfoodie.errors import UserError
from deepfoodie_cli.app import app


def similar(*arguments):
    return CliRunner().invoke(app, ["similar", *map(str, arguments)], catch_exceptions=False)


def test_json_has_the_librarys_answer(trained_run, sample_data):
    photo = sample_data / "photos" / "plate-0003.jpg"
    result = similar(trained_run, photo, "--without", "egg", "--without", "soy", "-k", 4, "--json")
    matches = deepfoodie.load(trained_run).similar(photo, without="egg,soy", k=4)
    assert list(map(json.loads, result.stdout.splitlines())) == list(map(vars, matches))


def test_the_table_says_when_few_dishes_qualify(trained_run):
    result = similar(trained_run, "--id", "plate-0001", "--with", "chocolate", "-k", 500)
    assert "chocolate" in result.stdout
    assert "plate-0001" not in result.stdout
    assert "dishes qualify" in result.stderr


def test_all_writes_every_dishs_neighbours(trained_run, tmp_path):
    result = similar(trained_run, "--all", "-k", 2, "-o", tmp_path / "all.csv", "--json")
    records = list(map(json.loads, result.stdout.splitlines()))
    with (tmp_path / "all.csv").open() as file:
        pairs = [(row["query"], row["id"]) for row in csv.DictReader(file)]
    assert len(pairs) == 320
    assert pairs == [(one["id"], other["id"]) for one in records for other in one["similar"]]
    with pytest.raises(UserError, match="--all"):
        similar(trained_run, "--all", "--text", "soup")
