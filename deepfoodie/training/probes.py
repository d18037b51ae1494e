"""Ridge regression in closed form."""

from dataclasses import dataclass
from functools import cache

import numpy as np

PENALTIES = 10.0 ** np.arange(-2, 2.6, 0.25)
"""For rows of about unit length."""


@dataclass(frozen=True)
class Probe:
    weights: np.ndarray
    bias: np.ndarray
    left_out: np.ndarray
    """Scores for the first rows, each as if the probe had been fitted without it."""


def fit_probe(features: np.ndarray, truth: np.ndarray, judged: int = 4096) -> Probe:
    """The penalty is the one with the least leave-one-out error on the first `judged` rows.

    With centred X and XᵀX = V diag(s) Vᵀ, the weights for a penalty λ are
    V diag(1 / (s + λ)) Vᵀ XᵀY, so one eigendecomposition serves every penalty. A row's own pull on
    its score is h = 1/n + Σ (XV)² / (s + λ), and leaving it out divides its residual by 1 - h.
    """
    count, width = features.shape
    centre, prior = features.mean(0), truth.mean(0, dtype=np.float32)
    x, y = features - centre, truth - prior
    if count < width:  # XXᵀ is smaller and has the same eigenvalues
        spectrum, left = np.linalg.eigh((x @ x.T).astype(np.float64))
        spectrum = np.maximum(spectrum, 1e-6)
        basis = x.T @ (left / np.sqrt(spectrum)).astype(np.float32)
    else:
        spectrum, right = np.linalg.eigh((x.T @ x).astype(np.float64))
        basis = right.astype(np.float32)
    spectrum = np.maximum(spectrum, 0).astype(np.float32)
    turned, moments = x[:judged] @ basis, basis.T @ (x.T @ y)
    squares = turned**2

    def residuals(penalty: float) -> np.ndarray:
        shrink = 1 / (spectrum + np.float32(penalty))
        pull = np.minimum(1 / count + squares @ shrink, 1 - 1e-4)
        return (y[:judged] - (turned * shrink) @ moments) / (1 - pull[:, None])

    @cache
    def error(place: int) -> float:
        return float(np.square(residuals(PENALTIES[place])).mean())

    # The error has one valley, so a walk downhill tries only a few of the penalties.
    place, before = len(PENALTIES) // 2, None
    while place != before:
        before, place = place, min(range(len(PENALTIES))[max(place - 1, 0) : place + 2], key=error)
    penalty = PENALTIES[place]
    weights = basis @ (moments / (spectrum + np.float32(penalty))[:, None])
    return Probe(weights, prior - centre @ weights, truth[:judged] - residuals(penalty))
