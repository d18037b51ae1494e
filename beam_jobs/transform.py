"""TF Transform builds the target's vocabulary from the training split."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import apache_beam as beam
import pyarrow as pa
import tensorflow as tf
import tensorflow_transform as tft
import tensorflow_transform.beam as tft_beam
from apache_beam.options.pipeline_options import GoogleCloudOptions
from tfx_bsl.tfxio.tensor_adapter import TensorAdapterConfig
from tfx_bsl.tfxio.tensor_representation_util import InferTensorRepresentationsFromSchema

from beam_jobs.sharding import new_pipeline, spread
from deepfoodie import progress, storage
from deepfoodie.config import Config
from deepfoodie.errors import UserError
from deepfoodie.preparation import shards

VOCABULARY = "labels"


def build_vocabulary(dishes: str, output: str, config: Config) -> None:
    target, options = shards.read_target(dishes), config.vocabulary
    several = target.kind == "multi"
    # A small set would keep nothing at the usual threshold.
    usual = min(options.min_dishes, 2) if _is_small(dishes) else options.min_dishes
    min_dishes = usual if several else 1

    def preprocess(inputs: dict[str, Any]) -> dict[str, Any]:
        ids = tft.compute_and_apply_vocabulary(
            inputs["labels"],
            frequency_threshold=min_dishes,
            top_k=options.max_size if several else None,
            vocab_filename=VOCABULARY,
        )
        return {"label_ids": ids}

    progress.begin("Building the vocabulary")
    schema = tft.DatasetMetadata.from_feature_spec(
        {"labels": tf.io.VarLenFeature(tf.string)}
    ).schema
    adapter = TensorAdapterConfig(
        pa.schema([("labels", pa.large_list(pa.large_binary()))]),
        InferTensorRepresentationsFromSchema(schema),
    )
    pipeline = new_pipeline(config.beam)
    # TF Transform reads and writes with TensorFlow's own client: remote workers need the bucket.
    shared = pipeline.options.view_as(GoogleCloudOptions).temp_location
    with tempfile.TemporaryDirectory() as scratch:
        work = storage.join(output, "work") if shared else scratch
        with pipeline, tft_beam.Context(temp_dir=work):
            batches = spread(pipeline, "Shards", shards.shard_numbers(dishes)) | beam.FlatMap(
                _training_labels, dishes
            )
            function = (batches, adapter) | tft_beam.AnalyzeDataset(preprocess)
            _ = function | tft_beam.WriteTransformFn(storage.join(work, "result"))
        storage.copy_folder(storage.join(work, "result"), output)
        storage.delete(storage.join(output, "work"))

    text = storage.read_bytes(storage.join(output, "transform_fn", "assets", VOCABULARY)).decode()
    labels = [line for line in text.split("\n") if line]
    if len(labels) < 2:
        raise UserError(
            f"Fewer than two values of {target.name} have {min_dishes} or more training dishes. "
            "Add dishes, or lower vocabulary.min_dishes."
        )
    shards.write_target(output, replace(target, labels=labels))


def _is_small(dishes: str) -> bool:
    return shards.shard_numbers(dishes) == [0] and len(shards.read_shard(dishes, 0)) < 100


def _training_labels(number: int, dishes: str) -> Iterator[pa.RecordBatch]:
    labels = [
        d.labels for d in shards.read_shard(dishes, number) if d.split == "train" and d.labels
    ]
    if labels:
        yield pa.record_batch({"labels": pa.array(labels, pa.large_list(pa.large_binary()))})
