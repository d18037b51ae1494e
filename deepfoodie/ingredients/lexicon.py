"""What is known of foods and of the words around them: the data files and the user's additions."""

import csv
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from deepfoodie.errors import UserError
from deepfoodie.ingredients.allergens import with_shellfish
from deepfoodie.ingredients.options import IngredientOptions
from deepfoodie.ingredients.tokens import Keys, keys_of

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Food:
    name: str
    parent: str = ""
    """What it is a kind of."""
    parts: tuple[str, ...] = ()
    """What it is usually made from."""
    allergens: frozenset[str] = frozenset()


@dataclass
class Lexicon:
    foods: dict[str, Food]
    spellings: dict[Keys, Food]
    kinds: dict[Keys, str]
    """Words and phrases that are no food, each with its section of words.toml."""
    forms: frozenset[str]
    """Keys of words such as "flour", where another word in front makes another food."""
    broad: frozenset[str]
    sections: frozenset[Keys]
    idle_in_prose: frozenset[Keys]
    free_from: dict[Keys, frozenset[str]]

    def __post_init__(self) -> None:
        self._longest: dict[str, int] = {}
        for phrase in (*self.spellings, *self.kinds):
            self._note(phrase)

    def _note(self, phrase: Keys) -> None:
        self._longest[phrase[-1]] = max(len(phrase), self._longest.get(phrase[-1], 0))

    def phrases(self, keys: Keys) -> list[tuple[int, int]]:
        """Cuts into the longest known phrases, from the right, where English puts the head word."""
        spans, end = [], len(keys)
        while end:
            start = max(0, end - self._longest.get(keys[end - 1], 1))
            while start < end - 1 and not self._knows(keys[start:end]):
                start += 1
            spans.append((start, end))
            end = start
        return spans[::-1]

    def _knows(self, phrase: Keys) -> bool:
        return phrase in self.spellings or phrase in self.kinds

    def find(self, name: str) -> Food | None:
        return self.foods.get(name.strip().lower()) or self.spellings.get(keys_of(name))

    def is_form(self, word: str) -> bool:
        keys = keys_of(word)[-1:]
        return self.kinds.get(keys) == "vague" or not self.forms.isdisjoint(keys)

    def parents(self, food: Food) -> Iterator[str]:
        while food.parent:
            yield food.parent
            food = self.foods[food.parent]

    def families(self, names: Iterable[str]) -> list[str]:
        """What these foods are kinds of, short of the broadest: vinegar for rice vinegar."""
        known = (self.foods[name] for name in names if name in self.foods)
        found = (parent for food in known for parent in self.parents(food))
        return [parent for parent in dict.fromkeys(found) if parent not in self.broad]

    def held_by(self, food: Food) -> set[str]:
        """The food, its parts and theirs, and all that any of these is a kind of."""
        held: set[str] = set()
        opened, waiting = set(), [food]
        while waiting:
            current = waiting.pop()
            held |= {current.name, *self.parents(current)}
            waiting += [self.foods[part] for part in current.parts if part not in opened]
            opened |= set(current.parts)
        return held

    def _add_food(self, name: str, has_own_allergens: bool) -> None:
        """A new food holds the foods in its name, so "peanut crunch" needs no more said."""
        keys = keys_of(name)
        inside = [
            self.spellings[keys[start:end]]
            for start, end in self.phrases(keys)
            if keys[start:end] in self.spellings
            and not (has_own_allergens and keys[start] in self.forms)
        ]
        parts = tuple(part.name for part in inside)
        food = Food(name.strip().lower(), "", parts, allergens_in(inside))
        self.foods[food.name] = self.spellings[keys] = food
        self._note(keys)

    def _add_synonym(self, written: str, meant: str) -> None:
        keys, old, target = keys_of(written), self.find(written), self.find(meant)
        if old:
            # Renaming "peanut oil" to "oil" must not hide the peanuts.
            if target is None or target == old:
                target = replace(old, name=meant.strip().lower())
            both = allergens_in([old, target])
            target = replace(target, parts=(*target.parts, old.name), allergens=both)
            if keys == keys_of(old.name):
                self.spellings |= {k: target for k, f in self.spellings.items() if f == old}
            self.foods.setdefault(target.name, target)
            self.spellings.setdefault(keys_of(target.name), target)
            self._note(keys_of(target.name))
        if target is None:
            raise _no_such_food("synonyms", meant)
        self.spellings[keys] = target
        self.kinds.pop(keys, None)
        self._note(keys)

    def _add_allergens(self, name: str, groups: Iterable[str]) -> None:
        source = self.find(name)
        if source is None:
            raise _no_such_food("allergens", name)
        changed = {
            food: replace(food, allergens=food.allergens | with_shellfish(groups))
            for food in {*self.foods.values(), *self.spellings.values()}
            if source.name in self.held_by(food)
        }
        self.foods = {key: changed.get(food, food) for key, food in self.foods.items()}
        self.spellings = {key: changed.get(food, food) for key, food in self.spellings.items()}

    def extended(self, options: IngredientOptions) -> "Lexicon":
        named = [*options.foods, *options.synonyms, *options.synonyms.values(), *options.stop_words]
        if not (named or options.allergens):
            return self
        for name in named:
            if not keys_of(name):
                raise UserError(f"ingredients: {name!r} holds no word. Remove it or write a name.")
        new = replace(
            self, foods=dict(self.foods), spellings=dict(self.spellings), kinds=dict(self.kinds)
        )
        described = set(map(keys_of, options.allergens))
        for name in options.foods:
            new.kinds.pop(keys_of(name), None)
            if not new.find(name):
                new._add_food(name, keys_of(name) in described)
        for written, meant in options.synonyms.items():
            new._add_synonym(written, meant)
        for name, groups in options.allergens.items():
            new._add_allergens(name, groups)
        for word in options.stop_words:
            if not new.find(word):
                new.kinds[keys_of(word)] = "filler"
                new._note(keys_of(word))
        return new


