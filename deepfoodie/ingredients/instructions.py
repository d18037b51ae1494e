"""Allergens that a recipe's instructions bring in, and its list does not.

Most foods in instructions are no news: they are listed, or the recipe makes them, or they are only
a figure of speech.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from deepfoodie.ingredients.lexicon import Food, Lexicon, allergens_in
from deepfoodie.ingredients.prose import Naming, clauses, foods_in_prose
from deepfoodie.ingredients.tokens import keys_of

_OTHER_SENSES = frozenset(
    map(keys_of, ["curd", "elbow", "gummy", "pasty", "red hots", "rose", "til"])
)
# No recipe makes these or their kinds, whatever parts the lexicon gives them.
_BOUGHT = frozenset([
    "nut", "nut flour", "nut oil", "seafood", "fruit", "mustard", "miso", "tamari", "hoisin sauce",
    "oyster sauce", "worcestershire sauce", "matzo meal", "panko", "seitan", "wheat starch",
])  # fmt: skip
_COMPARED = re.compile(
    r"(?:\b(?<!you )(?<!you'd )like|\bresembl\w+|\bthan|\bas \w+ as|\b(?:size|colou?r|texture"
    r"|consistency|shape|width|thickness|that) of|\b(?:called|instead of|in place of|without))"
    r"(?: (?!with\b|then\b|and\b)[\w-]+,?){0,4} $",
    re.I,
)
_NOT_EATEN = re.compile(
    r"[- ](?:sized?|shaped?|like|colou?red|brown|pots?|glass(?:es)?|goblets?|bottles?|cartons?)\b",
    re.I,
)
_FISHING = re.compile(r"\bfish(?:ed)? (?:out|(?:it|them|the \w+(?: \w+)?) (?:out|from))\b", re.I)
_PAIRING = re.compile(r"\$\d|\s'\d\d\b|\b(?:19|20)\d\d\b|\b(?:drink|pairs?|match|bodied)\b", re.I)
_ADDED = re.compile(
    r"\b(?:with|add(?:ing)?|(?:stir|mix|whisk|fold|beat) in|combine|use|substitute"
    r"|serv\w+(?: [\w-]+){0,3} (?:on|over|in))\b(?:(?!\b(?:until|then|to|into|over|on)\b).)*$",
    re.I,
)
_MET_BEFORE = re.compile(r"\b(?:the|remaining|reserved|each|prepared|cooled)(?: \w+)? $", re.I)
_STANDS_ALONE = re.compile(r"(?:^|\b(?:lightly|generously|with) )$", re.I)


@dataclass(frozen=True)
class Recipe:
    title: str
    text: str
    foods: Sequence[str]
    groups: Collection[str]
    """The foods and the allergen groups of its lines."""


@dataclass(frozen=True)
class Unlisted:
    food: str
    groups: list[str]
    """Those that no ingredient line has."""
    clause: str


class InstructionReader:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._keys_of = lexicon, lru_cache(1 << 16)(keys_of)
        self._by_last_word = defaultdict(list)
        for keys, food in lexicon.spellings.items():
            if food.allergens and keys not in lexicon.idle_in_prose:
                self._by_last_word[keys[-1]].append((frozenset(keys), food.allergens))

    def unlisted(self, recipe: Recipe) -> Iterator[Unlisted]:
        """Each further group once."""
        told, made = set(recipe.groups), set[Food]()
        worth = (clause for clause in clauses(recipe.text) if self._may_be_news(clause, told))
        for naming in foods_in_prose("\n".join(worth), self._lexicon):
            food = naming.food
            if food.allergens <= told or food in made or _is_figure_of_speech(naming):
                continue
            # One that is first met in passing comes from an earlier step.
            if self._is_prepared(food) and (not _is_added(naming) or self._is_made(naming, recipe)):
                made.add(food)
            elif not self._is_listed(naming, recipe):
                yield Unlisted(food.name, sorted(food.allergens - told), naming.clause)
                told |= food.allergens

    def _may_be_news(self, clause: str, told: set[str]) -> bool:
        """Reading is slow, and few clauses hold every word of a food with a further group."""
        words = set(chain.from_iterable(map(self._keys_of, clause.split())))
        return any(
            keys <= words and not groups <= told
            for word in self._by_last_word.keys() & words
            for keys, groups in self._by_last_word[word]
        )

    def _kinds(self, food: Food) -> list[Food]:
        return [food, *(self._lexicon.foods[name] for name in self._lexicon.parents(food))]

    def _parts(self, food: Food) -> list[Food]:
        """A bun has bread's."""
        names = next((kind.parts for kind in self._kinds(food) if kind.parts), ())
        return [self._lexicon.foods[name] for name in names]

    def _is_prepared(self, food: Food) -> bool:
        """As pesto or bread, which a recipe may make. Flour and soy sauce come from a shop."""
        if any(kind.name in _BOUGHT for kind in self._kinds(food)):
            return False
        if keys_of(food.name)[-1:] in self._lexicon.idle_in_prose:
            return True
        if not (parts := self._parts(food)):  # A spice blend has several groups, and milk one.
            return len(food.allergens) > 1
        has_more = not food.allergens <= allergens_in(parts)
        return has_more or len(parts) > 2 or any(part.parts for part in parts)

    def _is_made(self, naming: Naming, recipe: Recipe) -> bool:
        """The title names it, or the list has what it takes."""
        parts = self._parts(naming.food)
        held = set().union(*map(self._lexicon.held_by, self._known(recipe)))
        certain = allergens_in(parts)
        return (
            naming.piece.keys[-1] in keys_of(recipe.title)
            or (bool(certain) and certain <= set(recipe.groups))
            or 2 * sum(part.name in held for part in parts) > len(parts) > 1
        )

    def _known(self, recipe: Recipe) -> list[Food]:
        return list(filter(None, map(self._lexicon.foods.get, recipe.foods)))

    def _is_listed(self, naming: Naming, recipe: Recipe) -> bool:
        if any(naming.food in self._kinds(food) for food in self._known(recipe)):
            return True
        # "The milk" is the coconut milk of the list, but "brush with milk" may be another.
        heads = {self._keys_of(name)[-1:] for name in recipe.foods}
        return naming.piece.keys in heads and not _STANDS_ALONE.search(_before(naming))


def _before(naming: Naming) -> str:
    return naming.clause[max(0, naming.piece.start - 120) : naming.piece.start]


def _is_added(naming: Naming) -> bool:
    before = _before(naming)
    return bool(_ADDED.search(before)) and not _MET_BEFORE.search(before)


def _is_figure_of_speech(naming: Naming) -> bool:
    """A comparison, a word in another sense, or a wine to drink beside the dish."""
    clause, piece = naming.clause, naming.piece
    return bool(
        piece.keys in _OTHER_SENSES
        or _COMPARED.search(_before(naming))
        or _NOT_EATEN.match(clause, piece.end)
        or _FISHING.match(clause, piece.start)
        or (naming.food.allergens == {"sulfite"} and _PAIRING.search(clause))
    )
