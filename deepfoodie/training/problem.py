"""What a head is fitted to, and what it must do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from deepfoodie.training.methods import Recipe
from deepfoodie.training.readers import Block, Reader


@dataclass(frozen=True)
class Inputs:
    blocks: Sequence[Block]
    present: np.ndarray
    """Which example has which block."""

    def __len__(self) -> int:
        return len(self.present)

    def take(self, rows: np.ndarray | slice) -> "Inputs":
        return Inputs([block[rows] for block in self.blocks], self.present[rows])

    def joined(self) -> Any:
        """Fusion by concatenation."""
        if any(map(sparse.issparse, self.blocks)):
            return sparse.hstack([sparse.csr_matrix(block) for block in self.blocks], "csr")
        return np.hstack(self.blocks)


@dataclass(frozen=True)
class Problem:
    inputs: Inputs
    truth: np.ndarray
    single: bool
    """One label a dish."""
    held: "Problem | None" = None
    """What a network stops early on."""
    readers: Sequence[Reader] = ()
    recipe: Recipe = field(default_factory=Recipe)
    seed: int = 0
    label_vectors: Any = None
    """The labels' names in the space of the inputs, a row each."""
    titles: np.ndarray | None = None
    """Each row's title through the backbone's text tower, or zeros."""


class Head(Protocol):
    def scores(self, inputs: Inputs) -> np.ndarray:
        """A column a label, on any scale. Calibration makes probabilities of them."""
