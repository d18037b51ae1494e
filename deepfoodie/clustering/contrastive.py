"""Trains the projections: a dish's views and modalities draw together, and so do like dishes."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import layers, ops
from scipy import sparse
from sklearn.decomposition import TruncatedSVD

from deepfoodie import progress
from deepfoodie.clustering.options import ClusteringOptions
from deepfoodie.clustering.space import WIDTH, Tower
from deepfoodie.training.data import TrainingData
from deepfoodie.training.readers import Reader

BATCH, MAX_DISHES, TOPICS = 512, 20_000, 512
LIKE_SHARE = 0.5
"""Of a dish's positives, the weight on dishes with a like target. The rest is on itself."""
DROPOUT, RATE, POWER = 0.3, 3e-3, 3


def contrastive_loss(temperature: float, towers: int) -> Any:
    """Cross-entropy of each tower against the first, over the batch, with soft positives."""

    def loss(given: Any, vectors: Any) -> Any:
        present, truth = given[:, :towers], given[:, towers:]
        own = ops.eye(ops.shape(truth)[0])
        shared, sizes = truth @ ops.transpose(truth), ops.sum(truth, 1)
        like = (shared / ops.maximum(sizes[:, None] + sizes[None] - shared, 1)) ** POWER * (1 - own)
        total = 0
        for tower in range(1, towers):
            logits = vectors[:, 0] @ ops.transpose(vectors[:, tower]) / temperature
            both = present[:, :1] * present[None, :, tower]
            for scores, usable in ((logits, both), (ops.transpose(logits), ops.transpose(both))):
                others = like * usable
                others /= ops.maximum(ops.sum(others, 1, keepdims=True), 1e-9)
                wanted = LIKE_SHARE * others + (1 - LIKE_SHARE) * own * usable
                total -= ops.sum(wanted * ops.log_softmax(scores - 1e4 * (1 - usable)), 1)
        return total / (2 * (towers - 1))

    return loss


def train_towers(
    readers: Sequence[Sequence[Reader]], data: TrainingData, options: ClusteringOptions, seed: int
) -> tuple[list[Tower], dict[str, list[float]]]:
    """`readers` has a list a modality. The first modality anchors the others."""
    keras.utils.set_random_seed(seed)
    train, held = data.split.train[:MAX_DISHES], data.split.validation[: 4 * BATCH]
    rows = np.concatenate([train, held])
    batch = data.batch.take(rows)
    blocks = [[reader.read(batch) for reader in own] for own in readers]
    topics = [[_topics(block[: len(train)], seed) for block in own] for own in blocks]
    arrays = [_dense(*pair) for pair in zip(blocks, topics, strict=True)]

    # The anchor comes twice. Its second input is an augmented view where one was encoded.
    views = dict(zip(data.owners.tolist(), range(len(data.examples), len(data.truth)), strict=True))
    other = data.batch.take(views.get(row, row) for row in rows.tolist())
    arrays.append(_dense([reader.read(other) for reader in readers[0]], topics[0]))
    modalities = [own[0].modality for own in (*readers, readers[0])]
    present = [[example.has(modality) for modality in modalities] for example in batch.examples]
    given = np.hstack([present, data.truth[rows]]).astype(np.float32)

    projections = [layers.Dense(WIDTH) for _ in readers]
    inputs = [keras.Input(array.shape[1:]) for array in arrays]
    vectors = [
        layers.UnitNormalization()(project(layers.Dropout(DROPOUT)(own)))
        for project, own in zip([*projections, projections[0]], inputs, strict=True)
    ]
    model = keras.Model(inputs, ops.stack(vectors, axis=1))
    size = int(np.clip(len(train) // 8, 8, BATCH))
    rate = keras.optimizers.schedules.CosineDecay(RATE, options.epochs * -(-len(train) // size))
    model.compile(
        keras.optimizers.Adam(rate),
        contrastive_loss(options.temperature, len(inputs)),
        jit_compile=False,
    )
    progress.begin("Training the contrastive projection", options.epochs)
    history = model.fit(
        [array[: len(train)] for array in arrays],
        given[: len(train)],
        size,
        options.epochs,
        verbose=0,
        validation_data=([array[len(train) :] for array in arrays], given[len(train) :]),
        callbacks=[
            keras.callbacks.EarlyStopping(patience=5, restore_best_weights=True),
            keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: progress.advance()),
        ],
    ).history
    towers = [_tower(*parts) for parts in zip(readers, blocks, topics, projections, strict=True)]
    return towers, {"train": history["loss"], "validation": history["val_loss"]}


def _topics(block: Any, seed: int) -> np.ndarray | None:
    """A sparse block's main directions, so that the projection trains on a small dense one."""
    if not sparse.issparse(block):
        return None
    if block.shape[1] <= TOPICS:
        return np.eye(block.shape[1], dtype=np.float32)
    return TruncatedSVD(TOPICS, n_iter=1, random_state=seed).fit(block).components_.T


def _dense(blocks: Sequence[Any], topics: Sequence[np.ndarray | None]) -> np.ndarray:
    return np.hstack([b if t is None else b @ t for b, t in zip(blocks, topics, strict=True)])


def _tower(
    readers: Sequence[Reader],
    blocks: Sequence[Any],
    topics: Sequence[np.ndarray | None],
    projection: Any,
) -> Tower:
    kernel, bias = projection.get_weights()
    widths = [
        (block if own is None else own).shape[1] for block, own in zip(blocks, topics, strict=True)
    ]
    parts = np.split(kernel, np.cumsum(widths)[:-1])
    weights = [part if own is None else own @ part for part, own in zip(parts, topics, strict=True)]
    return Tower(readers[0].modality, readers, weights, bias)
