"""Keras models to OpenVINO graphs, checked against the original."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import keras
import numpy as np
import openvino as ov
import tensorflow as tf

MAX_ERROR = 0.03
"""Of the output's length. Saving weights in half precision costs about a tenth of that."""


def export_graph(model: keras.Model, probes: Sequence[np.ndarray], file: Path) -> None:
    """`probes` are example inputs. One row of them fixes the batch at one, which runs fastest."""
    if keras.backend.backend() != "tensorflow":
        _export_under_tensorflow(model, probes, file)
        return
    specs = [
        tf.TensorSpec((1 if len(probe) == 1 else None, *given.shape[1:]), probe.dtype)
        for probe, given in zip(probes, model.inputs, strict=True)
    ]

    @tf.function(autograph=False, input_signature=specs)
    def forward(*inputs: tf.Tensor) -> list[tf.Tensor]:
        cast = [
            tf.cast(value, spec.dtype) for value, spec in zip(inputs, model.inputs, strict=True)
        ]
        return tf.nest.flatten(model(tf.nest.pack_sequence_as(model.input, cast), training=False))

    function = forward.get_concrete_function()
    graph = ov.convert_model(function)
    # The converter also makes outputs of values that nothing uses.
    outputs = [graph.output(tensor.name) for tensor in function.outputs]
    ov.save_model(ov.Model([output.get_node() for output in outputs], graph.get_parameters()), file)

    saved = ov.compile_model(file, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    for ours, original in zip(saved(list(probes)).to_tuple(), function(*probes), strict=True):
        if not np.linalg.norm(ours - original) <= MAX_ERROR * np.linalg.norm(original) + 1e-4:
            raise RuntimeError(f"OpenVINO's answer differs from Keras's for {model.name}.")


def _export_under_tensorflow(model: keras.Model, probes: Sequence[np.ndarray], file: Path) -> None:
    """OpenVINO reads TensorFlow's graphs, and Keras cannot change backend within a process."""
    with tempfile.TemporaryDirectory() as scratch:
        model.save(Path(scratch, "model.keras"))
        np.savez(Path(scratch, "probes.npz"), *probes)
        command = [sys.executable, "-m", __name__, scratch, str(file)]
        subprocess.run(command, env=os.environ | {"KERAS_BACKEND": "tensorflow"}, check=True)


if __name__ == "__main__":
    folder, destination = map(Path, sys.argv[1:])
    loaded = keras.saving.load_model(folder / "model.keras", compile=False)
    export_graph(loaded, list(np.load(folder / "probes.npz").values()), destination)
