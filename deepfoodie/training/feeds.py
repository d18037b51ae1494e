"""An epoch's batches for the trainer, as (inputs, truth, weights), all of one shape.

The last batch is filled up with repeats that weigh nothing. The other weights are equal, and such
that the mean of the batches' weighted sums is the mean over the examples.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import tensorflow as tf

from deepfoodie.examples import Example
from deepfoodie.photos.resizing import pixels

FILES_AT_ONCE, SHUFFLED_PHOTOS = 32, 4096
_COLUMNS = {
    "id": tf.io.FixedLenFeature((), tf.string),
    "view": tf.io.FixedLenFeature((), tf.int64),
    "photos": tf.io.RaggedFeature(tf.string),
}


class Feed(Protocol):
    steps: int

    def epoch(self, number: int) -> tf.data.Dataset:
        """The same batches for the same number, so that a resumed run equals an unbroken one."""


class ArrayFeed:
    """Rows in memory. With a seed they are shuffled."""

    def __init__(
        self, inputs: Sequence[np.ndarray], truth: np.ndarray, batch: int, seed: int | None = None
    ) -> None:
        self.inputs, self.truth, self.seed = inputs, truth, seed
        self.batch = min(batch, len(truth))
        self.steps = math.ceil(len(truth) / self.batch)

    def epoch(self, number: int) -> tf.data.Dataset:
        count = len(self.truth)
        order = np.arange(count)
        if self.seed is not None:
            np.random.default_rng([self.seed, number]).shuffle(order)
        places = np.arange(self.steps * self.batch).reshape(self.steps, -1)
        rows, weights = order[places % count], (places < count) * self.steps / count
        inputs = tuple(array[rows] for array in self.inputs)
        return tf.data.Dataset.from_tensor_slices(
            (inputs, self.truth[rows].astype(np.float32), weights.astype(np.float32))
        )


class PhotoFeed:
    """Every photo of some dishes, streamed from local TFRecords.

    With a seed they are shuffled, half are mirrored, and each dish goes round its views.
    """

    def __init__(
        self,
        files: Sequence[str],
        dishes: Sequence[Example],
        truth: np.ndarray,
        size: int,
        batch: int,
        seed: int | None = None,
    ) -> None:
        self.files, self.size, self.batch, self.seed = files, size, batch, seed
        self.count = sum(len(dish.photos) for dish in dishes)
        self.steps = math.ceil(self.count / batch)
        self._truth = tf.constant(truth)
        ids = tf.constant([dish.id for dish in dishes])
        self._rows = tf.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(ids, tf.range(len(dishes))), -1
        )
        self._views = np.ones(len(dishes), np.int64)
        if seed is not None:
            found = self._records(files).map(lambda r: (r["row"], r["view"])).batch(4096)
            for rows, views in found.as_numpy_iterator():
                np.maximum.at(self._views, rows, views + 1)

    def epoch(self, number: int) -> tf.data.Dataset:
        chance = np.random.default_rng([self.seed or 0, number])
        shuffled = self.seed is not None
        views = tf.constant((np.arange(len(self._views)) + number) % self._views)
        mirrored = tf.constant(shuffled & (chance.random(len(self._views)) < 0.5))

        def each_photo(record: Mapping[str, Any]) -> tf.data.Dataset:
            rows = tf.fill(tf.shape(record["photos"]), record["row"])
            return tf.data.Dataset.from_tensor_slices((record["photos"], rows))

        def decoded(photo: tf.Tensor, row: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            image = tf.numpy_function(self._pixels, [photo, mirrored[row]], tf.uint8, False)
            return tf.ensure_shape(image, (self.size, self.size, 3)), row

        photos = (
            self._records(chance.permutation(self.files))
            .filter(lambda record: record["view"] == views[record["row"]])
            .flat_map(each_photo)
        )
        if shuffled:
            photos = photos.shuffle(SHUFFLED_PHOTOS, chance.integers(1, 2**31), False)
        batches = photos.map(decoded, tf.data.AUTOTUNE).batch(self.batch).map(self._filled)
        return batches.apply(tf.data.experimental.assert_cardinality(self.steps)).prefetch(2)

    def _records(self, files: Any) -> tf.data.Dataset:
        def parsed(record: tf.Tensor) -> dict[str, Any]:
            columns = tf.io.parse_single_example(record, _COLUMNS)
            return {**columns, "row": self._rows.lookup(columns["id"])}

        return (
            tf.data.Dataset.from_tensor_slices(files)
            .interleave(tf.data.TFRecordDataset, FILES_AT_ONCE)
            .map(parsed)
            .filter(lambda record: record["row"] >= 0)
        )

    def _pixels(self, photo: bytes, mirrored: bool) -> np.ndarray:
        image = pixels(photo, self.size)[0]
        return image[:, ::-1] if mirrored else image

    def _filled(self, images: tf.Tensor, rows: tf.Tensor) -> tuple[Any, ...]:
        places, real = tf.range(self.batch), tf.size(rows)
        images, rows = (tf.gather(part, places % real) for part in (images, rows))
        weights = tf.cast(places < real, tf.float32) * (self.steps / self.count)
        return images, tf.cast(tf.gather(self._truth, rows), tf.float32), weights
