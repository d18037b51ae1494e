"""Dishes between Ingest and Augment: JSON Lines shards, each the unit of one Beam task."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from deepfoodie import storage
from deepfoodie.datasets.dish import Dish, Split
from deepfoodie.digests import digest
from deepfoodie.examples import Example
from deepfoodie.preparation.splits import split_key
from deepfoodie.preparation.targets import Target

PHOTOS_A_SHARD, DISHES_A_SHARD = 512, 4096


@dataclass
class StoredDish:
    id: str
    row: int
    """Its place in the user's data."""
    title: str
    lines: list[str]
    text: str
    photos: list[str]
    """Addresses until Ingest has stored the photos, then their keys."""
    labels: list[str] | None
    group: str | None
    split: Split | None
    family: str
    """The same for dishes that are copies of each other."""
    foods: list[str] = field(default_factory=list)
    allergens: dict[str, str] = field(default_factory=dict)
    """The groups that it contains, each with the line that says so."""
    doubt: str | None = ""
    """Why its other groups are unknown: a line, or an empty text for no list. None if sure."""

    def allergen_state(self, group: str) -> tuple[str, str]:
        """The state and its evidence."""
        if group in self.allergens:
            return "contains", self.allergens[group]
        return ("not listed", "") if self.doubt is None else ("unknown", self.doubt)

    def example(self) -> Example:
        return Example(
            id=self.id,
            title=self.title,
            lines=tuple(self.lines),
            foods=tuple(self.foods),
            text=self.text,
            photos=tuple(self.photos),
            labels=None if self.labels is None else tuple(self.labels),
            group=self.group or "",
            split=self.split or "train",
            family=self.family,
        )


def into_shards(dishes: list[Dish], target: Target) -> Iterator[list[StoredDish]]:
    """In hash order, so that the first shards are a fair sample and a group stays together."""
    keys = [split_key(dish) for dish in dishes]
    shard: list[StoredDish] = []
    photos = 0
    for row in sorted(range(len(dishes)), key=lambda row: (digest(keys[row]), dishes[row].id)):
        dish, values = dishes[row], target.values(dishes[row])
        if photos >= PHOTOS_A_SHARD or len(shard) >= DISHES_A_SHARD:
            yield shard
            shard, photos = [], 0
        shard.append(
            StoredDish(
                id=dish.id,
                row=row,
                title=dish.title,
                lines=list(dish.ingredients),
                text=dish.text,
                photos=list(dish.photos) if "photo" in target.modalities else [],
                labels=None if values is None else list(values),
                group=dish.group,
                split=dish.split,
                family=keys[row],
            )
        )
        photos += len(shard[-1].photos)
    yield shard


def shard_address(folder: str, number: int, kind: str = "dishes.jsonl") -> str:
    return storage.join(folder, "shards", f"{number:05}-{kind}")


def shard_numbers(folder: str) -> list[int]:
    names = storage.list_files(storage.join(folder, "shards"))
    return [int(name.split("-")[0]) for name in names if name.endswith("-dishes.jsonl")]


def write_shard(folder: str, number: int, dishes: Iterable[StoredDish]) -> None:
    lines = "".join(json.dumps(vars(dish)) + "\n" for dish in dishes)
    storage.write_bytes(shard_address(folder, number), lines.encode())


def read_shard(folder: str, number: int) -> list[StoredDish]:
    lines = storage.read_bytes(shard_address(folder, number)).splitlines()
    return [StoredDish(**json.loads(line)) for line in lines]


def read_shards(folder: str) -> Iterator[StoredDish]:
    for number in shard_numbers(folder):
        yield from read_shard(folder, number)


def write_target(folder: str, target: Target) -> None:
    storage.write_json(storage.join(folder, "target.json"), asdict(target))


def read_target(folder: str) -> Target:
    return Target(**storage.read_json(storage.join(folder, "target.json")))


def read_summary(folder: str) -> dict[str, Any]:
    """What a step has to say for the report."""
    return storage.read_json(storage.join(folder, "summary.json"))


def write_summary(folder: str, summary: dict[str, Any]) -> None:
    storage.write_json(storage.join(folder, "summary.json"), summary)
