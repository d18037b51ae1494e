"""Every method on the same test dishes, beside the label-frequency baseline."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from deepfoodie import progress
from deepfoodie.evaluation.metrics import (
    average_precisions,
    difference,
    interval,
    measure,
    resampling_weights,
)
from deepfoodie.preparation.targets import Target
from deepfoodie.training.calibration import chosen
from deepfoodie.training.data import TrainingData
from deepfoodie.training.outcome import Round


def main_measure(target: Target) -> str:
    return "accuracy" if target.kind == "single" else "mean_f1" if target.grouped else "micro_f1"


def winner_of(scored: Round) -> int:
    return next(place for place, method in enumerate(scored.methods) if method["chosen"])


def picks(scored: Round, place: int) -> np.ndarray:
    """The labels that one method gave each test example."""
    return chosen(scored.probabilities[place], scored.methods[place]["threshold"])


def score_methods(scored: Round, data: TrainingData, seed: int) -> dict[str, Any]:
    truth, main = data.truth[scored.rows], main_measure(data.target)
    weights = resampling_weights(len(truth), seed)
    baseline = measure(
        np.broadcast_to(scored.frequencies, truth.shape), truth, scored.baseline_threshold, weights
    )
    progress.begin("Scoring", len(scored.methods))
    samples = []
    for method, probabilities in zip(scored.methods, scored.probabilities, strict=True):
        samples.append(measure(probabilities, truth, method["threshold"], weights))
        progress.advance()
    best = winner_of(scored)
    methods = [
        {
            **method,
            "test_dishes": len(truth),
            "metrics": {name: interval(values) for name, values in own.items()},
            "versus_baseline": difference(own[main], baseline[main]),
            "versus_winner": difference(own[main], samples[best][main]),
        }
        for method, own in zip(scored.methods, samples, strict=True)
    ]
    return {
        "measure": main,
        "winner": methods[best]["id"],
        "test_dishes": len(truth),
        "baseline": {name: interval(values) for name, values in baseline.items()},
        "methods": methods,
    }


def score_labels(scored: Round, place: int, data: TrainingData) -> list[dict[str, Any]]:
    truth, probabilities = data.truth[scored.rows], scored.probabilities[place]
    picked = picks(scored, place)
    right, said, true = (picked & truth).sum(0), picked.sum(0), truth.sum(0)
    columns = {
        "precision": right / np.maximum(said, 1),
        "recall": right / np.maximum(true, 1),
        "f1": 2 * right / np.maximum(said + true, 1),
        "average_precision": average_precisions(probabilities, truth, np.ones((1, len(truth))))[0],
    }
    trained = data.truth[data.split.train].sum(0)
    return [
        {"label": label, "train_dishes": int(trained[n]), "test_dishes": int(true[n])}
        | {
            name: round(float(values[n]), 4) if true[n] else None
            for name, values in columns.items()
        }
        for n, label in enumerate(data.target.labels)
    ]


def confusions(scored: Round, place: int, data: TrainingData) -> list[dict[str, Any]]:
    if data.target.kind != "single":
        return []
    said = (data.target.labels[column] for column in scored.probabilities[place].argmax(1))
    pairs = Counter(
        ((data.examples[row].labels or ("",))[0], label)
        for row, label in zip(scored.rows, said, strict=True)
    )
    wrong = [(pair, count) for pair, count in pairs.most_common() if pair[0] != pair[1]]
    return [
        {"truth": truth, "predicted": label, "dishes": count}
        for (truth, label), count in wrong[:15]
    ]


def score_repeats(rounds: Sequence[Round], data: TrainingData) -> list[dict[str, Any]]:
    """Each method's main measure on every repeated split. `chosen/…` is each split's own winner."""
    values, main = defaultdict(list), main_measure(data.target)
    for scored in rounds:
        truth, once = data.truth[scored.rows], np.ones((1, len(scored.rows)))
        for method, probabilities in zip(scored.methods, scored.probabilities, strict=True):
            value = float(measure(probabilities, truth, method["threshold"], once)[main][0])
            values[method["id"]].append(value)
            if method["chosen"]:
                values[f"chosen/{'+'.join(method['modalities'])}"].append(value)
    return [
        {"id": name, "mean": float(np.mean(own)), "deviation": float(np.std(own)), "values": own}
        for name, own in sorted(values.items(), key=lambda item: -np.mean(item[1]))
    ]
