"""`--with` and `--without`: which dishes may be an answer."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from deepfoodie.errors import UserError
from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS, group_named
from deepfoodie.ingredients.cleaner import Cleaner

Words = str | Iterable[str]
"""Each text may be a list with commas."""
_AND = r"(?:\s*[,/&]\s*(?:and\s|or\s)?|\s(?:and|or|nor)\s)"
# "Nut- and dairy-free" refuses both, and "chicken, dairy-free" only one.
_SHARING = rf"(?:\w+-|(?:{'|'.join(ALLERGEN_GROUPS)}|nut|wheat)s?)"
_FREE = re.compile(
    rf"\b(?P<list>(?:{_SHARING}{_AND})*(?:tree )?\w+)[- ]free\b(?! (?:of|from)\b)", re.I
)
_WITHOUT = re.compile(
    r"\b(?:without|free (?:of|from)|allergic to|no(?! (?:bake|cook|churn|knead)))\s+"
    r"(?P<list>[^.;:!?]+?)(?=\b(?:but|with)\b|[.;:!?]|$)",
    re.I,
)
_JOINT = re.compile(rf"{_AND}|\b(?:no|without|any)\s", re.I)


def split(words: Words) -> list[str]:
    texts = [words] if isinstance(words, str) else words
    return [word.strip() for text in texts for word in re.split("[,\n]", text) if word.strip()]


class Postings:
    """For a column of lists, the dishes that have each term."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        lists = column.combine_chunks()
        terms = lists.flatten().dictionary_encode()
        self.terms = {term: place for place, term in enumerate(terms.dictionary.to_pylist())}
        places = (terms.indices.to_numpy(), pc.list_parent_indices(lists).to_numpy())
        self._dishes = sparse.csr_matrix(
            (np.ones(len(terms), bool), places), (len(self.terms), len(lists))
        )

    def having(self, term: str) -> np.ndarray:
        found = np.zeros(self._dishes.shape[1], bool)
        if (place := self.terms.get(term)) is not None:
            found[self._dishes.indices[slice(*self._dishes.indptr[place : place + 2])]] = True
        return found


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

    def refusals(self, text: str) -> tuple[str, list[str]]:
        """Takes "no nuts" and "dairy-free" out of a free text, where they would attract nuts."""
        refused: list[str] = []

        def take(match: re.Match[str]) -> str:
            before = len(refused)
            kept: list[str] = []
            for piece in _JOINT.split(match["list"]):
                words = piece.strip("- ").split()
                name, length = self._leading_food(words)
                refused.extend([name] if name else [])
                kept += words[length:]
            return f" {' '.join(kept)} " if len(refused) > before else match[0]

        return " ".join(_WITHOUT.sub(take, _FREE.sub(take, text)).split()), refused

    def _leading_food(self, words: list[str]) -> tuple[str, int]:
        """Its name, and how many words it takes. The cleaner knows "raw eggs" for eggs."""
        for read in (self.find, self.cleaner.resolve):
            for length in range(min(len(words), 3), 0, -1):
                if found := read(" ".join(words[:length])):
                    return found[1], length
        return "", 0
