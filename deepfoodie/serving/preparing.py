"""Dishes to what a model reads, by the same code as in training."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename

import numpy as np

from deepfoodie.cache import cache_folder
from deepfoodie.datasets.collection import photo_problem
from deepfoodie.datasets.dish import Dish
from deepfoodie.digests import digest
from deepfoodie.encoders.frozen import Content
from deepfoodie.encoders.store import FeatureStore
from deepfoodie.examples import Batch, Example
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.photos.decoding import PhotoError
from deepfoodie.photos.resizing import downsize
from deepfoodie.preparation.options import Modality
from deepfoodie.serving.bundle import Bundle
from deepfoodie.threads import on_all_cores

CHUNK, WORTH_STORING = 512, 16


@dataclass(frozen=True)
class Prepared:
    examples: list[Example]
    """A dish each, with only the modalities that were asked for."""
    photos: dict[str, bytes]
    """Downsized, by key."""
    addresses: dict[str, str]
    """By key."""
    problems: list[tuple[str, str]]
    """A dish's id, and why one of its photos could not be used."""


class Preparer:
    def __init__(self, bundle: Bundle, bulk: bool) -> None:
        self.bundle, self.bulk = bundle, bulk
        self._stores: dict[str, FeatureStore] = {}

    @cached_property
    def cleaner(self) -> Cleaner:
        return Cleaner(self.bundle.ingredient_options)

    def foods(self, lines: Sequence[str]) -> tuple[str, ...]:
        foods = self.cleaner.clean_recipe(lines).ingredients if lines else ()
        return tuple(dict.fromkeys(self.bundle.merges.get(food, food) for food in foods))

    def prepare(
        self, dishes: Sequence[Dish], use: Collection[Modality], read: Callable[[str], bytes]
    ) -> Prepared:
        def load(address: str) -> bytes | PhotoError:
            try:
                return downsize(read(address), self.bundle.photo_size)[0]
            except PhotoError as error:
                return error

        wanted = list(
            dict.fromkeys(address for dish in dishes for address in dish.photos if "photo" in use)
        )
        loaded = dict(zip(wanted, on_all_cores(load, wanted), strict=True))
        prepared = Prepared([], {}, {}, [])
        for dish in dishes:
            keys = []
            for address in dish.photos if "photo" in use else ():
                if isinstance(photo := loaded[address], PhotoError):
                    prepared.problems.append((dish.id, photo_problem(basename(address), photo)))
                else:
                    keys.append(key := digest(photo))
                    prepared.photos[key], prepared.addresses[key] = photo, address
            lines = dish.ingredients if "ingredients" in use else ()
            title, text = dish.title * ("title" in use), dish.text * ("text" in use)
            group = dish.group or ""
            prepared.examples.append(
                Example(dish.id, title, lines, self.foods(lines), text, tuple(keys), group=group)
            )
        return prepared

    def encode(
        self,
        examples: Sequence[Example],
        photos: Mapping[str, bytes],
        encoders: Iterable[tuple[Modality, str]],
    ) -> Batch:
        contents: dict[str, dict[str, Content]] = {}
        for modality, name in encoders:
            own = contents.setdefault(name, {})
            for example in examples:
                if modality == "photo":
                    own |= {key: photos[key] for key in example.photos}
                elif example.has(modality):
                    own.update([example.sentence(modality)])
        return Batch(examples, {name: self._vectors(name, own) for name, own in contents.items()})

    def embed(self, examples: Sequence[Example], photos: Mapping[str, bytes]) -> np.ndarray:
        space = self.bundle.space
        return space.embed(self.encode(examples, photos, space.encoders))

    def _vectors(self, name: str, contents: dict[str, Content]) -> dict[str, np.ndarray]:
        encoder = self.bundle.encoders[name]
        if len(contents) <= 2 or not self.bulk:
            return {key: encoder.encode_one(content) for key, content in contents.items()}
        if len(contents) < WORTH_STORING or not os.access(cache_folder(), os.W_OK):
            return dict(zip(contents, encoder.encode(contents.values()), strict=True))
        store = self._stores.setdefault(name, FeatureStore(encoder.key))
        return store.find_or_encode(encoder, contents)


def in_chunks(units: Iterable[list[Dish]]) -> Iterator[list[list[Dish]]]:
    chunk, size = [], 0
    for unit in units:
        chunk.append(unit)
        if (size := size + sum(max(len(dish.photos), 1) for dish in unit)) >= CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
