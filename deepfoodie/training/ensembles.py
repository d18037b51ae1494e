"""Forests and votes, a model a label. They are compared but never exported."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from deepfoodie.training.problem import Inputs, Problem

Scorer = Callable[[np.ndarray], np.ndarray]


@dataclass
class EachLabelHead:
    scorers: list[Scorer]

    def scores(self, inputs: Inputs) -> np.ndarray:
        features = inputs.joined()
        return np.column_stack([scorer(features) for scorer in self.scorers]).astype(np.float32)


def _each_label(
    problem: Problem, fit: Callable[[np.ndarray, np.ndarray, int], Scorer]
) -> EachLabelHead:
    features = problem.inputs.joined()

    def scorer(column: np.ndarray) -> Scorer:
        if min(column.sum(), (~column).sum()) < 3:
            return lambda rows: np.full(len(rows), column.mean())
        return fit(features, column, problem.seed)

    return EachLabelHead([scorer(column) for column in problem.truth.T])


def _forest(features: np.ndarray, column: np.ndarray, seed: int) -> Scorer:
    from sklearn.ensemble import RandomForestClassifier

    fitted = RandomForestClassifier(random_state=seed).fit(features, column)
    return lambda rows: fitted.predict_proba(rows)[:, 1]


def _vote(features: np.ndarray, column: np.ndarray, seed: int) -> Scorer:
    from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
    from sklearn.linear_model import SGDClassifier
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.tree import DecisionTreeClassifier

    voters: list[Any] = [
        DecisionTreeClassifier(random_state=seed),
        RandomForestClassifier(random_state=seed),
        KNeighborsClassifier(),
        GradientBoostingClassifier(max_features="sqrt", random_state=seed),
        SGDClassifier(random_state=seed),
    ]
    for voter in voters:
        voter.fit(features, column)
    # Five voters on a yes or a no cannot tie.
    return lambda rows: np.mean([voter.predict(rows) for voter in voters], axis=0)


def forest(problem: Problem) -> EachLabelHead:
    return _each_label(problem, _forest)


def vote(problem: Problem) -> EachLabelHead:
    return _each_label(problem, _vote)
