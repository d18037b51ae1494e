"""The share of the processor's matrix peak that encoding reaches.

python benchmarks/peak.py PHOTOS [ENCODER...]

The peak is the rate of large matrix products and nothing else, in OpenVINO and on every core.
"""

import sys
import time
from itertools import chain
from pathlib import Path

import numpy as np
import openvino as ov
from openvino import opset13 as ops

from deepfoodie.encoders.backbones import BACKBONES
from deepfoodie.encoders.frozen import GRAPH
from deepfoodie.encoders.library import load_encoder
from deepfoodie.encoders.quantizing import measure_ranges, quantize

SIDE, PHOTOS, PRODUCTS = 1024, 200, 40


def operations(graph):
    """Multiplications and additions in the graph's matrix products and convolutions."""
    total = 0
    for node in graph.get_ordered_ops():
        kind, outputs = node.get_type_name(), np.prod(node.output(0).shape)
        shapes = [list(given.shape) for given in node.input_values()]
        if kind == "Convolution":
            total += outputs * np.prod(shapes[1][1:])
        elif kind == "MatMul":
            total += outputs * shapes[0][-2 if node.get_attributes()["transpose_a"] else -1]
        elif kind == "Einsum":
            letters = node.get_attributes()["equation"].partition("->")[0].replace(",", "")
            total += np.prod([*dict(zip(letters, chain(*shapes), strict=True)).values()])
    return 2 * total


def peak(precision):
    chance = np.random.default_rng(0)
    rows = given = ops.parameter([1, SIDE, SIDE], np.float32)
    for _ in range(8):
        weights = chance.normal(0, SIDE**-0.5, (SIDE, SIDE)).astype(np.float32)
        rows = ops.relu(ops.matmul(rows, weights, False, False))
    graph, inputs = ov.Model([rows], [given]), chance.random((1, SIDE, SIDE), np.float32)
    if precision == "int8":
        quantize(graph, measure_ranges(graph, [inputs]))
    settings = {
        "INFERENCE_PRECISION_HINT": precision.replace("int8", "f32"),
        "NUM_STREAMS": ov.Core().get_property("CPU", "RANGE_FOR_STREAMS")[1],
    }
    queue = ov.AsyncInferQueue(ov.compile_model(graph, "CPU", settings))
    for _ in range(2):  # The first round warms up.
        started = time.perf_counter()
        for _ in range(PRODUCTS):
            queue.start_async(inputs)
        queue.wait_all()
    return PRODUCTS * operations(graph) / (time.perf_counter() - started)


def main(folder, *names):
    photos = [file.read_bytes() for file in sorted(Path(folder).rglob("*.jpg"))[:PHOTOS]]
    peaks = {precision: peak(precision) for precision in ("f32", "bf16", "int8")}
    print("Peak:", ", ".join(f"{rate / 1e9:,.0f} GOP/s in {name}" for name, rate in peaks.items()))
    for name in names or [row.name for row in BACKBONES.values() if row.route]:
        encoder = load_encoder(name)
        list(encoder.encode(photos[:4]))
        started = time.perf_counter()
        rate = len(list(encoder.encode(photos))) / (time.perf_counter() - started)
        work = operations(ov.Core().read_model(encoder.folder / GRAPH))
        precision = "int8" if encoder.description.get("int8") else encoder.precision
        print(
            f"{name}: {rate:.1f} photos a second of {work / 1e9:.1f} GOP, "
            f"{rate * work / peaks[precision]:.0%} of the {precision} peak"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
