"""`--with` and `--without`: which dishes may be an answer."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from deepfoodie.errors import UserError
from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS, group_named
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.search.postings import Postings

Words = str | Iterable[str]
"""Each text may be a list with commas."""


def split(words: Words) -> list[str]:
    texts = [words] if isinstance(words, str) else words
    return [word.strip() for text in texts for word in re.split("[,\n]", text) if word.strip()]


@dataclass(frozen=True)
class Selection:
    allowed: np.ndarray
    preferred: np.ndarray
    """Of those, the dishes that list the very food: eggs, where mayonnaise is merely allowed."""
    avoided: list[str]
    """The foods and groups of `--without`, by their canonical names."""

    def within(self, dishes: np.ndarray) -> "Selection":
        return Selection(self.allowed & dishes, self.preferred & dishes, self.avoided)


class Filters:
    def __init__(self, dishes: pa.Table, cleaner: Cleaner) -> None:
        self.cleaner, self.understood = cleaner, dishes["understood"].to_numpy()
        self.listed, self.held = Postings(dishes["listed"]), Postings(dishes["held"])
        self.allergens = Postings(dishes["allergens"])

    def select(self, with_: Words, without: Words) -> Selection:
        allowed, preferred = np.ones((2, len(self.understood)), bool)
        for kind, name in map(self.meaning, split(with_)):
            allowed &= (self.allergens if kind == "allergen" else self.listed).having(name)
            if name in self.listed.terms:
                preferred &= self.listed.having(name)
        avoided = dict.fromkeys(map(self.meaning, split(without)))
        for kind, name in avoided:
            holding = (self.allergens if kind == "allergen" else self.held).having(name)
            allowed &= self.understood & ~holding
        return Selection(allowed, preferred & allowed, [name for _, name in avoided])

    def meaning(self, word: str) -> tuple[str, str]:
        if found := self.find(word):
            return found
        known = [*ALLERGEN_GROUPS, *self.cleaner.lexicon.foods]
        close = difflib.get_close_matches(word[:50].lower(), known, 1, 0.7)
        hint = f"Did you mean {close[0]!r}? " if close else ""
        raise UserError(
            f"{word[:50]!r} is not one food or allergen group that deepfoodie knows. {hint}"
            f"Put commas between several. The groups are {', '.join(ALLERGEN_GROUPS)}."
        )

    def find(self, word: str) -> tuple[str, str] | None:
        """Whole names only: the cleaner would read "peanut sesame" as a kind of sesame."""
        if group := group_named(word):
            return "allergen", group
        if food := self.cleaner.lexicon.find(word):
            return "food", food.name
        # A rare food that only this catalogue has.
        return ("food", word.lower()) if word.lower() in self.held.terms else None
