"""Ranks the data sets of `--pretrain-on`, and fine-tunes on their closest classes first."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from deepfoodie import progress, storage
from deepfoodie.digests import digest
from deepfoodie.encoders.backbones import find_backbone
from deepfoodie.encoders.library import load_encoder
from deepfoodie.encoders.store import FeatureStore
from deepfoodie.errors import UserError
from deepfoodie.examples import Batch, Example
from deepfoodie.photos.augmenting import augment
from deepfoodie.photos.copies import BANDS, MAX_DISTANCE, signature
from deepfoodie.photos.decoding import PhotoError, decode, read_photo
from deepfoodie.photos.resizing import downsize
from deepfoodie.preparation import shards, tfrecords
from deepfoodie.preparation.targets import Target
from deepfoodie.threads import on_all_cores
from deepfoodie.training.center_losses import class_means
from deepfoodie.training.data import Split, TrainingData, load_data
from deepfoodie.training.domains import Domain, class_similarities, similarity
from deepfoodie.training.features import photo_vectors
from deepfoodie.training.finetuning import Result, fine_tune
from deepfoodie.training.fitting import Workbench
from deepfoodie.training.methods import PHOTO, Method
from deepfoodie.training.related_data import read_classes

PHOTOS_A_MEAN, SHOWN_CLASSES, STORED_SIDE, VALIDATE_EVERY = 10, 10, 256, 10


@dataclass(frozen=True)
class SourceClass:
    data: str
    name: str
    photos: Sequence[str]
    similarity: float


class _Loader:
    """Other data's photos, as Ingest would store them.

    It leaves out copies of the user's photos, or validation and test dishes could be trained on.
    """

    def __init__(self, data: TrainingData, size: int) -> None:
        self.side = max(size, STORED_SIDE)
        keys = [key for dish in data.dishes for key in dish.photos]
        own = (signature(decode(photo)) for _, photo in tfrecords.read_photos(data.files, keys))
        self.own = np.array(list(own)).reshape(-1, BANDS).view(np.uint64)

    def load(self, address: str) -> bytes | None:
        try:
            photo, image = downsize(read_photo(address), self.side)
        except PhotoError:
            return None
        distances = np.bitwise_count(self.own ^ signature(image).view(np.uint64)).sum(1)
        return photo if distances.min() > MAX_DISTANCE else None

    def first(self, addresses: Iterable[str]) -> list[bytes]:
        return list(islice(filter(None, map(self.load, addresses)), PHOTOS_A_MEAN))


def pretrain(method: Method, bench: Workbench) -> tuple[Result, list[dict[str, Any]]]:
    """The pre-trained network, and the data sets as `metrics.json` lists them, closest first."""
    options, loader = bench.config.methods, _Loader(bench.data, find_backbone(method.backbone).size)
    ranked = [_judge(address, method, bench, loader) for address in options.pretrain_on]
    ranked.sort(key=lambda judged: -judged[0])
    every = sorted((one for _, own in ranked for one in own), key=lambda one: -one.similarity)
    chosen = every[: options.pretrain_classes]
    domains = [
        {
            "data": own[0].data,
            "similarity": closeness,
            "closest_classes": [one.name for one in own[:SHOWN_CLASSES]],
            "pretrained_on": [one.name for one in chosen if one.data == own[0].data],
        }
        for closeness, own in ranked
    ]
    with tempfile.TemporaryDirectory() as folder:
        _write_records(chosen, loader, folder, bench.config.seed)
        source = load_data(folder)
        keys = {key for dish in source.dishes for key in dish.photos}
        encoder = load_encoder(method.backbone, bench.config.encoding.exact)
        source.vectors = {method.backbone: photo_vectors(encoder, keys, source, bench.config.cache)}
        held = np.array([dish.split == "validation" for dish in source.dishes])
        split = Split(np.flatnonzero(~held), np.flatnonzero(held), np.zeros(0, int))
        plain = replace(method, name="pretraining", recipe=replace(method.recipe, loss="plain"))
        return fine_tune(plain, Workbench(source, split, bench.config)), domains


def _judge(
    address: str, method: Method, bench: Workbench, loader: _Loader
) -> tuple[float, list[SourceClass]]:
    """A data set's similarity to the user's training split, and its classes, closest first."""
    progress.describe(f"Comparing {address} with the data")
    classes = read_classes(address, bench.data.target.name)
    samples = dict(zip(classes, on_all_cores(loader.first, list(classes.values())), strict=True))
    samples = {name: photos for name, photos in samples.items() if len(photos) > 1}
    if len(samples) < 2:
        raise UserError(
            f"{address} has under two classes with photos that can be read and are not copies of "
            "your own. Give --pretrain-on other data."
        )
    encoder = load_encoder(method.backbone, bench.config.encoding.exact)
    (reader,) = bench.readers(method)
    photos = {digest(photo): photo for own in samples.values() for photo in own}
    with progress.listening(progress.Listener()):
        vectors = FeatureStore(encoder.key, bench.config.cache).find_or_encode(encoder, photos)
    bags = [Example(name, photos=tuple(map(digest, own))) for name, own in samples.items()]
    source = Domain(
        reader.read(Batch(bags, {method.backbone: vectors})),
        np.array([len(classes[name]) for name in samples]),
    )
    own = bench.problem(method, [reader], bench.split.train)
    truth = own.truth[:, own.truth.any(0)]
    target = Domain(class_means(own.inputs.blocks[0], truth), truth.sum(0))
    judged = [
        SourceClass(address, name, classes[name], closeness)
        for name, closeness in zip(samples, class_similarities(source, target), strict=True)
    ]
    return similarity(source, target), sorted(judged, key=lambda one: -one.similarity)


def _write_records(chosen: Sequence[SourceClass], loader: _Loader, folder: str, seed: int) -> None:
    """Each photo is a dish, with one augmented view. Every tenth of a class is held out."""
    labels: dict[str, list[str]] = defaultdict(list)
    held: set[str] = set()
    for number, one in enumerate(chosen):
        held.update(one.photos[1::VALIDATE_EVERY])
        for address in one.photos:
            labels[address].append(str(number))
    label_ids = {str(number): number for number in range(len(chosen))}

    def records(address: str) -> list[bytes]:
        if not (photo := loader.load(address)):
            return []
        views = [photo] if address in held else [photo, augment(photo, f"{seed}/{digest(photo)}")]
        dish = Example(
            digest(address),
            labels=tuple(labels[address]),
            split="validation" if address in held else "train",
        )
        return [
            tfrecords.serialize(replace(dish, photos=(digest(view),), view=n), [view], label_ids)
            for n, view in enumerate(views)
        ]

    addresses = sorted(labels, key=digest)
    starts = range(0, len(addresses), shards.PHOTOS_A_SHARD)
    for number, start in enumerate(starts):
        made = on_all_cores(records, addresses[start : start + shards.PHOTOS_A_SHARD])
        file = storage.join(folder, tfrecords.shard_name("train", number, len(starts)))
        tfrecords.write_records(file, (record for some in made for record in some))
    kind: Any = "multi" if any(own[1:] for own in labels.values()) else "single"
    shards.write_target(folder, Target("class", kind, PHOTO, labels=list(label_ids)))
