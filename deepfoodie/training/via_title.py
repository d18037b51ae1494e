"""A head that guesses a photo's title, as a vector of the backbone's text tower, and reads that.

Titles say more plainly than photos what is in a dish, so labels are learned better from them. And
a recipe without a photo teaches the head too.
"""

from dataclasses import dataclass, replace

import numpy as np

from deepfoodie.archive import storable
from deepfoodie.training.kernels import KernelHead, kernel, solve_ridge
from deepfoodie.training.pooling import unit
from deepfoodie.training.problem import Inputs, Problem

ALIKE, PENALTY = 0.6, 10.0
"""The towers share a space, so the guess starts from this much of the photo's own vector."""


@storable("via-title-head")
@dataclass
class ViaTitleHead:
    bridge: np.ndarray
    on_titles: KernelHead

    def scores(self, inputs: Inputs) -> np.ndarray:
        guesses = unit(inputs.blocks[0] @ self.bridge)
        return self.on_titles.scores(replace(inputs, blocks=[guesses]))


def via_title(problem: Problem) -> ViaTitleHead:
    assert problem.titles is not None
    photos, titled = problem.inputs.blocks[0], problem.titles.any(1)
    if titled.sum() < 2:  # as in a fold of a tiny set
        return ViaTitleHead(np.eye(photos.shape[1], dtype=np.float32), kernel(problem))
    titles = unit(problem.titles[titled])
    titles -= titles.mean(0)
    titles /= max(np.sqrt(titles.var(0).sum()), 1e-6)
    seen = photos[titled]  # zeros where there is no photo, which leave the bridge as it is
    bridge = solve_ridge(seen.T @ seen, seen.T @ (titles - ALIKE * seen), PENALTY)
    bridge[np.diag_indices_from(bridge)] += ALIKE
    told = Inputs([titles], np.ones((len(titles), 1), bool))
    return ViaTitleHead(bridge, kernel(replace(problem, inputs=told, truth=problem.truth[titled])))