def allergens_in(foods: Iterable[Food]) -> frozenset[str]:
    return frozenset().union(*(food.allergens for food in foods))


def _no_such_food(setting: str, name: str) -> UserError:
    return UserError(
        f"ingredients.{setting} names {name!r}, which is no food that the lexicon knows. "
        "Check its spelling, or add it to ingredients.foods."
    )


def _items(cell: str) -> tuple[str, ...]:
    return tuple(cell.split(", ")) if cell else ()


@cache
def built_in_lexicon() -> Lexicon:
    foods: dict[str, Food] = {}
    synonyms: dict[Keys, Food] = {}
    with (DATA / "foods.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", restval=""):
            allergens = with_shellfish(_items(row["allergens"]))
            food = Food(row["name"], row["parent"], _items(row["parts"]), allergens)
            foods[food.name] = food
            synonyms |= dict.fromkeys(map(keys_of, _items(row["synonyms"])), food)
    words = tomllib.loads((DATA / "words.toml").read_text(encoding="utf-8"))
    free_from = {keys_of(word): frozenset(groups) for word, groups in words["free_from"].items()}
    kinds = {
        keys_of(word.replace("-", " ")): kind
        for kind, listed in words["kinds"].items()
        for word in listed.split()
    }
    return Lexicon(
        foods=foods,
        # A synonym wins over a name: bare "pepper" is black pepper, though chiles are peppers.
        spellings={keys_of(name): food for name, food in foods.items()} | synonyms,
        kinds=kinds | dict.fromkeys(free_from, "free"),
        forms=frozenset(keys_of(words["forms"])),
        broad=frozenset(name.replace("-", " ") for name in words["broad"].split()),
        sections=frozenset(map(keys_of, words["sections"].split())),
        idle_in_prose=frozenset(map(keys_of, words["idle_in_prose"].split())),
        free_from=free_from,
    )
