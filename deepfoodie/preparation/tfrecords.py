"""The run's `dataset/`. docs/run-folder.md gives the schema."""

import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import tensorflow as tf

from deepfoodie import storage
from deepfoodie.datasets.dish import SPLITS
from deepfoodie.examples import Example

_TEXTS = ("id", "title", "text", "group", "split", "family")
_LISTS = {"lines": "lines", "foods": "ingredients", "photos": "photo_keys", "labels": "labels"}


def shard_name(split: str, number: int, count: int) -> str:
    return f"{split}-{number:05}-of-{count:05}.tfrecord"


def record_files(folder: str, splits: Sequence[str] = SPLITS) -> list[str]:
    names = [name for name in storage.list_files(folder) if name.endswith(".tfrecord")]
    return [storage.join(folder, n) for split in splits for n in names if n.startswith(f"{split}-")]


def serialize(example: Example, photos: Sequence[bytes], label_ids: Mapping[str, int]) -> bytes:
    record = tf.train.Example()
    features = record.features.feature
    for name in _TEXTS:
        features[name].bytes_list.value.append(getattr(example, name).encode(errors="replace"))
    for attribute, name in _LISTS.items():
        values = getattr(example, attribute) or ()
        features[name].bytes_list.value.extend(value.encode(errors="replace") for value in values)
    features["photos"].bytes_list.value.extend(photos)
    known = [label_ids[label] for label in example.labels or () if label in label_ids]
    features["label_ids"].int64_list.value.extend(known)
    features["labelled"].int64_list.value.append(int(example.labels is not None))
    features["view"].int64_list.value.append(example.view)
    return record.SerializeToString(deterministic=True)


def write_records(address: str, records: Iterable[bytes]) -> None:
    # TensorFlow has its own client for gs://, which ignores the settings of ours.
    with tempfile.TemporaryDirectory() as scratch:
        file = str(Path(scratch, "records"))
        with tf.io.TFRecordWriter(file) as writer:
            for record in records:
                writer.write(record)
        storage.copy_file(file, address)


def read_examples(address: str) -> Iterator[Example]:
    for features in _features(address):
        fields: dict[str, Any] = {n: features[n].bytes_list.value[0].decode() for n in _TEXTS}
        for attribute, name in _LISTS.items():
            values = features[name].bytes_list.value
            fields[attribute] = tuple(sys.intern(value.decode()) for value in values)
        if not features["labelled"].int64_list.value[0]:
            fields["labels"] = None
        yield Example(**fields, view=features["view"].int64_list.value[0])


def read_photos(addresses: Iterable[str], keys: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each wanted photo once, with its key. It reads no further than it must."""
    wanted = {key.encode() for key in keys}
    for address in addresses:
        if not wanted:
            return
        for features in _features(address):
            for place, key in enumerate(features["photo_keys"].bytes_list.value):
                if key in wanted:
                    wanted.remove(key)
                    yield key.decode(), features["photos"].bytes_list.value[place]


def _features(address: str) -> Iterator[Any]:
    with storage.local_copy(address) as file:
        # Six times as quick as a tf.data pipeline, which takes long to start for each file.
        for record in tf.compat.v1.io.tf_record_iterator(str(file)):
            yield tf.train.Example.FromString(record).features.feature
