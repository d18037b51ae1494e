"""Which frozen features a plan needs, and the artifact that holds them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from deepfoodie import progress, storage
from deepfoodie.config import Config
from deepfoodie.encoders.backbones import SENTENCE_ENCODERS, find_backbone
from deepfoodie.encoders.frozen import FrozenEncoder
from deepfoodie.encoders.library import file_name
from deepfoodie.encoders.store import FeatureStore
from deepfoodie.examples import Vectors, label_sentence
from deepfoodie.training.data import TrainingData, load_data
from deepfoodie.training.kernels import EXACT_ROWS
from deepfoodie.training.methods import PROSE, Method
from deepfoodie.training.planning import Plan


@dataclass(frozen=True)
class Needs:
    photos: dict[str, list[str]] = field(default_factory=dict)
    """Keys, by the TFRecord file that holds the photos."""
    sentences: dict[str, str] = field(default_factory=dict)
    """Texts, by key."""

    def keys(self) -> list[str]:
        return [*(key for keys in self.photos.values() for key in keys), *self.sentences]


def photo_needs(data: TrainingData) -> Needs:
    return Needs(
        {file: [key for e in held for key in e.photos] for file, held in data.files.items()}
    )


def plan_needs(plan: Plan, data: TrainingData) -> dict[str, Needs]:
    """By encoder."""
    needs = {}
    for method in plan.methods:
        if "photo" in method.reads:
            needs[method.backbone] = photo_needs(data)
            if "text tower" in method.needs:
                tower = needs.setdefault(str(find_backbone(method.backbone).text_tower), Needs())
                tower.sentences.update(_captions(method, data))
    if plan.sentences in SENTENCE_ENCODERS:
        prose = [modality for modality in PROSE if modality in data.target.modalities]
        examples = [*data.dishes, *data.examples]
        sentences = dict(
            e.sentence(modality) for e in examples for modality in prose if e.has(modality)
        )
        needs[plan.sentences] = Needs(sentences=sentences)
    return needs


def _captions(method: Method, data: TrainingData) -> list[tuple[str, str]]:
    if "titles" not in method.needs:
        return list(map(label_sentence, data.target.labels))
    # No more than the head can use. The first are a fair sample, and are for training.
    titled = [e for e in data.examples if e.title and e.labels is not None and e.split != "test"]
    return [example.sentence("title") for example in titled[:EXACT_ROWS]]


def photo_vectors(
    encoder: FrozenEncoder, keys: set[str], data: TrainingData, cache: str | None, task: str = ""
) -> Vectors:
    """A sample's vectors, through the store and in this process. A `task` gets a progress bar."""
    store = FeatureStore(encoder.key, cache)
    vectors = store.find(keys)
    if missing := keys - set(vectors):
        from deepfoodie.preparation.tfrecords import read_photos

        files = [
            file for file, own in photo_needs(data).photos.items() if missing.intersection(own)
        ]
        with progress.listening(progress.listener() if task else progress.Listener()):
            progress.begin(task, len(missing))
            vectors |= store.encode(encoder, read_photos(files, missing))
    return vectors


def encoder_address(folder: str, name: str) -> str:
    """Where an artifact or a bundle keeps a FrozenEncoder."""
    return storage.join(folder, "encoders", file_name(name))


def save_features(folder: str, name: str, vectors: Vectors) -> None:
    keys = sorted(vectors)
    stem = storage.join(folder, "features", file_name(name))
    with storage.writing(f"{stem}.npy") as file:
        np.save(file, np.array([vectors[key] for key in keys]))
    storage.write_json(f"{stem}.json", {"encoder": name, "keys": keys})


def load_with_features(records: str, features: Sequence[str], config: Config) -> TrainingData:
    data = load_data(records, config.encoding.view_budget)
    data.vectors = load_features(*features)
    return data


def load_features(*folders: str) -> dict[str, Vectors]:
    features: dict[str, Vectors] = {}
    for folder in (storage.join(folder, "features") for folder in folders):
        for name in storage.list_files(folder):
            if name.endswith(".json"):
                index = storage.read_json(storage.join(folder, name))
                with storage.local_copy(storage.join(folder, Path(name).stem + ".npy")) as file:
                    features[index["encoder"]] = dict(
                        zip(index["keys"], np.load(file), strict=True)
                    )
    return features
