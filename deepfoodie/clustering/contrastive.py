"""Trains a projection in which a dish's views, and dishes with a like target, draw together."""

from typing import Any

import keras
import numpy as np
from keras import layers, ops

from deepfoodie import progress
from deepfoodie.clustering.options import ClusteringOptions
from deepfoodie.training.pooling import unit
from deepfoodie.training.probes import fit_probe

BATCH = 512
LIKE_SHARE = 0.9
"""Of a dish's positives, the weight on dishes with a like target. The rest is on its other view."""
DROPOUT, RATE, POWER = 0.3, 1e-3, 2
USUAL = 0.25
"""A label that more of the dishes have, such as salt, says less about likeness."""


def contrastive_loss(temperature: float, weights: np.ndarray) -> Any:
    """Cross-entropy of each view against the other, over the batch, with soft positives."""

    def loss(truth: Any, views: Any) -> Any:
        own = ops.eye(ops.shape(truth)[0])
        shared, sizes = (truth * weights) @ ops.transpose(truth), ops.sum(truth * weights, 1)
        like = (shared / ops.maximum(sizes[:, None] + sizes[None] - shared, 1e-6)) ** POWER
        like *= 1 - own
        like /= ops.maximum(ops.sum(like, 1, keepdims=True), 1e-9)
        wanted = LIKE_SHARE * like + (1 - LIKE_SHARE) * own
        logits = views[:, 0] @ ops.transpose(views[:, 1]) / temperature
        both = ops.log_softmax(logits) + ops.log_softmax(ops.transpose(logits))
        return -ops.sum(wanted * both, 1) / 2

    return loss


def train_projection(
    views: list[np.ndarray],
    truth: np.ndarray,
    count: int,
    width: int,
    options: ClusteringOptions,
    seed: int,
) -> tuple[np.ndarray, dict[str, list[float]]]:
    """From two views' centred features. The first `count` rows train, and the rest validate."""
    keras.utils.set_random_seed(seed)
    weights = (USUAL / np.maximum(truth[:count].mean(0), USUAL)).astype(np.float32)
    start = _start(views[0][:count], truth[:count] * weights, width, seed)
    project = layers.Dense(width, use_bias=False)
    inputs = [keras.Input(view.shape[1:]) for view in views]
    vectors = [layers.UnitNormalization()(project(layers.Dropout(DROPOUT)(own))) for own in inputs]
    project.set_weights([start])
    model = keras.Model(inputs, ops.stack(vectors, axis=1))
    size = int(np.clip(count // 8, 8, BATCH))
    rate = keras.optimizers.schedules.CosineDecay(RATE, options.epochs * -(-count // size))
    loss = contrastive_loss(options.temperature, weights)
    model.compile(keras.optimizers.Adam(rate), loss, jit_compile=False)
    progress.begin("Training the contrastive projection", options.epochs)
    truth = truth.astype(np.float32)
    held = ([view[count:] for view in views], truth[count:]) if count < len(truth) else None
    history = model.fit(
        [view[:count] for view in views],
        truth[:count],
        size,
        options.epochs,
        verbose=0,
        validation_data=held,
        callbacks=[
            keras.callbacks.EarlyStopping(
                "val_loss" if held else "loss", patience=5, restore_best_weights=True
            ),
            keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: progress.advance()),
        ],
    ).history
    curves = {"train": history["loss"], "validation": history.get("val_loss", [])}
    return project.get_weights()[0], curves


def _start(features: np.ndarray, labels: np.ndarray, width: int, seed: int) -> np.ndarray:
    """The main directions of a probe's predictions, which random weights would not reach."""
    probe = fit_probe(features, unit(labels), judged=1024).weights
    axes = np.linalg.svd(features[:2048] @ probe, full_matrices=False)[2][:width]
    start = np.pad(probe @ axes.T, ((0, 0), (0, width - len(axes))))
    start /= np.linalg.norm(features @ start, axis=1).mean() + 1e-9
    # With fewer labels than directions, the others would stay empty.
    return start + np.random.default_rng(seed).normal(0, 0.003, start.shape).astype(np.float32)
