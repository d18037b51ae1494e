"""Train, validation and test, by a hash that adding dishes does not change."""

from collections.abc import Iterable
from dataclasses import dataclass

from scipy.cluster.hierarchy import DisjointSet

from deepfoodie.datasets.dish import SPLITS, Dish, Split
from deepfoodie.digests import digest, fraction
from deepfoodie.preparation.options import IngestOptions
from deepfoodie.preparation.targets import Target

PLACEHOLDER_COPIES = 50
"""A photo on more dishes than this is a stand-in, and would swamp a held-out split."""

Member = tuple[str, str]
"""A dish's split key, and the split that the data gave it or an empty text."""


def split_key(dish: Dish) -> str:
    """Dishes with one key share a split: a group's, or recipes that are the same word for word."""
    if dish.group:
        return f"group {dish.group}"
    if dish.photos:
        return dish.id
    return digest(dish.title.lower(), *sorted(map(str.lower, dish.ingredients)), dish.text)


@dataclass(frozen=True)
class Family:
    """Dishes that share a photo."""

    key: str
    split: Split | None


def families(pairs: Iterable[tuple[Member, Member]]) -> dict[str, Family]:
    joined = DisjointSet()
    for pair in pairs:
        for member in pair:
            joined.add(tuple(member))
        joined.merge(*map(tuple, pair))
    found: dict[str, Family] = {}
    for members in joined.subsets():
        given = [split for split in SPLITS if any(split == own for _, own in members)]
        split = given[-1] if given else "train" if len(members) > PLACEHOLDER_COPIES else None
        found |= dict.fromkeys((key for key, _ in members), Family(min(members)[0], split))
    return found


@dataclass(frozen=True)
class Splitter:
    options: IngestOptions
    seed: int
    given: frozenset[str]
    """The splits in which the data has labelled dishes. The others are carved from training."""

    @classmethod
    def of(
        cls, dishes: list[Dish], target: Target, options: IngestOptions, seed: int
    ) -> "Splitter":
        given = frozenset(dish.split for dish in dishes if dish.split and target.is_labelled(dish))
        return cls(options, seed, given)

    def split(self, key: str, own: Split | None, family: Family | None = None) -> Split:
        own = own or (family.split if family else None)
        if own in ("validation", "test"):
            return own
        if family and family.split == "train" and not self.given:
            return "train"
        draw = fraction(str(self.seed), family.key if family else key)
        if draw < self.options.test_share and "test" not in self.given:
            return "test"
        if 1 - draw <= self.options.validation_share and "validation" not in self.given:
            return "validation"
        return "train"
