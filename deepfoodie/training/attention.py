"""A head that pools a bag itself: each label attends to the photos that speak most for it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from deepfoodie.archive import storable
from deepfoodie.training.probes import fit_probe
from deepfoodie.training.problem import Inputs, Problem

PHOTOS_A_BAG = 64
"""In training only. Prediction looks at every photo."""
PENALTY = 0.01


@storable("attention-head")
@dataclass
class AttentionHead:
    """A photo scores s = x·w for a label, and its bag Σ softmax(focus × s) × s + bias.

    A focus of 0 is the mean and a large one the maximum; each label learns its own.
    """

    weights: np.ndarray
    focus: np.ndarray
    bias: np.ndarray

    def scores(self, inputs: Inputs) -> np.ndarray:
        own = (bag @ self.weights for bag in inputs.blocks[0])
        return np.array([(softmax(self.focus * s, axis=0) * s).sum(0) for s in own]) + self.bias


def loss_and_gradient(
    flat: np.ndarray, photos: np.ndarray, sizes: np.ndarray, truth: np.ndarray, single: bool
) -> tuple[float, np.ndarray]:
    """`photos` are the bags end to end, so no bag is padded to the size of the largest."""
    parameters = flat.reshape(-1, truth.shape[1]).astype(photos.dtype)
    weights, focus, bias = parameters[:-2], parameters[-2], parameters[-1]
    starts = np.cumsum(sizes) - sizes

    def each_photo(of_bags: np.ndarray) -> np.ndarray:
        return np.repeat(of_bags, sizes, axis=0)

    own = photos @ weights
    shares = np.exp(focus * own - each_photo(np.maximum.reduceat(focus * own, starts)))
    shares /= each_photo(np.add.reduceat(shares, starts))
    pooled = np.add.reduceat(shares * own, starts)
    logits = (pooled + bias).astype(np.float64)
    normaliser = np.logaddexp.reduce(logits, axis=1) if single else np.logaddexp(0, logits)
    errors = ((softmax(logits, axis=1) if single else expit(logits)) - truth).astype(photos.dtype)
    loss = normaliser.sum() - logits[truth].sum() + PENALTY * np.square(weights).sum() / 2
    loss += np.square(focus - 1).sum() / 2

    pulls, gaps = each_photo(errors) * shares, own - each_photo(pooled)
    on_weights = photos.T @ (pulls * (1 + focus * gaps)) + PENALTY * weights
    gradient = np.vstack([on_weights, (pulls * gaps * own).sum(0) + focus - 1, errors.sum(0)])
    return float(loss), gradient.ravel().astype(np.float64)


def attention(problem: Problem) -> AttentionHead:
    from scipy.optimize import minimize

    chance = np.random.default_rng(problem.seed)
    bags = [chance.permutation(bag)[:PHOTOS_A_BAG] for bag in problem.inputs.blocks[0]]
    probe = fit_probe(np.array([bag.mean(0) for bag in bags]), problem.truth)
    labels = problem.truth.shape[1]
    start = np.vstack([4 * probe.weights, np.ones(labels), np.full(labels, -2)]).ravel()
    given = (np.concatenate(bags), np.array(list(map(len, bags))), problem.truth, problem.single)
    found = minimize(
        loss_and_gradient, start, given, "L-BFGS-B", jac=True, options={"maxiter": 150}
    )
    parameters = found.x.reshape(-1, labels).astype(np.float32)
    return AttentionHead(parameters[:-2], parameters[-2], parameters[-1])
