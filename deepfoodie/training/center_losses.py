"""Losses that draw each class's embeddings to a learned centre."""

from typing import Any

import keras
import numpy as np
from keras import ops

from deepfoodie.training.methods import Loss

WEIGHTS: dict[Loss, float] = {"center": 0.002, "contrastive-center": 1.0}
"""Beside the cross-entropy. The first is a sum over 256 dimensions, the second a ratio."""
SMALL_CONSTANT = 1.0
PACE = 30
"""Adam moves every weight about equally, and centres must keep up with the embeddings."""


def center_loss(kind: Loss, embeddings: Any, truth: Any, centres: Any) -> Any:
    """A value a row: the squared distance to its class's centre (Wen et al., 2016).

    The contrastive kind divides it by the sum of those to the other centres (Qi and Su, 2017).
    """
    distances = (
        ops.sum(ops.square(embeddings), axis=1, keepdims=True)
        - 2 * ops.matmul(embeddings, ops.transpose(centres))
        + ops.sum(ops.square(centres), axis=1)
    )
    own = ops.sum(distances * truth, axis=1)
    if kind == "center":
        return own
    return own / (ops.sum(distances * (1 - truth), axis=1) + SMALL_CONSTANT)


def class_means(vectors: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return (truth.T @ vectors / np.maximum(truth.sum(0), 1)[:, None]).astype(np.float32)


class Centres(keras.layers.Layer):
    def __init__(self, kind: Loss, start: np.ndarray, weight: float | None) -> None:
        super().__init__()
        self.kind, self.share = kind, weight or WEIGHTS[kind]
        self.slowed = self.add_weight(shape=start.shape, initializer="zeros")
        self.slowed.assign(start / PACE)

    def call(self, embeddings: Any, truth: Any) -> Any:
        return self.share * center_loss(self.kind, embeddings, truth, self.slowed * PACE)
