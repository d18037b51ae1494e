"""Checks a run's backbone race against encoding every training photo with every candidate.

    python benchmarks/race.py RUN

Each probe is scored on the validation split, which the race never sees.
"""

import json
import sys
from pathlib import Path

import numpy as np

from deepfoodie.encoders.library import load_encoder
from deepfoodie.evaluation.metrics import average_precisions
from deepfoodie.examples import Batch
from deepfoodie.training.data import load_data
from deepfoodie.training.features import photo_vectors
from deepfoodie.training.probes import fit_probe
from deepfoodie.training.readers import FrozenReader


def main(run):
    metrics = json.loads(Path(run, "metrics.json").read_bytes())
    data = load_data(str(Path(run, "dataset")))
    train, held = data.split.train, data.split.validation
    raced = {heat["backbone"]: heat["dishes"] for heat in metrics["race"]}
    print(f"The race chose {metrics['backbone']}. {len(train)} training dishes, {len(held)} held.")
    for name, dishes in raced.items():
        keys = {key for row in data.split.development for key in data.examples[row].photos}
        batch = Batch(data.examples, {name: photo_vectors(load_encoder(name), keys, data, None)})
        reader = FrozenReader.fit(batch.take(train), "photo", name, "mean", 0)
        probe = fit_probe(reader.read(batch.take(train)), data.truth[train])
        scores, truth = reader.read(batch.take(held)) @ probe.weights + probe.bias, data.truth[held]
        precision = average_precisions(scores, truth, np.ones((1, len(held))))[0, truth.any(0)]
        print(f"{name:16} raced on {dishes:5}   validation mAP on all {precision.mean():.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
