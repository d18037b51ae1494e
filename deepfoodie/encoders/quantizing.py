"""Rewrites a graph's dense layers and convolutions in int8, from the ranges of their inputs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import openvino as ov
from openvino import opset13 as ops

from deepfoodie.digests import digest

MIN_CHANNELS, MIN_PLACES = 16, 16
"""Below these a layer is too small to gain."""
HEADROOM = 1.1
GELU_FLOOR = -0.2


@dataclass(frozen=True)
class _Layer:
    node: Any
    kernel: np.ndarray
    """(outputs, inputs, height, width)."""

    @property
    def is_dense(self) -> bool:
        return self.node.get_type_name() == "MatMul"

    @property
    def key(self) -> str:
        """Layers' names and order vary from one conversion to the next. Their weights do not."""
        return digest(np.signbit(self.kernel[:8]).tobytes())


def measure_ranges(graph: ov.Model, inputs: Iterable[np.ndarray]) -> dict[str, np.ndarray]:
    """For each layer, the least, the mean and the most that each input channel was given."""
    layers, outputs = list(_layers(graph)), []
    for layer in layers:
        given, axes = layer.node.input_value(0), [0, 1] if layer.is_dense else [0, 2, 3]
        found = (of(given, axes) for of in (ops.reduce_min, ops.reduce_mean, ops.reduce_max))
        outputs.append(ops.concat([ops.unsqueeze(one, 0) for one in found], 0))
    watched = ov.Model(outputs, graph.get_parameters())
    run = ov.compile_model(watched, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    seen = map(np.array, zip(*(run(one).to_tuple() for one in inputs), strict=True))
    return {
        layer.key: np.array([own[:, 0].min(0), own[:, 1].mean(0), own[:, 2].max(0)], np.float16)
        for layer, own in zip(layers, seen, strict=True)
        # A convolution pads with its lowest level, so that must stand for zero.
        if layer.is_dense or own.min() >= 0
    }


def quantize(graph: ov.Model, ranges: Mapping[str, np.ndarray]) -> None:
    """In place. A layer without ranges, as after a change of its weights, stays as it is."""
    for layer in list(_layers(graph)):
        if layer.key in ranges:
            layer.node.output(0).replace(_in_int8(layer, *ranges[layer.key].astype(np.float32)))
    for node in graph.get_ordered_ops():
        if node.get_type_name() == "Gelu" and node.get_attributes()["approximation_mode"] == "TANH":
            node.output(0).replace(_quick_gelu(node.input_value(0)))
    graph.validate_nodes_and_infer_types()


def _layers(graph: ov.Model) -> Iterator[_Layer]:
    for node in graph.get_ordered_ops():
        if node.get_type_name() not in ("MatMul", "Convolution"):
            continue
        weights = node.input_value(1).get_node()
        if weights.get_type_name() == "Convert":  # saved in half precision
            weights = weights.input_value(0).get_node()
        if weights.get_type_name() != "Constant":
            continue
        kernel = weights.data
        if kernel.ndim == 2:
            kernel = (kernel if node.get_attributes()["transpose_b"] else kernel.T)[..., None, None]
        places = np.prod(node.output(0).shape) // len(kernel)
        if kernel.shape[1] >= MIN_CHANNELS and places >= MIN_PLACES:
            yield _Layer(node, kernel)


def _in_int8(layer: _Layer, low: np.ndarray, mean: np.ndarray, high: np.ndarray) -> Any:
    kernel, given = np.ascontiguousarray(layer.kernel, np.float32), layer.node.input_value(0)
    start, step = _levels(kernel, low * layer.is_dense, high)
    whole, scales = whole_numbers(kernel * step[:, None, None])
    weights = ops.multiply(ops.convert(ops.constant(whole), "f32"), scales.reshape(-1, 1, 1, 1))
    # The mean input gives the same output as before, however the weights were rounded.
    rounded = whole.sum((2, 3), np.float32) @ ((mean - start) / step) * scales
    bias = (kernel.sum((2, 3)) @ mean - rounded).reshape(1, -1, 1, 1)
    byte = [ops.constant(np.float32(end)) for end in (0, 255)]
    if not layer.is_dense:
        top = ops.constant(255 * step.reshape(1, -1, 1, 1))
        given = ops.fake_quantize(given, byte[0], top, *byte, 256)
        maps = ops.convolution(given, weights, **layer.node.get_attributes())
        return ops.add(maps, bias).output(0)
    given = ops.add(ops.multiply(given, 1 / step), -start / step)
    given = ops.fake_quantize(given, *byte, *byte, 256)
    # As a convolution, since without VNNI OpenVINO's int8 matrix product is no quicker than fp32.
    maps = ops.transpose(ops.unsqueeze(given, 1), [0, 3, 1, 2])
    maps = ops.add(ops.convolution(maps, weights, [1, 1], [0, 0], [0, 0], [1, 1]), bias)
    return ops.squeeze(ops.transpose(maps, [0, 2, 3, 1]), [1]).output(0)


def _levels(kernel: np.ndarray, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each input channel's 256 levels start, and their step.

    As in SmoothQuant (Xiao et al., 2023), a wide channel takes coarser steps, and its weights grow
    to match. The square root leaves room for a quiet channel to answer loudly to another food.
    """
    is_rectified = low.min() > GELU_FLOOR
    low = np.full_like(low, low.min()) if is_rectified else low
    span = np.maximum(high - low, 1e-3)
    step = np.sqrt(span / np.sqrt(np.square(kernel).sum((0, 2, 3)) + 1e-9))
    step = np.maximum(step * (span / step).max(), span * HEADROOM) / 255
    # Zero is a level, so that a silent channel adds nothing.
    return np.floor(low / step) * step if is_rectified else (low + high - 255 * step) / 2, step


def whole_numbers(kernel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights as int8, and a scale for each output.

    Without VNNI, two neighbouring channels' products are added in 16 bits, which holds 255 × 128.
    """
    pairs = kernel[:, :-1:2] + kernel[:, 1::2]
    reach = np.maximum(np.abs(kernel).max((1, 2, 3)), np.abs(pairs).max((1, 2, 3)))
    scales = np.maximum(reach, 1e-12) / 127
    return np.round(kernel / scales[:, None, None, None]).astype(np.int8), scales


def _quick_gelu(x: Any) -> Any:
    """The same function: (1 + tanh u) / 2 is the sigmoid of 2u, which is several times quicker."""
    scale = np.float32(2 * np.sqrt(2 / np.pi))
    inner = ops.add(ops.multiply(ops.multiply(x, x), scale * np.float32(0.044715)), scale)
    return ops.multiply(x, ops.sigmoid(ops.multiply(x, inner))).output(0)
