"""The network above the encoders: a tower an input, fusion, the embedding and the labels."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import layers, ops
from scipy import sparse
from scipy.special import logit

from deepfoodie.encoders.text import Tokens
from deepfoodie.training.calibration import label_frequencies
from deepfoodie.training.methods import Recipe
from deepfoodie.training.problem import Problem

EMBEDDING, MAX_TERMS, MODALITY_DROPOUT = 256, 192, 0.25


def term_counts(problem: Problem) -> list[int]:
    return [
        int(np.clip(np.percentile(np.diff(block.indptr), 99), 1, MAX_TERMS))
        if sparse.issparse(block)
        else 0
        for block in problem.inputs.blocks
    ]


def build_head(problem: Problem, terms: Sequence[int]) -> keras.Model:
    """From `as_arrays` of the inputs to the logits, and the gates if there are any."""
    recipe, inputs, towers = problem.recipe, [], []
    for block, reader, count in zip(problem.inputs.blocks, problem.readers, terms, strict=True):
        if count:
            own = [keras.Input((count,), dtype="int32"), keras.Input((count,))]
            vector = _weighted_terms(own[0], own[1], block.shape[1], recipe)
        elif isinstance(reader, Tokens):
            own = [keras.Input(block.shape[1:], dtype="int32")]
            vector = _hidden(_sequence(own[0], reader, recipe), recipe)
        else:
            own = [keras.Input(block.shape[1:])]
            # Rows have about unit length, and layers expect about unit variance.
            vector = _hidden(layers.Dropout(recipe.dropout)(own[0] * block.shape[1] ** 0.5), recipe)
        inputs += own
        towers.append(vector)
    present = keras.Input((len(towers),))
    embedding, gates = _fuse(towers, _drop_modalities(present), recipe)
    prior = label_frequencies(problem.truth)
    start = keras.initializers.Constant(
        (np.log(prior) if problem.single else logit(prior)).tolist()
    )
    embedding = layers.Identity(name="dish_embedding")(embedding)
    output = layers.Dense(
        len(prior), kernel_initializer="zeros", bias_initializer=start, name="logits"
    )
    logits = output(layers.Dropout(recipe.dropout / 2)(embedding))
    return keras.Model([*inputs, present], [logits, *gates])


def _hidden(vector: Any, recipe: Recipe) -> Any:
    if not recipe.hidden:
        return vector
    return layers.Dropout(recipe.dropout)(layers.Dense(recipe.hidden, "relu")(vector))


def _weighted_terms(columns: Any, weights: Any, width: int, recipe: Recipe) -> Any:
    """A dense layer on a sparse row, computed from the row's few columns alone."""
    vectors = layers.Embedding(width, EMBEDDING)(columns)
    weights = ops.expand_dims(layers.Dropout(recipe.dropout)(weights), 1)
    return layers.Dropout(recipe.dropout)(
        ops.relu(ops.squeeze(ops.matmul(weights, vectors), 1) * 4)
    )


def _sequence(tokens: Any, reader: Tokens, recipe: Recipe) -> Any:
    if reader.table is None:
        vectors = layers.Embedding(len(reader.words) + 1, 96)(tokens)
    else:
        vectors = layers.Embedding(*reader.table.shape, weights=[reader.table], trainable=False)(
            tokens
        )
    real = ops.expand_dims(ops.cast(ops.greater(tokens, 0), "float32"), 2)
    vectors = layers.SpatialDropout1D(recipe.dropout / 2)(vectors * real)
    if recipe.sequence == "bilstm":
        # Unrolled, so that the graph has no loop for OpenVINO to convert.
        both = layers.Bidirectional(layers.LSTM(64, return_sequences=True, unroll=True))
        return ops.max(both(vectors), axis=1)
    if recipe.sequence == "cnn":
        maps = layers.Conv1D(EMBEDDING, 3, padding="same", activation="relu")(vectors)
        return layers.Dropout(recipe.dropout)(ops.max(maps, axis=1))
    return ops.sum(vectors, axis=1) / ops.sqrt(ops.maximum(ops.sum(real, axis=1), 1))


def _drop_modalities(present: Any) -> Any:
    """Training hides modalities at random, though never all, so a missing one does little harm."""
    if present.shape[1] == 1:
        return present
    kept = ops.sign(layers.Dropout(MODALITY_DROPOUT)(present))
    return kept + present * (1 - ops.max(kept, axis=1, keepdims=True))


def _fuse(towers: list[Any], present: Any, recipe: Recipe) -> tuple[Any, list[Any]]:
    shown = [tower * present[:, place : place + 1] for place, tower in enumerate(towers)]
    if recipe.fusion == "add":
        return ops.sum(ops.stack([layers.Dense(EMBEDDING)(tower) for tower in shown]), axis=0), []
    if recipe.fusion == "concat":
        return layers.Dense(EMBEDDING)(ops.concatenate(shown, axis=1)), []
    # The gated multimodal unit (Arevalo et al., 2017). For two inputs, softmax is its sigmoid.
    opinions = ops.stack([layers.Dense(EMBEDDING, "tanh")(tower) for tower in shown], axis=1)
    if len(towers) == 1:
        return opinions[:, 0], []
    openness = layers.Dense(len(towers) * EMBEDDING, kernel_initializer="zeros")(
        ops.concatenate(shown, axis=1)
    )
    openness = layers.Reshape((len(towers), EMBEDDING))(openness) - 30 * ops.expand_dims(
        1 - present, 2
    )
    gates = ops.softmax(openness, axis=1)
    return ops.sum(gates * opinions, axis=1), [
        layers.Identity(name="gates")(ops.mean(gates, axis=2))
    ]
