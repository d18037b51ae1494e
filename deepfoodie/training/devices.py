"""Where fine-tuning runs: on all of the backend's devices, in the precision that pays there."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import keras
import openvino as ov
import tensorflow as tf


@contextmanager
def data_parallel() -> Iterator[int]:
    """Models that are built and fitted inside share each batch out. Gives the device count."""
    if keras.backend.backend() == "jax":
        devices = keras.distribution.list_devices()
        with keras.distribution.DataParallel(devices=devices).scope():
            yield len(devices)
        return
    with _strategy().scope():
        yield _strategy().num_replicas_in_sync


@cache
def _strategy() -> tf.distribute.Strategy:
    """One a process: a second would reuse the first one's keys for its collective operations."""
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    return tf.distribute.MirroredStrategy(devices) if devices[1:] else tf.distribute.get_strategy()


def has_bfloat16() -> bool:
    """In hardware. Emulated, it is slower than full precision."""
    if keras.backend.backend() == "jax":
        return keras.distribution.list_devices()[0].startswith("tpu")
    if gpus := tf.config.get_visible_devices("GPU"):
        details = tf.config.experimental.get_device_details(gpus[0])
        return details.get("compute_capability", (0, 0)) >= (8, 0)
    return "BF16" in ov.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
