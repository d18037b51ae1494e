"""What a model reads, in training and in prediction: a cleaned dish, or a group of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from deepfoodie.datasets.dish import Split
from deepfoodie.digests import digest
from deepfoodie.preparation.options import MODALITIES, Modality

MAX_SENTENCE = 1000


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    title: str = ""
    lines: tuple[str, ...] = ()
    foods: tuple[str, ...] = ()
    text: str = ""
    photos: tuple[str, ...] = ()
    """Keys of the downsized photos."""
    labels: tuple[str, ...] | None = None
    """None when it is unlabelled."""
    group: str = ""
    split: Split = "test"
    family: str = ""
    view: int = 0
    """0 for the dish itself, and from 1 for its augmented views."""

    def document(self, modality: Modality) -> str:
        return "\n".join(self.lines) if modality == "ingredients" else getattr(self, modality)

    def sentence(self, modality: Modality) -> tuple[str, str]:
        """The key and the text that a sentence encoder gets."""
        text = self.document(modality)[:MAX_SENTENCE]
        return digest(text), text

    def has(self, modality: Modality) -> bool:
        return bool(self.photos if modality == "photo" else self.document(modality))

    @property
    def modalities(self) -> tuple[Modality, ...]:
        return tuple(filter(self.has, MODALITIES))


Vectors = Mapping[str, np.ndarray]
"""One frozen encoder's vectors, by the key of the photo or the sentence."""


@dataclass(frozen=True)
class Batch:
    examples: Sequence[Example]
    vectors: Mapping[str, Vectors]
    """By encoder."""

    def take(self, rows: Iterable[int]) -> "Batch":
        return Batch([self.examples[row] for row in rows], self.vectors)


def by_group(dishes: Iterable[Example]) -> list[Example]:
    """One example a group, under the group's name. A dish in no group stands alone."""
    groups: dict[tuple[bool, str], list[Example]] = {}
    for dish in dishes:
        groups.setdefault((bool(dish.group), dish.group or dish.id), []).append(dish)
    return [_joined(name, members) for (_, name), members in groups.items()]


def _joined(name: str, dishes: list[Example]) -> Example:
    def union(part: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item for dish in dishes for item in getattr(dish, part) or ()))

    return replace(
        dishes[0],
        id=name,
        title="\n".join(dict.fromkeys(dish.title for dish in dishes if dish.title)),
        text="\n".join(dict.fromkeys(dish.text for dish in dishes if dish.text)),
        lines=union("lines"),
        foods=union("foods"),
        photos=union("photos"),
        labels=union("labels") if any(dish.labels is not None for dish in dishes) else None,
    )


def label_sentence(label: str) -> tuple[str, str]:
    """The key and the caption that a backbone's text tower gets for a label."""
    caption = f"a photo of {label.replace('_', ' ')}."
    return digest(caption), caption
