"""The space that clustering and search use: a projection for each modality, and the centres."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from deepfoodie.archive import storable
from deepfoodie.examples import Batch
from deepfoodie.preparation.options import Modality
from deepfoodie.training.model import frozen_encoders
from deepfoodie.training.pooling import unit
from deepfoodie.training.readers import Reader

WIDTH, KIND_WIDTH = 256, 64
"""A vector's length, and that of its first part, which says what kind of dish it is."""


@storable("tower")
@dataclass
class Tower:
    modality: Modality
    readers: Sequence[Reader]
    weights: Sequence[np.ndarray]
    """A matrix a reader."""
    bias: np.ndarray

    def embed(self, batch: Batch) -> np.ndarray:
        parts = (
            reader.read(batch) @ own for reader, own in zip(self.readers, self.weights, strict=True)
        )
        present = np.array([example.has(self.modality) for example in batch.examples])
        return unit(sum(parts) + self.bias) * present[:, None]


@storable("space")
@dataclass
class Space:
    towers: Sequence[Tower]
    centres: np.ndarray
    offsets: np.ndarray
    """A vector's cluster is the one with the largest product with its centre, plus its offset."""
    names: Sequence[str]
    """Of the clusters."""

    @property
    def modalities(self) -> tuple[Modality, ...]:
        return tuple(tower.modality for tower in self.towers)

    @property
    def encoders(self) -> list[tuple[Modality, str]]:
        return frozen_encoders(reader for tower in self.towers for reader in tower.readers)

    def embed(self, batch: Batch) -> np.ndarray:
        """Unit vectors from all that each example has; zeros for one that has nothing."""
        total = np.zeros((len(batch.examples), WIDTH), np.float32)
        for tower in self.towers:
            if any(example.has(tower.modality) for example in batch.examples):
                total += tower.embed(batch)
        return unit(total)

    def assign(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors @ self.centres.T + self.offsets).argmax(1)
