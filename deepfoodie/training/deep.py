"""Trains a backbone, its reader's scaling and a head as one network, on streamed photos."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from deepfoodie.encoders.backbones import Backbone
from deepfoodie.encoders.networks import build_network
from deepfoodie.training.architecture import build_head
from deepfoodie.training.devices import data_parallel
from deepfoodie.training.feeds import Feed
from deepfoodie.training.problem import Problem
from deepfoodie.training.readers import FrozenReader
from deepfoodie.training.trainer import Curves, Learner, train

Weights = list[np.ndarray]
GENTLE_RATE = 3e-5
"""The most for a pretrained backbone without BatchNorm, such as a transformer or VGG."""


@dataclass(frozen=True)
class Start:
    backbone: Backbone
    reader: FrozenReader
    head_weights: Weights | None
    """None trains everything from random weights."""
    backbone_weights: Weights | None = None
    """In place of those that it is built with."""
    published: bool = True
    """Built with its published weights, with which some networks also get other layers."""


@dataclass(frozen=True)
class Tuned:
    backbone: keras.Model
    head: keras.Model
    """Both in full precision and on one device, ready to export."""
    curves: Curves


class PixelReader(layers.Layer):
    """What a FrozenEncoder and a FrozenReader make of one photo, with gradients."""

    def __init__(self, backbone: keras.Model, reader: FrozenReader, from_scratch: bool) -> None:
        super().__init__()
        self.backbone, self.from_scratch = backbone, from_scratch
        self.centre, self.spread = reader.centre.astype(np.float32), reader.spread
        self.built = True

    def call(self, pixels: Any, training: bool = False) -> Any:
        # Pretrained BatchNorm keeps its statistics, on which the head was fitted.
        vectors = self.backbone(
            ops.cast(pixels, "float32"), training=training and self.from_scratch
        )
        return (ops.normalize(ops.cast(vectors, "float32")) - self.centre) / self.spread


def freeze_all_but_last_stage(backbone: keras.Model) -> None:
    """The last quarter of the kernels: ResNet-18's last stage, or a ViT's last three blocks."""
    variables = backbone.trainable_variables
    kernels = [place for place, variable in enumerate(variables) if variable.ndim > 1]
    for variable in variables[: kernels[-math.ceil(len(kernels) / 4 - 0.25)]]:
        variable.trainable = False


def tune(
    start: Start,
    problem: Problem,
    feeds: Callable[[int, int], tuple[Feed, Feed]],
    checkpoint: str | None = None,
    bfloat16: bool = False,
    exact_rate: bool = False,
) -> Tuned:
    """`problem` is on frozen features. `feeds(batch, size)` gives training and held photos."""
    keras.utils.set_random_seed(problem.seed)
    from_scratch, recipe = start.head_weights is None, problem.recipe
    with data_parallel() as devices:
        backbone = _backbone(start, start.backbone_weights)
        parts = backbone._flatten_layers()
        norms = [layer for layer in parts if isinstance(layer, layers.BatchNormalization)]
        for layer in norms:
            # JAX takes statistics over the whole batch by itself.
            layer.synchronized = devices > 1 and keras.backend.backend() == "tensorflow"
        for layer in parts * bfloat16:
            layer.dtype_policy = "mixed_bfloat16"
        if recipe.depth == "last_stage" and not from_scratch:
            freeze_all_but_last_stage(backbone)
        if start.published and not (norms or exact_rate):
            recipe = replace(recipe, learning_rate=min(recipe.learning_rate, GENTLE_RATE))
        head = _head(problem, start.head_weights)
        reader = PixelReader(backbone, start.reader, from_scratch)
        learner = Learner(head, replace(problem, recipe=recipe), reader)
        batch = math.ceil(recipe.batch / devices) * devices
        curves = train(learner, *feeds(batch, backbone.input.shape[1]), checkpoint)
        weights = backbone.get_weights(), head.get_weights()
    return Tuned(_backbone(start, weights[0]), _head(problem, weights[1]), curves)


def _backbone(start: Start, weights: Weights | None) -> keras.Model:
    network = build_network(start.backbone, start.published)
    if weights:
        network.set_weights(weights)
    return network


def _head(problem: Problem, weights: Weights | None) -> keras.Model:
    head = build_head(problem, [0])
    if weights:
        head.set_weights(weights)
    return head
