"""Scores as functions of weights on the dishes, so that one pass gives the bootstrap too."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from deepfoodie.training.calibration import chosen, losses

RESAMPLES, BINS = 400, 15
Samples = dict[str, np.ndarray]
"""By measure: its value on the dishes as they are, then on each resample."""


def resampling_weights(count: int, seed: int) -> np.ndarray:
    """A row of ones, then how often each resample draws each dish. Methods share it, as pairs."""
    draws = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    return np.vstack([np.ones(count), draws]).astype(np.float32)


def measure(
    probabilities: np.ndarray, truth: np.ndarray, threshold: float | None, weights: np.ndarray
) -> Samples:
    single, picked = threshold is None, chosen(probabilities, threshold)
    hits = picked & truth

    def total(table: np.ndarray) -> np.ndarray:
        return weights @ sparse.csr_matrix(table, dtype=np.float32)

    def mean(values: np.ndarray) -> np.ndarray:
        return weights @ values.astype(np.float64) / weights.sum(1)

    right, said, true = total(hits), total(picked), total(truth)
    found = {
        "macro_f1": _mean_where(2 * _ratio(right, said + true), true > 0),
        "loss": mean(losses(probabilities, truth, single)),
    }
    if single:
        # Ties count against the model, and a class that it never saw has no rank.
        own = np.where(truth.any(1), (probabilities * truth).sum(1), -1)
        rank = np.where(own < 0, np.inf, (probabilities >= own[:, None]).sum(1))
        tops = {f"top{k}": mean((rank <= k) | hits.any(1)) for k in (3, 5)}
        error = _calibration_error(
            probabilities.max(1, keepdims=True), hits.any(1, keepdims=True), weights
        )
        return {"accuracy": mean(hits.any(1)), **tops, **found, "calibration_error": error}
    shared, sizes = hits.sum(1), picked.sum(1) + truth.sum(1)
    return {
        "micro_f1": 2 * _ratio(right.sum(1), said.sum(1) + true.sum(1)),
        **found,
        "iou": mean(np.where(sizes, _ratio(shared, sizes - shared), 1)),
        "map": _mean_where(average_precisions(probabilities, truth, weights), true > 0),
        "mean_f1": mean(np.where(sizes, 2 * _ratio(shared, sizes), 1)),
        **{f"at_most_{wrong}_wrong": mean(sizes - 2 * shared <= wrong) for wrong in range(3)},
        "calibration_error": _calibration_error(probabilities, truth, weights),
    }


def average_precisions(
    probabilities: np.ndarray, truth: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """(resamples, labels). Each dish falls in the stretch above one true dish's score."""
    dishes = np.ascontiguousarray(weights.T)

    def summed(stretches: np.ndarray, counted: np.ndarray, count: int) -> np.ndarray:
        """The counted dishes' weights by stretch. Built as CSC, which needs no sorting."""
        starts = np.concatenate([[0], counted.cumsum()])
        cells = (np.ones(starts[-1], np.float32), stretches[counted], starts)
        return sparse.csc_matrix(cells, (count, len(dishes))) @ dishes

    def each() -> Iterator[np.ndarray]:
        for scores, is_true in zip(probabilities.T, truth.T, strict=True):
            cuts = np.unique(-scores[is_true])
            stretches = np.searchsorted(cuts, -scores)
            true = summed(stretches, is_true, len(cuts))
            everyone = summed(stretches, stretches < len(cuts), len(cuts))
            precision = _ratio(true.cumsum(0), everyone.cumsum(0))
            yield _ratio((true * precision).sum(0), true.sum(0))

    return np.column_stack(list(each()))


def _calibration_error(
    probabilities: np.ndarray, truth: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The mean gap between probability and frequency, over equal-width bins."""
    count, bins = len(truth), np.minimum(probabilities * BINS, BINS - 1).astype(int)
    cells = (np.arange(count)[:, None] * BINS + bins).ravel()
    gaps = np.bincount(cells, (probabilities - truth).ravel(), count * BINS).reshape(count, BINS)
    return np.abs(weights @ gaps).sum(1) / weights.sum(1) / truth.shape[1]


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.maximum(whole, 1e-12)


def _mean_where(values: np.ndarray, counted: np.ndarray) -> np.ndarray:
    return _ratio((values * counted).sum(1), counted.sum(1))


def interval(samples: np.ndarray) -> dict[str, float]:
    low, high = np.percentile(samples[1:], (2.5, 97.5))
    return {
        name: round(float(x), 5)
        for name, x in (("value", samples[0]), ("low", low), ("high", high))
    }


def difference(first: np.ndarray, second: np.ndarray) -> dict[str, float | bool]:
    """A paired bootstrap: the difference is real when its 95% interval leaves out zero."""
    gap = interval(first - second)
    return {**gap, "real": gap["low"] > 0 or gap["high"] < 0}
