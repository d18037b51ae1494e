"""What every reader yields. Nothing after a reader knows the form of the user's files."""

from dataclasses import dataclass, field
from typing import Literal

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")


@dataclass(frozen=True, slots=True)
class Dish:
    id: str
    title: str = ""
    ingredients: tuple[str, ...] = ()
    """The raw lines."""
    text: str = ""
    photos: tuple[str, ...] = ()
    """Local paths or gs:// addresses."""
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Values by label name. A missing name means unlabelled; an empty tuple, that none apply."""
    group: str | None = None
    """The restaurant, say, that the labels really belong to."""
    split: Split | None = None


@dataclass(frozen=True, slots=True)
class Rejection:
    """A dish, or one photo of a dish, that cannot be used."""

    id: str
    reason: str


@dataclass(frozen=True)
class Dataset:
    layout: str
    """The form that was recognised, such as `table`, `class-folders` or `yelp`."""
    dishes: list[Dish]
    rejected: list[Rejection] = field(default_factory=list)
    columns: dict[str, str | list[str]] = field(default_factory=dict)
    """Which column was taken for which role."""

    @property
    def label_names(self) -> list[str]:
        return sorted({name for dish in self.dishes for name in dish.labels})
