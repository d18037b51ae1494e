"""Saves fitted parts as JSON and plain arrays. There is no pickle: only listed types are built."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

Part = TypeVar("Part", bound=type)
_TYPES: dict[str, type] = {}
_NAMES: dict[type, str] = {}


def storable(name: str) -> Callable[[Part], Part]:
    """For dataclasses. The name and the fields' names are part of the bundle's format."""

    def register(kind: Part) -> Part:
        _TYPES[name], _NAMES[kind] = kind, name
        return kind

    return register


def is_storable(value: Any) -> bool:
    if type(value) in _NAMES:
        return all(is_storable(getattr(value, field.name)) for field in fields(value))
    if isinstance(value, list | tuple):
        return all(map(is_storable, value))
    return not is_dataclass(value)


def save(content: Any, stem: Path) -> None:
    """Writes STEM.json and STEM.npz. A part that is used twice is stored once."""
    arrays: dict[str, Any] = {}
    parts: list[dict[str, Any]] = []
    places: dict[int, int] = {}

    def flatten(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := str(len(arrays))] = value
            return {"array": name}
        if sparse.issparse(value):
            rows = value.tocsr()
            return {"sparse": flatten([rows.data, rows.indices, rows.indptr, rows.shape])}
        if type(value) in _NAMES:
            if id(value) not in places:
                own = {field.name: flatten(getattr(value, field.name)) for field in fields(value)}
                places[id(value)] = len(parts)
                parts.append({"type": _NAMES[type(value)], "fields": own})
            return {"part": places[id(value)]}
        if isinstance(value, dict):
            return {"mapping": {key: flatten(item) for key, item in value.items()}}
        if isinstance(value, list | tuple):
            return [flatten(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    root = flatten(content)
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".json").write_text(json.dumps({"root": root, "parts": parts}))
    np.savez(stem.with_suffix(".npz"), **arrays)


def load(stem: Path) -> Any:
    """The modules that define the parts must have been imported."""
    saved = json.loads(stem.with_suffix(".json").read_bytes())
    parts: list[Any] = []

    def build(value: Any) -> Any:
        match value:
            case list():
                return [build(item) for item in value]
            case {"array": name}:
                return arrays[name]
            case {"sparse": pieces}:
                *rows, shape = build(pieces)
                return sparse.csr_matrix(tuple(rows), shape=tuple(shape))
            case {"part": place}:
                return parts[place]
            case {"mapping": items}:
                return {key: build(item) for key, item in items.items()}
        return value

    with np.load(stem.with_suffix(".npz")) as arrays:
        for part in saved["parts"]:
            parts.append(_TYPES[part["type"]](**build({"mapping": part["fields"]})))
        return build(saved["root"])
