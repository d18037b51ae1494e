"""Allergens that only a recipe's instructions name, for a person to review."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.instructions import InstructionReader, Recipe
from deepfoodie.preparation.shards import StoredDish


@dataclass(frozen=True)
class Mention:
    """A food in a dish's instructions, with the groups that no ingredient line accounts for."""

    id: str
    title: str
    food: str
    groups: list[str]
    clause: str


def unlisted_mentions(dishes: Iterable[StoredDish], cleaner: Cleaner) -> Iterator[Mention]:
    reader = InstructionReader(cleaner.lexicon)
    for dish in dishes:
        if dish.lines:
            for found in reader.unlisted(Recipe(dish.title, dish.text, dish.foods, dish.allergens)):
                yield Mention(dish.id, dish.title, found.food, found.groups, found.clause)
