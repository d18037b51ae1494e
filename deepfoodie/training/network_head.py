"""A trained network as a head. It is saved as an OpenVINO graph, so using it needs no Keras."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from deepfoodie.archive import storable
from deepfoodie.training.problem import Inputs

CHUNK = 512


def as_arrays(inputs: Inputs, terms: Sequence[int]) -> list[np.ndarray]:
    """A network's inputs. A sparse block becomes its heaviest columns and their weights."""
    arrays: list[np.ndarray] = []
    for block, count in zip(inputs.blocks, terms, strict=True):
        arrays += _heaviest(block, count) if sparse.issparse(block) else [block]
    return [*arrays, inputs.present.astype(np.float32)]


def _heaviest(block: Any, count: int) -> list[np.ndarray]:
    rows = np.repeat(np.arange(block.shape[0]), np.diff(block.indptr))
    order = np.lexsort((-block.data, rows))
    places = np.arange(len(rows)) - block.indptr[rows]
    kept = places < count
    columns, weights = (np.zeros((block.shape[0], count), kind) for kind in (np.int32, np.float32))
    columns[rows[kept], places[kept]] = block.indices[order][kept]
    weights[rows[kept], places[kept]] = block.data[order][kept]
    return [columns, weights]


@storable("network-head")
@dataclass(eq=False)
class NetworkHead:
    terms: Sequence[int]
    """For each sparse block, how many of a row's terms the network reads."""
    is_gated: bool
    graph: np.ndarray
    weights: np.ndarray
    """With `graph`, the bytes of OpenVINO's two files."""
    curves: dict[str, list[float]]
    """The loss after each epoch, on `train` and on `validation`."""

    @classmethod
    def of(
        cls,
        network: Any,
        terms: Sequence[int],
        is_gated: bool,
        example: Inputs,
        curves: dict[str, list[float]],
    ) -> "NetworkHead":
        from deepfoodie.encoders.conversion import export_graph

        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "graph.xml")
            export_graph(network, as_arrays(example.take(np.arange(3) % len(example)), terms), file)
            graph, weights = (np.fromfile(f, np.uint8) for f in (file, file.with_suffix(".bin")))
        return cls(terms, is_gated, graph, weights, curves)

    def scores(self, inputs: Inputs) -> np.ndarray:
        return self._run(inputs, 0)

    def gates(self, inputs: Inputs) -> np.ndarray:
        return self._run(inputs, 1)

    def _run(self, inputs: Inputs, output: int) -> np.ndarray:
        request = self._compiled.create_infer_request()
        chunks = (
            inputs.take(slice(start, start + CHUNK)) for start in range(0, len(inputs), CHUNK)
        )
        return np.vstack([request.infer(as_arrays(chunk, self.terms))[output] for chunk in chunks])

    @cached_property
    def _compiled(self) -> Any:
        import openvino as ov

        core = ov.Core()
        graph = core.read_model(self.graph.tobytes(), ov.Tensor(self.weights))
        return core.compile_model(
            graph, "CPU", {"INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
        )
