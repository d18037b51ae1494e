"""The catalogue on disk: one Arrow file, so that it is replaced whole and read by memory map."""

import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from deepfoodie import storage
from deepfoodie.clustering.space import WIDTH
from deepfoodie.digests import digest
from deepfoodie.errors import UserError
from deepfoodie.examples import Example
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.photos.copies import signature
from deepfoodie.photos.decoding import decode

FILE = "catalogue/dishes.arrow"
THUMBNAIL_SIDE = 288
_TEXT, _TEXTS = pa.large_string(), pa.list_(pa.string())
SCHEMA = pa.schema(
    {
        "id": _TEXT,
        "title": _TEXT,
        "lines": _TEXTS,
        "text": _TEXT,
        "labels": _TEXTS,
        "ingredients": _TEXTS,
        # What `--with` and `--without` look at, and whether every line was understood.
        "listed": _TEXTS,
        "held": _TEXTS,
        "allergens": _TEXTS,
        "understood": pa.bool_(),
        "vector": pa.list_(pa.float32(), WIDTH),
        "cluster": pa.int32(),
        "thumbnail": pa.large_binary(),
        # Three ways to be a copy of another dish.
        "family": _TEXT,
        "recipe": _TEXT,
        "signature": pa.binary(),
        "fingerprint": _TEXT,
        # A digest of its words in the run's data, or null if that had no such dish.
        "trained": _TEXT,
        # Only for a dish that `index` wrote, so that a later model can place it again.
        "photos": pa.list_(pa.large_binary()),
    }
)


@dataclass(frozen=True)
class Catalogue:
    dishes: pa.Table
    removed: Mapping[str, str | None]
    """The ids that `index` took out, each with its `trained` digest."""


def fingerprint(dish: Example) -> str:
    return digest(json.dumps([dish.title, dish.lines, dish.text, dish.photos, dish.labels or []]))


def entry(dish: Example, vector: np.ndarray, cluster: int, cleaner: Cleaner) -> dict[str, Any]:
    """A row of the catalogue but for its `photo_cells`, as of a dish that the run's data had."""
    recipe = cleaner.clean_recipe(dish.lines)
    words = sorted(line.lower() for line in dish.lines)
    return {
        "id": _valid(dish.id),
        "title": _valid(dish.title),
        "lines": list(map(_valid, dish.lines)),
        "text": _valid(dish.text),
        "labels": dish.labels and list(map(_valid, dish.labels)),
        "ingredients": dish.foods,
        "listed": sorted(cleaner.listed_foods(dish.lines).union(dish.foods)),
        "held": sorted(cleaner.foods_in(dish.lines).union(dish.foods)),
        "allergens": [group for group, s in recipe.allergens.items() if s.state == "contains"],
        "understood": recipe.understood,
        "vector": vector,
        "cluster": cluster,
        # A group's dishes are one family without being copies.
        "family": None if dish.group else dish.family or None,
        "recipe": digest(json.dumps([dish.title.lower(), words])) if words else None,
        "fingerprint": fingerprint(dish),
        "trained": digest(json.dumps([dish.title, dish.lines, dish.text])),
    }


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()


def photo_cells(photo: bytes | None) -> dict[str, bytes]:
    if not photo:
        return {}
    image, file = decode(photo), io.BytesIO()
    marks = signature(image).tobytes()
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    image.save(file, "JPEG", quality=75, optimize=True)
    return {"signature": marks, "thumbnail": file.getvalue()}


def as_table(entries: Sequence[Mapping[str, Any]]) -> pa.Table:
    return pa.Table.from_pylist(entries, SCHEMA)


def write_catalogue(
    bundle: str, tables: Iterable[pa.Table], model_id: str, removed: Mapping[str, str | None]
) -> None:
    schema = SCHEMA.with_metadata({"model_id": model_id, "removed": json.dumps(removed)})
    with storage.writing(storage.join(bundle, FILE)) as file, pa.ipc.new_file(file, schema) as out:
        for table in tables:
            out.write_table(table)


def read_catalogue(file: Path, model_id: str | None = None) -> Catalogue:
    """What was read stays whole when the file is replaced."""
    try:
        dishes = pa.ipc.open_file(pa.memory_map(str(file))).read_all()
    except (FileNotFoundError, pa.ArrowInvalid) as error:
        raise UserError(
            f"The model's {FILE} is missing or damaged. Copy it again, or repeat `deepfoodie run`."
        ) from error
    notes = dishes.schema.metadata
    if model_id not in (None, notes[b"model_id"].decode()):
        raise UserError(f"{FILE} belongs to another model than {model_id}. Load the run again.")
    return Catalogue(dishes, json.loads(notes[b"removed"]))
