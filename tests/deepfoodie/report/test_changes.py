import copy
import json
import shutil

import pytest

from deepfoodie.report.changes import report_with_changes
from pipelines.publishing import publish

EMPTY = "<p>top</p><!--changes--><!--/changes--><p>rest</p>"


@pytest.fixture
def metrics(make_findings):
    return json.loads(json.dumps(make_findings().metrics))


@pytest.fixture
def rerun(tmp_path):
    def publish_over(earlier, metrics):
        for name, own in (("out", earlier), ("result", metrics)):
            (tmp_path / name).mkdir(exist_ok=True)
            text = own if isinstance(own, str) else json.dumps(own)
            (tmp_path / name / "metrics.json").write_text(text)
        (tmp_path / "result/report.html").write_text(EMPTY)
        return report_with_changes(str(tmp_path / "result"), str(tmp_path / "out")).decode()

    return publish_over


def worse(metrics):
    earlier = copy.deepcopy(metrics)
    earlier["methods"][0]["metrics"]["micro_f1"]["value"] -= 0.25
    return earlier


def test_scores_on_the_same_dishes_are_subtracted(metrics, rerun):
    report = rerun(worse(metrics), metrics)
    assert "+0.250" in report
    assert "The vocabulary is the same" in report


def test_scores_on_other_dishes_are_not(metrics, make_findings, rerun):
    other = make_findings(mark="s").metrics["test_digest"]
    report = rerun(worse(metrics) | {"test_digest": other}, metrics)
    assert "not comparable" in report
    assert "+0.250" not in report


def test_a_new_vocabulary_is_listed_as_text(metrics, rerun):
    earlier = worse(metrics)
    earlier["target"]["labels"][0] = r"<b>\1"
    report = rerun(earlier, metrics)
    assert "gained 1 label: butter" in report
    assert r"lost 1 label: &lt;b&gt;\1" in report
    assert "+0.250" not in report


@pytest.mark.parametrize("earlier", ["{broken", "[]", "{}"])
def test_unreadable_earlier_metrics_lose_no_report(metrics, rerun, earlier):
    report = rerun(earlier, metrics)
    assert "could not be read" in report
    assert report.endswith("<p>rest</p>")


def test_publishing_adds_the_section_once_and_then_keeps_it(trained_run, tmp_path):
    [result] = trained_run.glob("pipeline/Push/result/*")
    addresses = str(result), str(trained_run / "dataset"), str(tmp_path)
    report = tmp_path / "report.html"
    for _ in range(2):
        publish(*addresses)
        assert "What changed" not in report.read_text()
    earlier = worse(json.loads((result / "metrics.json").read_text()))
    (tmp_path / "metrics.json").write_text(json.dumps(earlier))
    publish(*addresses)
    shutil.copy(report, tmp_path / "first.html")
    publish(*addresses)
    assert report.read_text().count("What changed") == 1
    assert report.read_text() == (tmp_path / "first.html").read_text()
