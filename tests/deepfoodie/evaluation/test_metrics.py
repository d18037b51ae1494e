from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from deepfoodie.evaluation.caveats import find_leaks, label_notes
from deepfoodie.evaluation.metrics import difference, interval, measure, resampling_weights
from deepfoodie.examples import Example
from deepfoodie.preparation.targets import Target
from deepfoodie.training.data import TrainingData

quick = settings(max_examples=15, derandomize=True, deadline=None)
chances = st.integers(0, 10**6).map(np.random.default_rng)


@quick
@given(chances)
def test_a_resample_of_several_labels_agrees_with_scikit_learn(chance):
    probabilities = chance.random((40, 5)).round(1)  # with ties
    truth, weights = chance.random((40, 5)) < 0.4, resampling_weights(40, 0)[:2]
    found = {
        name: values[1] for name, values in measure(probabilities, truth, 0.5, weights).items()
    }
    rows = np.repeat(np.arange(40), weights[1].astype(int))
    truth, scores = truth[rows], probabilities[rows]
    expected = {
        "map": reference.average_precision_score(truth, scores),
        "micro_f1": reference.f1_score(truth, scores >= 0.5, average="micro"),
        "macro_f1": reference.f1_score(truth, scores >= 0.5, average="macro"),
        "mean_f1": reference.f1_score(truth, scores >= 0.5, average="samples", zero_division=1),
        "iou": reference.jaccard_score(truth, scores >= 0.5, average="samples", zero_division=1),
        "at_most_0_wrong": reference.accuracy_score(truth, scores >= 0.5),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-5)


@quick
@given(chances)
def test_one_label_agrees_with_scikit_learn(chance):
    probabilities, classes = chance.dirichlet(np.ones(6), 60), chance.permutation(60) % 6
    found = measure(probabilities, np.eye(6, dtype=bool)[classes], None, np.ones((1, 60)))
    expected = {
        "accuracy": reference.accuracy_score(classes, probabilities.argmax(1)),
        "top3": reference.top_k_accuracy_score(classes, probabilities, k=3),
        "macro_f1": reference.f1_score(classes, probabilities.argmax(1), average="macro"),
        "loss": reference.log_loss(classes, probabilities),
    }
    assert {name: found[name][0] for name in expected} == pytest.approx(expected, abs=1e-5)


def test_a_class_that_training_never_saw_counts_as_wrong():
    truth = np.array([[True, False], [False, False]])
    found = measure(np.array([[0.9, 0.1], [0.9, 0.1]]), truth, None, np.ones((1, 2)))
    assert (found["accuracy"][0], found["top5"][0]) == (0.5, 0.5)


def test_pairing_finds_a_small_steady_gain_inside_overlapping_intervals():
    weights, right = resampling_weights(500, 0), np.arange(500) < 300
    worse, better, other = (weights @ x / 500 for x in (right, np.arange(500) < 312, right[::-1]))
    assert interval(worse)["high"] > interval(better)["low"]
    assert difference(better, worse)["real"]
    assert not difference(other, worse)["real"]


def test_leaks_and_small_classes_are_named():
    dishes = [
        Example(
            f"d{n}", "lentil soup", photos=(f"p{n}",), labels=("soup",), split=split, family=f"f{n}"
        )
        for n, split in enumerate(["train"] * 5 + ["validation", "test", "test"])
    ]
    dishes[-1] = replace(dishes[-1], photos=("p0",), labels=("stew",))
    data = TrainingData(Target("course", "single", ["photo", "title"], labels=["soup"]), dishes)
    copies, titles = find_leaks(data)
    assert "1 of the 2" in copies and "d7" in copies
    assert "title spells out a label of 50%" in titles
    assert "stew" in next(label_notes(data))
