import csv
import json
from html.parser import HTMLParser

import numpy as np
import pytest

from deepfoodie.clustering.outcome import Placement
from deepfoodie.clustering.space import Space
from deepfoodie.evaluation.findings import write_findings
from deepfoodie.examples import Example
from deepfoodie.report import exhibits

MARKUP = """ "'><marquee onstart=x>{{ 7*7 }}<!--/changes-->"""


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.attributes, self.words = [], [], []
        self.feed(file.read_text())
        self.text = " ".join("".join(self.words).split())
        self.ids = {value for name, value in self.attributes if name == "id"}

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.words.append(data)


@pytest.fixture
def report(tmp_path):
    def write(findings):
        write_findings(findings, str(tmp_path))
        return Page(tmp_path / "report.html")

    return write


def test_a_whole_run_leaves_a_report_that_needs_nothing_else(trained_run):
    page = Page(trained_run / "report.html")
    metrics = json.loads((trained_run / "metrics.json").read_text())
    score = metrics["methods"][0]["metrics"]["micro_f1"]["value"]
    assert f"Its micro F1 is {score:.3f}" in page.text
    assert "refitted on all labelled dishes" in page.text
    assert "by cross-validation" in page.text
    assert "There was no race" in page.text
    assert {"svg", "img"} <= set(page.tags)
    assert "script" not in page.tags
    addresses = [value for name, value in page.attributes if name.endswith(("src", "href"))]
    assert all(own.startswith("data:") or own[1:] in page.ids for own in addresses)
    assert {f"cluster-{own['cluster']}" for own in metrics["clustering"]["clusters"]} <= page.ids


def test_ingredients_with_allergens_a_race_and_drawn_data(make_findings, report, tmp_path):
    findings = make_findings(heats=(10, 20))
    findings.config = findings.config.model_copy(update={"drawn": True})
    page = report(findings)
    assert "This is drawn data" in page.text
    assert "resnet18, which won a race against vgg16" in page.text
    assert "vgg16dropped20dishes" in page.text
    assert "94% of the ingredients that the model names are right" in page.text
    assert "How far the gates leaned" in page.text
    groups = {own["group"]: own for own in findings.metrics["allergens"]["from_photo"]["groups"]}
    # dish-24 has butter and flour, and is taken for shrimp and tomato.
    assert (groups["dairy"]["found"], groups["dairy"]["dishes"]) == (7, 8)
    assert groups["crustacean"]["precision"]["value"] == pytest.approx(8 / 9, abs=1e-4)
    assert groups["peanut"]["recall"] is None
    assert [own["id"] for own in findings.metrics["mislabelled"]] == ["dish-24"]
    assert "Top with peanuts" in page.text
    rows = list(csv.DictReader((tmp_path / "dishes.csv").read_text().splitlines()))
    review = [row["allergens_to_review"] for row in rows]
    assert review == ["peanut (peanut): Top with peanuts", *[""] * 39]


def test_one_label_from_text_on_repeated_splits(make_findings, report):
    passed_over = {"sift-forest": "it reads photo"}
    findings = make_findings(
        "cuisine", "single", ("ingredients",), repeats=2, given=["test"], passed_over=passed_over
    )
    page = report(findings)
    assert "the right one of 4 classes for 93.8% of 16 test dishes" in page.text
    assert "Over 2 repeated splits" in page.text
    assert "1 method passed over" in page.text
    assert "Commonest confusions" in page.text
    assert "reads no photos" in page.text
    assert "refitted" not in page.text
    assert "drawn data" not in page.text
    assert "img" not in page.tags
    assert "race" not in page.ids


def test_groups_are_counted_as_groups(make_findings, report):
    page = report(make_findings("attributes", reads=("photo",), grouped=True))
    assert "On 8 test groups" in page.text
    assert "Its mean F1 is 0.875" in page.text
    assert "at most 2 wrong" in page.text


def test_users_text_stays_text_in_tables_and_charts(make_findings, report):
    findings = make_findings(f"tags{MARKUP}", mark=MARKUP, heats=(10, 20))
    findings.metrics["domains"] = [{"data": MARKUP, "similarity": 0.7, "closest_classes": [MARKUP]}]
    findings.metrics["leaks"] = findings.metrics["notes"] = [MARKUP]
    page = report(findings)
    assert "marquee" not in page.tags
    assert "onstart" not in dict(page.attributes)
    assert f"Dish 0{MARKUP}" in page.text
    assert f"Possible leak.{MARKUP}" in page.text
    assert "domains" in page.ids


def test_what_is_shown_does_not_grow_with_the_data(monkeypatch):
    monkeypatch.setattr(exhibits, "MAP_DISHES", 30)
    vectors = np.random.default_rng(0).normal(size=(5000, 4))
    space = Space([], vectors[:200], np.zeros(200), [])
    placement = Placement(space, vectors, np.arange(5000) % 200, {})
    dishes = [Example(str(row), family=str(row)) for row in range(5000)]
    assert sum(map(len, exhibits.typical_dishes(placement, dishes))) == exhibits.CLUSTER_DISHES
    assert exhibits.map_places(placement, 0)[0].shape == (30, 2)
    assert exhibits.map_places(Placement(space, np.ones((50, 4)), np.zeros(50), {}), 0) is None
