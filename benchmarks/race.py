"""Checks a run's backbone race against encoding every training photo with every candidate.

    python benchmarks/race.py RUN

Each probe is scored on the validation split, which the race never sees.
"""

import json
import sys
from pathlib import Path

import numpy as np

from deepfoodie.config import load_config
from deepfoodie.evaluation.metrics import average_precisions
from deepfoodie.examples import Batch
from deepfoodie.training.data import load_data
from deepfoodie.training.probes import fit_probe
from deepfoodie.training.readers import FrozenReader
from deepfoodie.training.selection import photo_vectors


def main(run):
    metrics = json.loads(Path(run, "metrics.json").read_bytes())
    data, config = load_data(str(Path(run, "dataset"))), load_config()
    train, held = data.split.train, data.split.validation
    raced = {heat["backbone"]: heat["dishes"] for heat in metrics["race"]}
    print(f"The race chose {metrics['backbone']}. {len(train)} training dishes, {len(held)} held.")
    for name, dishes in raced.items():
        examples = [data.examples[row] for row in data.split.development]
        batch = Batch(data.examples, {name: photo_vectors(name, examples, data, config)})
        reader = FrozenReader.fit(batch.take(train), "photo", name, "mean", 0)
        probe = fit_probe(reader.read(batch.take(train)), data.truth[train])
        scores, truth = reader.read(batch.take(held)) @ probe.weights + probe.bias, data.truth[held]
        precision = average_precisions(scores, truth, np.ones((1, len(held))))[0, truth.any(0)]
        print(f"{name:16} raced on {dishes:5}   validation mAP on all {precision.mean():.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
