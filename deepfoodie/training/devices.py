"""Where fine-tuning runs: on all of the backend's devices, in the precision that pays there."""

from collections.abc import Iterator
from contextlib import contextmanager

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
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    strategy = tf.distribute.MirroredStrategy(devices) if devices[1:] else None
    with (strategy or tf.distribute.get_strategy()).scope():
        yield len(devices)


def has_bfloat16() -> bool:
    """In hardware. Emulated, it is slower than full precision."""
    if keras.backend.backend() == "jax":
        return keras.distribution.list_devices()[0].startswith("tpu")
    if gpus := tf.config.get_visible_devices("GPU"):
        details = tf.config.experimental.get_device_details(gpus[0])
        return details.get("compute_capability", (0, 0)) >= (8, 0)
    return "BF16" in ov.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
