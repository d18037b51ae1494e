"""From one head's scores, or several heads', to probabilities. Fitted on held-out dishes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_softmax, logit, softmax

from deepfoodie.archive import storable

MAX_CELLS, NEARLY_AS_GOOD = 1_000_000, 0.005


@storable("softmax-calibration")
@dataclass
class SoftmaxCalibration:
    """A weighted sum of the heads' scores. For one head that is temperature scaling."""

    weights: np.ndarray

    @classmethod
    def fit(cls, scores: Sequence[np.ndarray], truth: np.ndarray) -> "SoftmaxCalibration":
        from scipy.optimize import minimize

        stack = np.stack(scores).astype(np.float64)
        stack -= stack.mean(2, keepdims=True)
        scales = np.maximum(stack.std((1, 2)), 1e-9)
        stack /= scales[:, None, None]
        # As in Platt's method, n right answers in a row do not make a model certain.
        doubt = 1 / (len(truth) + 2)
        wanted = truth * (1 - doubt) + doubt / truth.shape[1] * truth.any(1, keepdims=True)

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logs = log_softmax(np.tensordot(weights, stack, 1), axis=1)
            errors = np.exp(logs) * wanted.sum(1, keepdims=True) - wanted
            # The penalty shares the weight among like heads, which is steadier than picking one.
            value = -(wanted * logs).sum() + 0.5 * np.square(weights).sum()
            return value, np.tensordot(stack, errors, 2) + weights

        start, bounds = np.full(len(stack), 1 / len(stack)), [(0, None)] * len(stack)
        weights = minimize(loss, start, jac=True, bounds=bounds).x
        # A lone head keeps its order of the labels, however little it knows.
        return cls(np.maximum(weights, 1e-3 * (weights.max() < 1e-3)) / scales)

    def probabilities(self, scores: Sequence[np.ndarray]) -> np.ndarray:
        return softmax(np.tensordot(self.weights, np.stack(scores), 1), axis=1).astype(np.float32)


@storable("sigmoid-calibration")
@dataclass
class SigmoidCalibration:
    """One logistic regression over all labels, on the scores and on how common a label is.

    A rare label has too few held-out dishes for a curve of its own.
    """

    base: np.ndarray
    """Each label's log odds in training."""
    means: np.ndarray
    spreads: np.ndarray
    weights: np.ndarray

    @classmethod
    def fit(
        cls, scores: Sequence[np.ndarray], truth: np.ndarray, prior: np.ndarray
    ) -> "SigmoidCalibration":
        from sklearn.linear_model import LogisticRegression

        means, spreads = (np.array([of(s, axis=0) for s in scores]) for of in (np.mean, np.std))
        fitted = cls(logit(prior).astype(np.float32), means, np.maximum(spreads, 1e-6), np.zeros(0))
        rows = slice(MAX_CELLS // truth.shape[1])
        truth = truth[rows].ravel()
        # Most cells are easy negatives, of which a weighted sample does as well.
        every = int(np.clip((~truth).sum() // max(10 * truth.sum(), 20_000), 1, 20))
        kept = np.flatnonzero(
            truth | (np.random.default_rng(0).integers(every, size=len(truth)) == 0)
        )
        terms = np.column_stack(
            [term.ravel()[kept] for term in fitted._terms([s[rows] for s in scores])]
        )
        # One empty cell of each kind keeps the fit defined when all answers agree.
        terms, answers = np.vstack([terms, np.zeros((2, terms.shape[1]))]), np.r_[truth[kept], 0, 1]
        regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
        fitted.weights = regression.fit(terms, answers, np.where(answers, 1, every)).coef_[0]
        return fitted

    def probabilities(self, scores: Sequence[np.ndarray]) -> np.ndarray:
        terms = zip(self.weights.astype(np.float32), self._terms(scores), strict=True)
        return expit(sum(weight * term for weight, term in terms)).astype(np.float32)

    def _terms(self, scores: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
        rarity = (self.base - self.base.mean()) / 2
        for constant in (np.ones_like(self.base), self.base, rarity**2):
            yield np.broadcast_to(constant, scores[0].shape)
        for own, mean, spread in zip(scores, self.means, self.spreads, strict=True):
            standard = np.clip((own - mean) / spread, -12, 12)
            usual = np.clip(spread / spread.mean(), 0, 10)
            yield from (
                standard,
                standard * rarity,
                standard * np.sqrt(usual),
                np.arcsinh(standard),
            )


Calibration = SoftmaxCalibration | SigmoidCalibration


def calibrate(
    scores: Sequence[np.ndarray], truth: np.ndarray, prior: np.ndarray, single: bool
) -> Calibration:
    return (
        SoftmaxCalibration.fit(scores, truth)
        if single
        else SigmoidCalibration.fit(scores, truth, prior)
    )


def label_frequencies(truth: np.ndarray) -> np.ndarray:
    return ((truth.sum(0) + 0.5) / (len(truth) + 1)).astype(np.float32)


def best_threshold(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """The middle one of the cuts with nearly the best micro F1. The very best is mostly luck."""
    order = np.argsort(-probabilities, axis=None, kind="stable")[: 20 * truth.sum() + 1]
    ranked = np.r_[probabilities.ravel()[order], 0]
    f1 = np.cumsum(truth.ravel()[order]) / (np.arange(1, len(order) + 1) + truth.sum())
    f1 = np.where(ranked[:-1] > ranked[1:], 2 * f1, -1)
    nearly = np.flatnonzero(f1 >= f1.max() - NEARLY_AS_GOOD)
    last = nearly[len(nearly) // 2]
    return float(ranked[last] + ranked[last + 1]) / 2


def chosen(probabilities: np.ndarray, threshold: float | None) -> np.ndarray:
    """The labels at or over the threshold; without one, the likeliest."""
    if threshold is None:
        return probabilities.argmax(1)[:, None] == np.arange(probabilities.shape[1])
    return probabilities >= threshold


def losses(probabilities: np.ndarray, truth: np.ndarray, single: bool) -> np.ndarray:
    """Each dish's cross-entropy; with several labels, the mean over the labels."""
    if single:
        return -np.log(np.maximum((probabilities * truth).sum(1), 1e-6))
    return -np.log(np.maximum(np.where(truth, probabilities, 1 - probabilities), 1e-6)).mean(1)
