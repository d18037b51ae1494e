"""Devices are fixed when a process starts, so this file is also the script that each one runs."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

SETUPS = {"one": ("tensorflow", 1), "tensorflow": ("tensorflow", 2), "jax": ("jax", 8)}


def train_on(count, output):
    import tensorflow as tf

    devices = [tf.config.LogicalDeviceConfiguration()] * count
    tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], devices)

    from deepfoodie.encoders.backbones import BACKBONES
    from deepfoodie.encoders.networks import build_network
    from deepfoodie.training import deep
    from deepfoodie.training.architecture import build_head
    from deepfoodie.training.devices import data_parallel
    from deepfoodie.training.feeds import ArrayFeed
    from deepfoodie.training.methods import TUNING
    from deepfoodie.training.problem import Inputs, Problem
    from deepfoodie.training.readers import FrozenReader

    class Photos(ArrayFeed):
        def epoch(self, number):
            return super().epoch(number).map(lambda inputs, *rest: (inputs[0], *rest))

    def seeded(network):
        """The backends' own random numbers differ."""
        network.set_weights(
            [
                chance.normal(0, 0.05, old.shape) if old.ndim > 1 else old
                for old in network.get_weights()
            ]
        )
        return network

    # The last batch has three photos, so some devices get nothing but padding.
    chance, row = np.random.default_rng(0), BACKBONES["small-cnn"]
    truth = np.eye(3, dtype=bool)[np.arange(35) % 3]
    photos = (truth[:, None, None] * 90 + chance.integers(160, size=(35, 32, 32, 3))).astype("u1")
    recipe = replace(TUNING, dropout=0, epochs=2, batch=16, loss="contrastive-center")
    block = chance.normal(0, 0.1, (35, 128)).astype(np.float32)
    problem = Problem(Inputs([block], np.ones((35, 1), bool)), truth, True, None, [None], recipe)
    reader = FrozenReader("photo", row.name, None, np.zeros(128), 1.0)
    weights = [
        seeded(part).get_weights() for part in (build_head(problem, [0]), build_network(row))
    ]

    def feeds(batch, _):
        return Photos([photos], truth, batch, 0), Photos([photos[:19]], truth[:19], batch)

    deep._backbone = lambda start, own, usual=deep._backbone: usual(start, own or weights[1])
    deep._head = lambda problem, own, usual=deep._head: usual(problem, own or weights[0])
    results = {}
    for name, head in (("tuned", weights[0]), ("scratch", None)):
        start, checkpoint = deep.Start(row, reader, head), f"{output}.{name}"
        tuned = deep.tune(start, problem, feeds, checkpoint)
        results[f"{name} curves"] = list(tuned.curves.values())
        results[f"{name} vectors"] = tuned.backbone(photos.astype(np.float32))
    resumed = deep.tune(start, problem, feeds, checkpoint)
    np.testing.assert_array_equal(resumed.head.get_weights()[0], tuned.head.get_weights()[0])
    with data_parallel() as found:
        assert found == count
    np.savez(output, **results)


def trained(setup, folder):
    backend, count = SETUPS[setup]
    flags = {"KERAS_BACKEND": backend, "XLA_FLAGS": "--xla_force_host_platform_device_count=8"}
    command = [sys.executable, __file__, str(count), str(folder / "results.npz")]
    done = subprocess.run(command, env=os.environ | flags, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return np.load(folder / "results.npz")


@pytest.fixture(scope="module")
def on_one_device(tmp_path_factory):
    return trained("one", tmp_path_factory.mktemp("one"))


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["tensorflow", "jax"])
def test_several_devices_match_one(backend, on_one_device, tmp_path):
    pytest.importorskip(backend)
    found = trained(backend, tmp_path)
    assert on_one_device["tuned curves"][1, 1] < on_one_device["tuned curves"][1, 0]
    for name, expected in on_one_device.items():
        assert np.linalg.norm(found[name] - expected) < 1e-3 * np.linalg.norm(expected), name


if __name__ == "__main__":
    train_on(int(sys.argv[1]), sys.argv[2])
