"""Prepares and qualifies an encoder's quicker route.

python benchmarks/routes.py measure ENCODER RUN [PHOTO...]   writes the ranges that int8 needs
python benchmarks/routes.py qualify ENCODER RUN [DISHES]     prints the mAP that the route costs

RUN is a finished run on recipes with photos. Only its training dishes are used.
"""

import sys
from pathlib import Path

import numpy as np
import openvino as ov
from sklearn.metrics import average_precision_score

from deepfoodie.encoders.backbones import BACKBONES, SENTENCE_ENCODERS
from deepfoodie.encoders.frozen import GRAPH
from deepfoodie.encoders.library import load_encoder, ranges_file
from deepfoodie.encoders.quantizing import measure_ranges
from deepfoodie.encoders.store import FeatureStore
from deepfoodie.examples import Batch, label_sentence
from deepfoodie.photos.resizing import downsize
from deepfoodie.preparation.tfrecords import read_photos
from deepfoodie.training.data import first_of_each_family, load_data
from deepfoodie.training.features import photo_vectors
from deepfoodie.training.pooling import unit
from deepfoodie.training.probes import fit_probe
from deepfoodie.training.readers import fit_reader

MEASURED, COMMONEST = 48, 120


def measure(name, data, rows, *photos):
    dishes, encoder = data.batch.take(rows[:MEASURED]).examples, load_encoder(name, exact=True)
    if name in SENTENCE_ENCODERS:
        contents = [dish.title for dish in dishes]
        contents += [label_sentence(label)[1] for label in data.target.labels[::20]]
    else:
        contents = [photo for _, photo in read_photos(data.files, (d.photos[0] for d in dishes))]
        contents += [downsize(Path(photo).read_bytes(), 256)[0] for photo in photos]
    graph = ov.Core().read_model(encoder.folder / GRAPH)
    np.savez_compressed(ranges_file(name), **measure_ranges(graph, map(encoder.inputs, contents)))


def features(encoder, data, rows):
    dishes = data.batch.take(rows).examples
    keys = {key for dish in dishes for key in dish.photos}
    batch = Batch(dishes, {encoder.name: photo_vectors(encoder, keys, data, None)})
    return fit_reader(batch, "photo", encoder.name).read(batch)


def scores(encoder, data, rows):
    """A probe's, on dishes left out one at a time. A text tower's are those of zero-shot."""
    if encoder.name in BACKBONES:
        truth = data.truth[rows, :COMMONEST]
        return fit_probe(features(encoder, data, rows), truth, len(rows)).left_out
    backbone = next(row.name for row in BACKBONES.values() if row.text_tower == encoder.name)
    captions = dict(map(label_sentence, data.target.labels[:COMMONEST]))
    vectors = FeatureStore(encoder.key).find_or_encode(encoder, captions)
    return features(load_encoder(backbone), data, rows) @ unit([vectors[k] for k in captions]).T


def qualify(name, data, rows, count=None):
    rows = rows[: count and int(count)]
    truth = data.truth[rows, :COMMONEST]
    exact, quick = (
        average_precision_score(truth, scores(load_encoder(name, exact), data, rows))
        for exact in (True, False)
    )
    print(f"{name}, {len(rows):,} dishes: {exact:.4f} exact, {quick:.4f} by its route")
    print(f"It costs {exact - quick:.4f}.")


def main(work, name, run, *rest):
    data = load_data(str(Path(run, "dataset")))
    rows = [row for row in data.split.train if data.examples[row].photos]
    rows = first_of_each_family(data.examples, rows)
    {"measure": measure, "qualify": qualify}[work](name, data, rows, *rest)


if __name__ == "__main__":
    main(*sys.argv[1:])
