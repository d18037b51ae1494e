"""The files and folders that settings name. On Vertex AI they must all be on GCS."""

from collections.abc import Callable
from typing import Any

from deepfoodie import storage
from deepfoodie.config import Config

KEYS = (
    "data.labels",
    "methods.glove",
    "methods.onnx",
    "methods.pretrain_on",
    "evaluation.splits",
    "selection.candidates",
    "selection.backbones",
)
DATA_SETS = "methods.pretrain_on"
PRESET = "keras-hub:"


def named_files(config: Config) -> list[tuple[str, str]]:
    """Each setting's key with an address that it names."""
    found = []

    def note(key: str, address: str) -> str:
        found.append((key, address))
        return address

    with_files_moved(config, note)
    return found


def with_files_moved(config: Config, move: Callable[[str, str], str]) -> Config:
    """`move` takes a setting's key and an address, and gives the address to use instead."""

    def moved(key: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(moved(key, item) for item in value)
        if not value:
            return value
        if not key.startswith("selection.") or value.lower().endswith(".onnx"):
            return move(key, value)
        preset = value.removeprefix(PRESET)
        is_saved = preset != value and not storage.is_remote(preset) and storage.is_folder(preset)
        return PRESET + move(key, preset) if is_saved else value

    for key in KEYS:
        name, field = key.split(".")
        section = getattr(config, name)
        if value := getattr(section, field):
            section = section.model_copy(update={field: moved(key, value)})
            config = config.model_copy(update={name: section})
    return config
