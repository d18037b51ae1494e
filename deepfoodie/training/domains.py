"""How like the user's data another labelled data set is (Cui et al., 2018)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

GAMMA = 1.0
"""For features that are scaled to a spread of one on the user's data."""


@dataclass(frozen=True)
class Domain:
    """A row a class: the mean of its photos' features, and how many photos it has."""

    means: np.ndarray
    sizes: np.ndarray

    @property
    def shares(self) -> np.ndarray:
        return self.sizes / self.sizes.sum()


def earth_movers_distance(source: Domain, target: Domain) -> float:
    """The least work that moves one domain's shares onto the other's."""
    costs = cdist(source.means, target.means)
    rows, columns = costs.shape
    leaving = sparse.kron(sparse.eye(rows), np.ones((1, columns)))
    arriving = sparse.kron(np.ones((1, rows)), sparse.eye(columns))
    totals = np.concatenate([source.shares, target.shares])
    return linprog(costs.ravel(), A_eq=sparse.vstack([leaving, arriving]), b_eq=totals).fun


def similarity(source: Domain, target: Domain) -> float:
    return float(np.exp(-GAMMA * earth_movers_distance(source, target)))


def class_similarities(source: Domain, target: Domain) -> np.ndarray:
    """Of each class as a domain of its own, which has only one way to move onto the target."""
    return np.exp(-GAMMA * cdist(source.means, target.means) @ target.shares)
