"""Frozen features for every photo and sentence that the feature store does not have yet."""

from contextlib import ExitStack
from typing import Any

import apache_beam as beam

from beam_jobs.sharding import new_pipeline, spread
from deepfoodie import progress, storage
from deepfoodie.config import Config
from deepfoodie.encoders.frozen import FrozenEncoder
from deepfoodie.encoders.library import load_encoder
from deepfoodie.encoders.store import FeatureStore
from deepfoodie.preparation import tfrecords
from deepfoodie.training.data import load_data
from deepfoodie.training.features import (
    Needs,
    encoder_address,
    photo_needs,
    plan_needs,
    save_features,
)
from deepfoodie.training.planning import Plan

SENTENCES_A_TASK = 2048


class _Encode(beam.DoFn):
    def __init__(self, encoder: str, key: str, cache: str) -> None:
        self.address, self.key, self.cache = encoder, key, cache

    def setup(self) -> None:
        self.files = ExitStack()
        self.encoder = FrozenEncoder(self.files.enter_context(storage.local_copy(self.address)))

    def process(self, task: tuple[str | None, list[Any]]) -> None:
        if self.encoder.key != self.key:
            # This worker's processor is not the launcher's. Full precision is right for any key.
            self.encoder.precision = "f32"
        records, wanted = task
        contents = tfrecords.read_photos([records], wanted) if records else wanted
        FeatureStore(self.key, self.cache).encode(self.encoder, contents)

    def teardown(self) -> None:
        del self.encoder
        self.files.close()


def encode_planned(records: str, plan: str, output: str, config: Config) -> None:
    data = load_data(records, config.encoding.view_budget)
    for name, needs in plan_needs(Plan.read(plan), data).items():
        _encode(load_encoder(name, config.encoding.exact), needs, output, config)


def encode_tuned(records: str, model: str, output: str, config: Config) -> None:
    """The encoders that FineTune left beside its winners, if it left any."""
    folder = storage.join(model, "encoders")
    for name in sorted({file.partition("/")[0] for file in storage.list_files(folder)}):
        needs = photo_needs(load_data(records, config.encoding.view_budget))
        with storage.local_copy(storage.join(folder, name)) as local:
            _encode(FrozenEncoder(local), needs, output, config)


def _encode(frozen: FrozenEncoder, needs: Needs, output: str, config: Config) -> None:
    # In the artifact, workers can reach the encoder, and so can Push.
    encoder = encoder_address(output, frozen.name)
    storage.link_folder(str(frozen.folder), encoder)
    store = FeatureStore(frozen.key, config.cache)
    vectors = store.find(needs.keys())
    missing = set(needs.keys()) - set(vectors)
    if missing:
        progress.begin(f"Encoding with {frozen.name}", len(missing))
        with new_pipeline(config.beam) as pipeline:
            tasks = spread(pipeline, "Tasks", _tasks(needs, set(missing)))
            _ = tasks | beam.ParDo(_Encode(encoder, frozen.key, store.root))
        vectors |= store.find(missing)
    save_features(output, frozen.name, vectors)


def _tasks(needs: Needs, missing: set[str]) -> list[tuple[str | None, list[Any]]]:
    sentences = [item for item in needs.sentences.items() if item[0] in missing]
    tasks: list[tuple[str | None, list[Any]]] = [
        (None, sentences[start : start + SENTENCES_A_TASK])
        for start in range(0, len(sentences), SENTENCES_A_TASK)
    ]
    for records, keys in needs.photos.items():
        if wanted := sorted(missing.intersection(keys)):
            missing.difference_update(wanted)
            tasks.append((records, wanted))
    return tasks
