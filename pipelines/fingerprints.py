"""What TFX's cache cannot see: the content of the data, of the config's files, and of the code."""

import hashlib
from importlib import metadata
from pathlib import Path

from deepfoodie import storage
from deepfoodie.config import Config
from deepfoodie.datasets.dish import Dataset
from deepfoodie.digests import digest
from deepfoodie.encoders.weights import users_files_digest
from deepfoodie.photos.decoding import MAX_PHOTO_BYTES
from deepfoodie.threads import on_all_cores
from deepfoodie.training.related_data import read_classes

PACKAGES = ("deepfoodie", "beam_jobs", "components", "pipelines")
LIBRARIES = ("ingredient-parser-nlp", "keras", "keras-hub", "openvino", "pillow", "scikit-learn")
BLOCK = 256


def fingerprints(dataset: Dataset, config: Config) -> dict[str, str]:
    """By step. A step that reruns takes those after it along, so each names only what is new."""
    backbones = filter(None, (*config.candidates, config.methods.onnx))
    return {
        "Ingest": digest(code_digest(), data_digest(dataset)),
        "SelectBackbone": digest(*map(users_files_digest, backbones)),
        "FineTune": digest(
            _files(config.methods.glove, config.evaluation.splits),
            *map(_related_data, config.methods.pretrain_on),
        ),
    }


def code_digest() -> str:
    root = Path(__file__).parents[1]
    names = [
        f"{package}/{name}"
        for package in PACKAGES
        for name in storage.list_files(str(root / package))
    ]
    sources = [name for name in names if "__pycache__" not in name]
    return digest(
        *sources, _files(*(str(root / name) for name in sources)), *map(metadata.version, LIBRARIES)
    )


def data_digest(dataset: Dataset) -> str:
    state = hashlib.sha256(repr((dataset.layout, dataset.columns, dataset.rejected)).encode())
    for dish in dataset.dishes:
        state.update(repr(dish).encode())
    photos = list(dict.fromkeys(photo for dish in dataset.dishes for photo in dish.photos))
    blocks = [photos[start : start + BLOCK] for start in range(0, len(photos), BLOCK)]
    return digest(state.digest(), *on_all_cores(lambda block: digest(*map(_photo, block)), blocks))


def _related_data(address: str) -> str:
    classes = read_classes(address)
    photos = list(dict.fromkeys(photo for own in classes.values() for photo in own))
    return digest(repr(classes), *on_all_cores(_photo, photos))


def _photo(address: str) -> str:
    try:
        size = 0 if storage.is_remote(address) else storage.size(address)
        return str(size) if size > MAX_PHOTO_BYTES else storage.digest(address)
    except OSError as error:  # Ingest will reject it
        return type(error).__name__


def _files(*addresses: str | None) -> str:
    return digest(*(storage.digest(address) for address in addresses if address))
