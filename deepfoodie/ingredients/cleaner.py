"""Raw ingredient lines to canonical foods and allergens."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Literal

from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS, AllergenState, group_named
from deepfoodie.ingredients.lexicon import Food, allergens_in, built_in_lexicon
from deepfoodie.ingredients.merging import careful_merges, published_merges
from deepfoodie.ingredients.nouns import noun_name
from deepfoodie.ingredients.options import IngredientOptions
from deepfoodie.ingredients.reading import read_line
from deepfoodie.ingredients.tokens import keys_of

# Whoever avoids one of these foods means all that carries its allergen.
_SOURCES = {
    "dairy": "milk", "egg": "egg", "peanut": "nut", "tree nut": "nut", "fish": "seafood",
    "shellfish": "seafood",
}  # fmt: skip


@dataclass(frozen=True)
class CleanLine:
    line: str
    names: tuple[str, ...]
    """The foods as written, alternatives included."""
    ingredients: tuple[str, ...]
    """Canonical names. Of alternatives, the first."""
    allergens: tuple[str, ...]
    """Groups that anything in the line contains or usually contains."""
    understood: bool
    """False for a placeholder, or a food that we do not know."""


@dataclass(frozen=True)
class CleanRecipe:
    lines: tuple[CleanLine, ...]
    ingredients: tuple[str, ...]
    """Canonical, unique and in order. Foods that we do not know are here under their own names."""
    unknown: tuple[str, ...]
    """Names of the foods that we do not know."""
    allergens: dict[str, AllergenState]
    understood: bool
    """False if the list is empty or a line is not understood: no group is then "not listed"."""

    @property
    def food_lines(self) -> tuple[CleanLine, ...]:
        return tuple(line for line in self.lines if line.ingredients)


class Cleaner:
    def __init__(self, options: IngredientOptions | None = None) -> None:
        self.options = options or IngredientOptions()
        self.lexicon = built_in_lexicon().extended(self.options)
        self._read = lru_cache(maxsize=1 << 15)(partial(read_line, lexicon=self.lexicon))
        self._stop_words = set(map(keys_of, self.options.stop_words))
        stopped = map(self.lexicon.find, self.options.stop_words)
        self._stopped = {food.name for food in stopped if food}

    def __reduce__(self) -> tuple[Any, ...]:
        return Cleaner, (self.options,)

    def clean_line(self, line: str) -> CleanLine:
        reading = self._read(line)
        names = reading.names
        ingredients = tuple(f.name for f in reading.listed if f.name not in self._stopped)
        if self.options.cleaner == "nouns":
            name = noun_name(line, self.lexicon, self._stop_words)
            names = ingredients = (name,) if name else ()
        allergens = tuple(sorted(allergens_in(reading.mentioned)))
        return CleanLine(line, names, ingredients, allergens, reading.understood)

    def clean_recipe(self, lines: Iterable[str]) -> CleanRecipe:
        cleaned = tuple(map(self.clean_line, _each(lines)))
        readings = [self._read(line.line) for line in cleaned]
        doubts = [line.line for line in cleaned if not line.understood]
        understood = not doubts and any(reading.listed for reading in readings)
        if understood:
            otherwise = AllergenState("not listed")
        else:
            otherwise = AllergenState("unknown", doubts[0] if doubts else "")
        found: dict[str, AllergenState] = {}
        # A line that lists a food is better evidence than a heading or a note.
        for line in sorted(cleaned, key=lambda line: not line.ingredients):
            for group in line.allergens:
                found.setdefault(group, AllergenState("contains", line.line))
        return CleanRecipe(
            lines=cleaned,
            ingredients=tuple(dict.fromkeys(n for line in cleaned for n in line.ingredients)),
            unknown=tuple(dict.fromkeys(n for reading in readings for n in reading.unknown)),
            allergens={group: found.get(group, otherwise) for group in ALLERGEN_GROUPS},
            understood=understood,
        )

    def foods_in(self, lines: Iterable[str]) -> set[str]:
        """Every food that the lines mention or may hold: what to check for `--without`."""
        readings = list(map(self._read, _each(lines)))
        foods = {food for reading in readings for food in reading.listed + reading.mentioned}
        sources = {_SOURCES[group] for group in allergens_in(foods) if group in _SOURCES}
        return sources.union(*map(self.lexicon.held_by, foods))

    def listed_foods(self, lines: Iterable[str]) -> set[str]:
        """The ingredients and what they are kinds of: what to check for `--with`."""
        foods = [food for line in _each(lines) for food in self._read(line).listed]
        return {name for food in foods for name in (food.name, *self.lexicon.parents(food))}

    def resolve(self, word: str) -> tuple[Literal["food", "allergen"], str] | None:
        """What a searcher's word stands for. A group wins over the food of the same name."""
        if group := group_named(word):
            return "allergen", group
        food = self._food(word)
        return ("food", food.name) if food else None

    def allergens_of(self, food: str) -> tuple[str, ...]:
        known = self.lexicon.foods.get(food)
        return tuple(sorted(known.allergens if known else allergens_in(self._read(food).mentioned)))

    def parents(self, food: str) -> tuple[str, ...]:
        """What the food is a kind of, nearest first."""
        known = self._food(food)
        return tuple(self.lexicon.parents(known)) if known else ()

    def merges(self, counts: Mapping[str, int]) -> dict[str, str]:
        """From a corpus's counts of ingredients: each name that folds away, and what it joins."""
        if self.options.cleaner == "nouns":
            return published_merges(counts)
        return careful_merges(
            counts,
            is_known=lambda name: self._food(name) is not None,
            allergens_of=lambda name: frozenset(self.allergens_of(name)),
            is_form=self.lexicon.is_form,
        )

    def _food(self, name: str) -> Food | None:
        if food := self.lexicon.find(name):
            return food
        reading = self._read(name)
        return reading.listed[0] if reading.understood and len(reading.listed) == 1 else None


def _each(lines: Iterable[str]) -> Iterable[str]:
    return lines.splitlines() if isinstance(lines, str) else lines


def clean(lines: Iterable[str], options: IngredientOptions | None = None) -> list[CleanLine]:
    """One record a line, in order. A single string is split into its lines."""
    return list(map(Cleaner(options).clean_line, _each(lines)))
