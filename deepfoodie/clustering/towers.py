"""Fits the space's towers. One modality anchors the space, and the others learn to match it.

A vector has two parts. The first says what kind of dish it is, and is trained contrastively. The
second says which dish it is: it holds what the other modalities can tell of the anchor's features.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD

from deepfoodie import progress
from deepfoodie.clustering.contrastive import BATCH, train_projection
from deepfoodie.clustering.options import ClusteringOptions
from deepfoodie.clustering.space import KIND_WIDTH, WIDTH, Tower
from deepfoodie.examples import Batch
from deepfoodie.preparation.options import Modality
from deepfoodie.training.data import TrainingData
from deepfoodie.training.kernels import EXACT_ROWS, inner_products, solve_ridge
from deepfoodie.training.probes import fit_probe
from deepfoodie.training.readers import Reader

MAX_DISHES, TOPICS, ENOUGH_PAIRS = 20_000, 384, 200
KIND_SHARE = 0.5
"""Of a vector's squared length. More gives closer neighbours, and finds a photo's recipe less."""
PENALTY, WHITENING_FLOOR = 4.0, 1.0


def fit_towers(
    readers: Sequence[Sequence[Reader]], data: TrainingData, options: ClusteringOptions, seed: int
) -> tuple[list[Tower], dict[str, list[float]]]:
    """`readers` has a list a modality, the anchor's first. Returns the loss curves too."""
    anchor, *others = readers
    train, held = (
        [row for row in rows.tolist() if data.examples[row].has(anchor[0].modality)][:most]
        for rows, most in ((data.split.train, MAX_DISHES), (data.split.validation, 4 * BATCH))
    )
    rows = train + held
    batch = data.batch.take(rows)
    blocks = [reader.read(batch) for reader in anchor]
    topics = [_topics(block[: len(train)], seed) for block in blocks]
    features = _dense(blocks, topics)
    centre = features[: len(train)].mean(0)
    features -= centre

    # The second view is an augmented one, where one was encoded.
    views = dict(zip(data.owners.tolist(), range(len(data.examples), len(data.truth)), strict=True))
    viewed = data.batch.take(views.get(row, row) for row in rows)
    second = _dense([r.read(viewed) for r in anchor], topics) - centre if views else features
    kind, curves = train_projection(
        [features, second], data.truth[rows], len(train), KIND_WIDTH, options, seed
    )

    progress.begin("Matching the modalities", len(others))
    told = [_telling(own, *_pairs(own[0].modality, data, rows, features)) for own in others]
    which = _shared_directions(features, [moments for _, moments in told])
    projection = np.hstack(
        [
            part * np.sqrt(share / (np.square(features @ part).sum(1).mean() + 1e-9))
            for part, share in ((kind, KIND_SHARE), (which, 1 - KIND_SHARE))
        ]
    ).astype(np.float32)
    parts = np.split(projection, np.cumsum([own.shape[1] for own in topics])[:-1])
    weights = [own @ part for own, part in zip(topics, parts, strict=True)]
    towers = [Tower(anchor[0].modality, anchor, weights, -centre @ projection)]
    for tower, _ in told:
        weights = [own @ projection for own in tower.weights]
        towers.append(Tower(tower.modality, tower.readers, weights, tower.bias @ projection))
    return towers, curves


def _topics(block: Any, seed: int) -> np.ndarray:
    """A sparse block's main directions, so that the projection trains on a small dense one."""
    if not sparse.issparse(block) or block.shape[1] <= TOPICS:
        return np.eye(block.shape[1], dtype=np.float32)
    return TruncatedSVD(TOPICS, n_iter=1, random_state=seed).fit(block).components_.T


def _dense(blocks: Sequence[Any], topics: Sequence[np.ndarray]) -> np.ndarray:
    return np.hstack([block @ own for block, own in zip(blocks, topics, strict=True)])


def _pairs(
    modality: Modality, data: TrainingData, anchored: list[int], features: np.ndarray
) -> tuple[Batch, np.ndarray]:
    """Dishes with the modality, and their anchor's features.

    Where few have both, the others stand in, with the features that their labels suggest.
    """
    places = np.flatnonzero([data.examples[row].has(modality) for row in anchored])[:EXACT_ROWS]
    rows, wanted = [anchored[place] for place in places], features[places]
    if len(rows) < ENOUGH_PAIRS:
        unpaired = np.setdiff1d(data.split.train, anchored).tolist()
        more = [row for row in unpaired if data.examples[row].has(modality)]
        more = more[: EXACT_ROWS - len(rows)]
        probe = fit_probe(data.truth[anchored].astype(np.float32), features)
        rows, wanted = (
            rows + more,
            np.vstack([wanted, data.truth[more] @ probe.weights + probe.bias]),
        )
    return data.batch.take(rows), wanted


def _telling(readers: Sequence[Reader], batch: Batch, features: np.ndarray) -> tuple[Tower, Any]:
    """Ridge regression from a modality to the anchor's features, and how much of them it tells."""
    blocks, wanted = [reader.read(batch) for reader in readers], features - features.mean(0)
    gram: Any = sum(inner_products(block, block) for block in blocks)
    gram -= gram.mean(0)
    gram -= gram.mean(1)[:, None]
    duals = solve_ridge(gram, wanted, PENALTY)
    duals -= duals.mean(0)
    weights = [block.T @ duals for block in blocks]
    bias = features.mean(0) - _dense(blocks, weights).mean(0).reshape(len(blocks), -1).sum(0)
    progress.advance()
    return Tower(readers[0].modality, readers, weights, bias), (wanted - PENALTY * duals).T @ wanted


def _shared_directions(features: np.ndarray, moments: Sequence[np.ndarray]) -> np.ndarray:
    """As in canonical correlation. Whitening keeps the commonest from drowning the rest."""
    spread = features.T @ features
    spectrum, axes = np.linalg.eigh(spread)
    whiten = axes / np.sqrt(np.maximum(spectrum, 0) + WHITENING_FLOOR * spectrum.mean() + 1e-9)
    told = whiten.T @ (sum(moments) if moments else spread) @ whiten
    best = (whiten @ np.linalg.eigh(told)[1])[:, ::-1][:, : WIDTH - KIND_WIDTH]
    return np.pad(best, ((0, 0), (0, WIDTH - KIND_WIDTH - best.shape[1])))
