"""The backbone race: probes on growing samples, with clear losers dropped early."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from deepfoodie.config import Config
from deepfoodie.encoders.backbones import find_backbone
from deepfoodie.encoders.library import load_encoder
from deepfoodie.examples import Batch
from deepfoodie.training.data import TrainingData, first_of_each_family
from deepfoodie.training.features import photo_vectors
from deepfoodie.training.options import SelectionOptions
from deepfoodie.training.probes import fit_probe
from deepfoodie.training.readers import FrozenReader

CLEAR_LOSS = 2.5
"""In standard errors of the paired difference."""
PHOTOS_A_DISH, PHOTOS_A_GROUP = 2, 12


@dataclass(frozen=True)
class Heat:
    """One backbone in one round."""

    backbone: str
    dishes: int
    score: float
    """The share of the label-frequency baseline's squared error that a left-out probe removes."""
    error: float
    """The standard error of its gap to the round's leader."""
    dropped: bool


def probe_gains(features: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For each dish, how much a probe that did not see it improves on label frequencies."""
    count = len(truth)
    baseline = np.square((truth - truth.mean(0)) * count / (count - 1)).sum(1)
    errors = np.square(truth - fit_probe(features, truth, judged=count).left_out).sum(1)
    return (baseline - errors) / max(baseline.mean(), 1e-9)


def race(
    candidates: Sequence[str],
    features_of: Callable[[str, int], np.ndarray],
    truth: np.ndarray,
    options: SelectionOptions,
) -> tuple[str, list[Heat]]:
    """`features_of(backbone, n)` gives the first n dishes' features."""
    running, heats = sorted(candidates, key=lambda name: find_backbone(name).gflops), []
    limit = min(len(truth), max(options.last_round, options.first_round))
    count = min(options.first_round, limit)
    while len(running) > 1:
        gains = {name: probe_gains(features_of(name, count), truth[:count]) for name in running}
        leader = max(running, key=lambda name: gains[name].mean())
        gaps = {name: gains[leader] - gains[name] for name in running}
        errors = {name: float(gap.std() / np.sqrt(count)) for name, gap in gaps.items()}
        if count < limit:
            running = [name for name in running if gaps[name].mean() <= CLEAR_LOSS * errors[name]]
        else:
            # Of those that cannot be told from the leader, the cheapest.
            running = [name for name in running if gaps[name].mean() <= errors[name] / 2][:1]
        heats += [
            Heat(n, count, float(gains[n].mean()), errors[n], n not in running) for n in gains
        ]
        count = min(2 * count, limit)
    return running[0], heats


def select_backbone(data: TrainingData, config: Config) -> tuple[list[str], list[Heat]]:
    """The finalists: the winner, then the best other backbone of the last round."""
    if "photo" not in data.target.modalities:
        return [], []
    with_photos = [row for row in data.split.train if data.examples[row].photos]
    rows = first_of_each_family(data.examples, with_photos)
    if len(rows) < 3:
        return [config.candidates[0]], []
    most = PHOTOS_A_GROUP if data.target.grouped else PHOTOS_A_DISH
    sample = [replace(data.examples[row], photos=data.examples[row].photos[:most]) for row in rows]

    def features_of(backbone: str, count: int) -> np.ndarray:
        keys = {key for example in sample[:count] for key in example.photos}
        task = f"Racing {backbone} on {count:,} dishes"
        encoder = load_encoder(backbone, config.encoding.exact)
        vectors = photo_vectors(encoder, keys, data, config.cache, task)
        batch = Batch(sample[:count], {backbone: vectors})
        return FrozenReader.fit(batch, "photo", backbone, "mean", config.seed).read(batch)

    winner, heats = race(config.candidates, features_of, data.truth[rows], config.selection)
    ranked = sorted(heats, key=lambda heat: (-heat.dishes, -heat.score))
    return list(dict.fromkeys([winner, *(heat.backbone for heat in ranked)]))[:2], heats
