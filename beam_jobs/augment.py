"""Writes the sharded TFRecords, with augmented views of the training photos."""

import zipfile
from dataclasses import replace

import apache_beam as beam

from beam_jobs.sharding import new_pipeline, spread
from deepfoodie import progress, storage
from deepfoodie.config import Config
from deepfoodie.datasets.dish import SPLITS
from deepfoodie.digests import digest
from deepfoodie.examples import Example
from deepfoodie.photos.augmenting import augment
from deepfoodie.preparation import shards, tfrecords
from deepfoodie.threads import on_all_cores


def write_dataset(dishes: str, photos: str, vocabulary: str, output: str, config: Config) -> None:
    target, numbers = shards.read_target(vocabulary), shards.shard_numbers(dishes)
    label_ids = {label: number for number, label in enumerate(target.labels)}

    def write(number: int, views: int, seed: int) -> None:
        stored = shards.read_shard(dishes, number)
        pictures = _pictures(photos, number) if any(dish.photos for dish in stored) else {}

        def records(dish: shards.StoredDish) -> list[bytes]:
            own = [pictures[key] for key in dish.photos]
            return [
                tfrecords.serialize(*view, label_ids) for view in _views(dish, own, views, seed)
            ]

        for split in SPLITS:
            if made := on_all_cores(records, [dish for dish in stored if dish.split == split]):
                address = storage.join(output, tfrecords.shard_name(split, number, len(numbers)))
                tfrecords.write_records(address, (record for some in made for record in some))
        progress.advance()

    # A group has many photos already, and nothing trains on their views.
    views = 0 if target.grouped else config.augment.views
    progress.begin("Writing TFRecords", len(numbers))
    with new_pipeline(config.beam) as pipeline:
        _ = spread(pipeline, "Shards", numbers) | beam.Map(write, views, config.seed)
    shards.write_target(output, target)
    lines = "".join(f"{label}\n" for label in target.labels)
    storage.write_bytes(storage.join(output, "vocabulary.txt"), lines.encode())


def _pictures(folder: str, number: int) -> dict[str, bytes]:
    address = shards.shard_address(folder, number, "photos.zip")
    with storage.local_copy(address) as file, zipfile.ZipFile(file) as archive:
        return {key: archive.read(key) for key in archive.namelist()}


def _views(
    dish: shards.StoredDish, photos: list[bytes], count: int, seed: int
) -> list[tuple[Example, list[bytes]]]:
    example = dish.example()
    views = [(example, photos)]
    for view in range(1, 1 + count * (dish.split == "train" and bool(photos))):
        changed = [
            augment(photo, f"{seed}/{key}/{view}")
            for key, photo in zip(dish.photos, photos, strict=True)
        ]
        views.append((replace(example, photos=tuple(map(digest, changed)), view=view), changed))
    return views
