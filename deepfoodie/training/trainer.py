"""The one Keras trainer."""

import math
from typing import Any

import keras
import numpy as np

from deepfoodie import progress
from deepfoodie.training.architecture import build_head, term_counts
from deepfoodie.training.network_head import NetworkHead, as_arrays
from deepfoodie.training.problem import Problem

MIN_STEPS_AN_EPOCH, PATIENCE = 12, 4


def fit_network(problem: Problem) -> NetworkHead:
    keras.utils.set_random_seed(problem.seed)
    terms, recipe = term_counts(problem), problem.recipe
    network = build_head(problem, terms)
    model = keras.Model(network.inputs, network.outputs[0])
    batch = int(
        np.clip(
            len(problem.truth) // MIN_STEPS_AN_EPOCH,
            4,
            recipe.batch * (1 + (len(problem.truth) > 20000)),
        )
    )
    steps = math.ceil(len(problem.truth) / batch)
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, steps * recipe.epochs, warmup_target=recipe.learning_rate, warmup_steps=steps
    )
    loss = (
        keras.losses.CategoricalCrossentropy if problem.single else keras.losses.BinaryCrossentropy
    )
    model.compile(
        keras.optimizers.AdamW(rate, weight_decay=0.05, epsilon=1e-9),
        loss(from_logits=True),
        jit_compile=False,
    )
    assert problem.held
    stop = keras.callbacks.EarlyStopping(patience=PATIENCE, restore_best_weights=True)
    history: Any = model.fit(
        as_arrays(problem.inputs, terms),
        problem.truth.astype(np.float32),
        batch,
        recipe.epochs,
        verbose=0,
        validation_data=(
            as_arrays(problem.held.inputs, terms),
            problem.held.truth.astype(np.float32),
        ),
        validation_batch_size=512,
        callbacks=[
            stop,
            keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: progress.advance(0)),
        ],
    )
    curves = {"train": history.history["loss"], "validation": history.history["val_loss"]}
    return NetworkHead.of(network, terms, len(network.outputs) > 1, problem.inputs, curves)
