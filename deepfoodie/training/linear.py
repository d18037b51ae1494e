"""Heads that come down to one matrix."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from deepfoodie.archive import storable
from deepfoodie.training.kernels import EXACT_ROWS, inner_products, solve_ridge
from deepfoodie.training.probes import fit_probe
from deepfoodie.training.problem import Inputs, Problem

NEVER = -3.0
"""The score of a class that the fitted rows lack."""


@storable("linear-head")
@dataclass
class LinearHead:
    weights: Any
    bias: np.ndarray

    def scores(self, inputs: Inputs) -> np.ndarray:
        return inner_products(inputs.joined(), self.weights.T) + self.bias


def ridge(problem: Problem) -> LinearHead:
    blocks = problem.inputs.blocks
    if not any(map(sparse.issparse, blocks)):
        probe = fit_probe(problem.inputs.joined(), problem.truth)
        return LinearHead(probe.weights, probe.bias)
    # Sparse inputs are too wide for the probe's eigendecomposition, so the penalty is a rule.
    prior = problem.truth.mean(0, dtype=np.float32)
    penalty = (1.0 if problem.single else 2.0) * len(blocks)
    if len(problem.truth) <= EXACT_ROWS:
        gram = sum(inner_products(block, block) for block in blocks)
        duals = np.ascontiguousarray(solve_ridge(gram, problem.truth - prior, penalty))
        return LinearHead(np.vstack([block.T @ duals for block in blocks]), prior)
    from sklearn.linear_model import Ridge

    fitted = Ridge(penalty, solver="sparse_cg", tol=1e-2).fit(
        problem.inputs.joined(), problem.truth.astype(np.float32)
    )
    return LinearHead(fitted.coef_.T.astype(np.float32), fitted.intercept_.astype(np.float32))


def label_names(problem: Problem) -> LinearHead:
    return LinearHead(problem.label_vectors.T.copy(), np.zeros(problem.truth.shape[1], np.float32))


def naive_bayes(problem: Problem) -> LinearHead:
    from sklearn.naive_bayes import MultinomialNB

    fitted = MultinomialNB().fit(problem.inputs.joined(), problem.truth.argmax(1))
    return _for_every_label(
        problem, fitted.classes_, fitted.feature_log_prob_, fitted.class_log_prior_
    )


def logistic(problem: Problem) -> LinearHead:
    from sklearn.linear_model import LogisticRegression

    return _from_estimator(problem, LogisticRegression(max_iter=200, tol=1e-3))


def linear_svm(problem: Problem) -> LinearHead:
    from sklearn.svm import LinearSVC

    features = problem.inputs.joined()
    # Raw counts make longer rows than TF-IDF does, and need a stronger penalty.
    length = float(np.mean(np.square(features.data if sparse.issparse(features) else features)))
    length *= (features.nnz if sparse.issparse(features) else features.size) / features.shape[0]
    strength = 0.5 / max(length, 1.0) ** 0.5
    return _from_estimator(problem, LinearSVC(C=strength, tol=1e-2, random_state=problem.seed))


def _from_estimator(problem: Problem, estimator: Any) -> LinearHead:
    from sklearn.exceptions import ConvergenceWarning

    features, truth = problem.inputs.joined(), problem.truth
    varied = np.flatnonzero(truth.any(0) & ~truth.all(0))
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        if problem.single and len(varied) > 2:
            fitted = estimator.fit(features, truth.argmax(1))
            return _for_every_label(problem, fitted.classes_, fitted.coef_, fitted.intercept_)
        head = _for_every_label(problem, [], np.zeros((0, features.shape[1])), np.zeros(0))
        head.bias[truth.all(0)] = -NEVER
        for label in varied:
            fitted = estimator.fit(features, truth[:, label])
            head.weights[:, label], head.bias[label] = fitted.coef_[0], fitted.intercept_[0]
        return head


def _for_every_label(
    problem: Problem, seen: Any, weights: np.ndarray, bias: np.ndarray
) -> LinearHead:
    count = problem.truth.shape[1]
    head = LinearHead(
        np.zeros((weights.shape[1], count), np.float32), np.full(count, NEVER, np.float32)
    )
    if len(seen):
        head.weights[:] = weights.min(0)[:, None] if problem.single else 0
        head.weights[:, seen], head.bias[seen] = weights.T, bias
    return head
