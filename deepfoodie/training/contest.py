"""Trains a plan's methods, blends them, and ranks them without looking at the test split."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, cmp_to_key

import numpy as np

from deepfoodie import progress
from deepfoodie.archive import is_storable
from deepfoodie.errors import UserError
from deepfoodie.preparation.options import Modality
from deepfoodie.training.calibration import (
    SoftmaxCalibration,
    best_threshold,
    calibrate,
    label_frequencies,
    losses,
)
from deepfoodie.training.fitting import Fitted, Workbench, fit
from deepfoodie.training.methods import Method
from deepfoodie.training.model import Model
from deepfoodie.training.planning import modality_sets


@dataclass(eq=False)
class Entrant:
    name: str
    reads: tuple[Modality, ...]
    fitted: Sequence[Fitted]
    model: Model
    held_losses: np.ndarray
    """A held-out dish each, with the validation split first."""
    test_probabilities: np.ndarray

    @property
    def backbones(self) -> list[str]:
        return sorted({name for modality, name in self.model.encoders if modality == "photo"})

    @cached_property
    def exportable(self) -> bool:
        return is_storable(self.model)


def hold_contest(methods: Sequence[Method], bench: Workbench) -> list[Entrant]:
    """Best first."""
    entrants = []
    for method in methods:
        progress.describe(f"Training {method.id}")
        entrants.append(_enter(method.name, method.id, method.reads, [fit(method, bench)], bench))
        progress.advance()
    progress.describe("Blending")
    singles = sorted((e for e in entrants if e.exportable), key=cmp_to_key(_compare))
    for reads in modality_sets(bench.data.target.modalities):
        fitted = _blendable([e for e in singles if set(e.reads) <= set(reads)])
        if len(fitted) > 1 and {modality for f in fitted for modality in f.method.reads} == set(
            reads
        ):
            entrants.append(_enter("blend", f"blend/{'+'.join(reads)}", reads, fitted, bench))
    return sorted(entrants, key=cmp_to_key(_compare))


def winners(entrants: Sequence[Entrant]) -> list[Entrant]:
    """The best exportable entrant for each set of modalities, best first."""
    best: dict[tuple[Modality, ...], Entrant] = {}
    for entrant in entrants:
        if entrant.exportable:
            best.setdefault(entrant.reads, entrant)
    if not best:
        raise UserError(
            "None of these methods can be exported. Leave methods.defaults on, or add ridge."
        )
    return list(best.values())


def _blendable(ranked: Sequence[Entrant]) -> list[Fitted]:
    """Those on the best one's backbone, since a second backbone doubles the cost of predicting."""
    backbones = next((entrant.backbones for entrant in ranked if entrant.backbones), [])
    fitted = [entrant.fitted[0] for entrant in ranked if entrant.backbones in ([], backbones)]
    most = max((len(one.held_rows) for one in fitted), default=0)
    return [one for one in fitted if len(one.held_rows) == most]


def _enter(
    name: str, unique_name: str, reads: tuple[Modality, ...], fitted: list[Fitted], bench: Workbench
) -> Entrant:
    data, single = bench.data, bench.data.target.kind == "single"
    truth, prior = data.truth[fitted[0].held_rows], label_frequencies(data.truth[bench.split.train])
    calibration = calibrate([one.held_scores for one in fitted], truth, prior, single)
    if isinstance(calibration, SoftmaxCalibration):
        used = calibration.weights > 0
        fitted = [one for one, is_used in zip(fitted, used, strict=True) if is_used]
        calibration.weights = calibration.weights[used]
    held = calibration.probabilities([one.held_scores for one in fitted])
    threshold = None if single else best_threshold(held, truth)
    model = Model(unique_name, [one.member for one in fitted], calibration, threshold)
    test = calibration.probabilities([one.test_scores for one in fitted])
    return Entrant(name, reads, fitted, model, losses(held, truth, single), test)


def _compare(first: Entrant, second: Entrant) -> int:
    """By loss on the dishes that both held out. One that held out fewer must win clearly."""
    shared = min(len(first.held_losses), len(second.held_losses))
    gaps = first.held_losses[:shared] - second.held_losses[:shared]
    handicap = (
        np.sign(len(second.held_losses) - len(first.held_losses)) * 2 * gaps.std() / np.sqrt(shared)
    )
    return int(np.sign(gaps.mean() + handicap))
