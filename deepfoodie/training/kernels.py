"""Ridge regression on a Gaussian kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse

from deepfoodie.archive import storable
from deepfoodie.training.problem import Inputs, Problem
from deepfoodie.training.readers import Block

EXACT_ROWS = 8000
"""Beyond this the kernel is built on a sample of the rows, which keeps the work linear."""
CHUNK = 2048
MANY_ROWS, COMMON = 256, 0.04


def inner_products(left: Any, right: Any) -> np.ndarray:
    if not (sparse.issparse(left) and sparse.issparse(right)):
        return np.asarray(left @ right.T)
    if left.shape[0] < MANY_ROWS:
        return (left @ right.T).toarray()
    # The few terms that many rows share are most of the work, and are far quicker as dense.
    common = right.getnnz(0) > COMMON * right.shape[0]
    products = (left[:, ~common] @ right[:, ~common].T).toarray()
    products += left[:, common].toarray() @ right[:, common].toarray().T
    return products


def solve_ridge(gram: Any, targets: np.ndarray, penalty: float) -> np.ndarray:
    gram[np.diag_indices_from(gram)] += penalty
    factor = linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
    return linalg.cho_solve(factor, targets.astype(gram.dtype), check_finite=False)


@storable("kernel-head")
@dataclass
class KernelHead:
    landmarks: Sequence[Block]
    sharpness: float
    weights: np.ndarray
    bias: np.ndarray

    def scores(self, inputs: Inputs) -> np.ndarray:
        chunks = (
            inputs.take(slice(start, start + CHUNK)) for start in range(0, len(inputs), CHUNK)
        )
        return (
            np.vstack([self.likeness(chunk.blocks) @ self.weights for chunk in chunks]) + self.bias
        )

    def likeness(self, blocks: Sequence[Block]) -> np.ndarray:
        """exp(-sharpness × squared distance / 2), with the distance averaged over the blocks."""
        total: Any = 0
        for block, landmarks in zip(blocks, self.landmarks, strict=True):
            products = inner_products(block, landmarks)
            products -= _half_squares(block)[:, None]
            products -= _half_squares(landmarks)
            total = products if isinstance(total, int) else np.add(total, products, out=total)
        total *= self.sharpness / len(blocks)
        return np.exp(total, out=total)


def _half_squares(block: Block) -> np.ndarray:
    squares = block.multiply(block) if sparse.issparse(block) else np.square(block)
    return np.asarray(squares.sum(1)).ravel() / 2


def kernel(problem: Problem) -> KernelHead:
    inputs, prior = problem.inputs, problem.truth.mean(0, dtype=np.float32)
    sharpness, penalty = (1.0, 0.2) if problem.single else (0.8, 1.0)
    rows = np.random.default_rng(problem.seed).permutation(len(inputs))[:EXACT_ROWS]
    sample = inputs.take(np.sort(rows))
    head = KernelHead(sample.blocks, sharpness, np.zeros(0), prior)
    among = head.likeness(sample.blocks)
    if len(sample) == len(inputs):
        head.weights = solve_ridge(among, problem.truth - prior, penalty)
        return head
    # Nyström: with K the rows against the landmarks, solve (KᵀK + penalty × among) w = Kᵀy.
    # Centring K keeps that well enough conditioned for single precision.
    offset = among.mean(0)
    normal, moments = penalty * among, np.zeros((len(sample), len(prior)), np.float32)
    for chunk in (slice(start, start + CHUNK) for start in range(0, len(inputs), CHUNK)):
        likeness = head.likeness(inputs.take(chunk).blocks) - offset
        normal += likeness.T @ likeness
        moments += likeness.T @ (problem.truth[chunk] - prior)
    head.weights = solve_ridge(normal, moments, 0.05)
    head.bias = prior - offset @ head.weights
    return head
