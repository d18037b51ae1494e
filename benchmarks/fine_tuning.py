"""CPU time a photo of a training step at each depth, as a ratio to a forward pass.

Usage: python benchmarks/fine_tuning.py BACKBONE [PHOTOS_A_STEP]
"""

import sys
import time

import numpy as np
import tensorflow as tf

from deepfoodie.encoders.backbones import find_backbone
from deepfoodie.encoders.networks import build_network
from deepfoodie.training.deep import freeze_all_but_last_stage

STEPS = 2


def seconds_a_photo(network, photos, learning):
    @tf.function(autograph=False)
    def step(photos):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(network(photos, training=False) ** 2)
        return tape.gradient(loss, network.trainable_variables) if learning else loss

    step(photos)
    started = time.process_time()
    for _ in range(STEPS):
        step(photos)
    return (time.process_time() - started) / STEPS / len(photos)


def main(name, batch="8"):
    network = build_network(find_backbone(name))
    shape = (int(batch), *network.input.shape[1:])
    photos = np.random.default_rng(0).uniform(0, 255, shape).astype(np.float32)
    times = {"forward": seconds_a_photo(network, photos, False)}
    times["full"] = seconds_a_photo(network, photos, True)
    freeze_all_but_last_stage(network)
    times["last_stage"] = seconds_a_photo(network, photos, True)
    for kind, seconds in times.items():
        print(f"{kind:<11}{seconds:6.3f} s{seconds / times['forward']:6.1f} x")


if __name__ == "__main__":
    main(*sys.argv[1:])
