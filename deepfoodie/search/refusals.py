"""Takes "no nuts" and "dairy-free" out of a search text, where they would attract nuts."""

import re

from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS
from deepfoodie.search.filters import Filters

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


def take_refusals(text: str, filters: Filters) -> tuple[str, list[str]]:
    """The rest of the text, and the foods and groups that it refuses."""
    refused: list[str] = []

    def take(match: re.Match[str]) -> str:
        before = len(refused)
        kept: list[str] = []
        for piece in _JOINT.split(match["list"]):
            words = piece.strip("- ").split()
            name, length = _leading_food(words, filters)
            refused.extend([name] if name else [])
            kept += words[length:]
        return f" {' '.join(kept)} " if len(refused) > before else match[0]

    return " ".join(_WITHOUT.sub(take, _FREE.sub(take, text)).split()), refused


def _leading_food(words: list[str], filters: Filters) -> tuple[str, int]:
    """Its name, and how many words it takes. The cleaner knows "raw eggs" for eggs."""
    for read in (filters.find, filters.cleaner.resolve):
        for length in range(min(len(words), 3), 0, -1):
            if found := read(" ".join(words[:length])):
                return found[1], length
    return "", 0
