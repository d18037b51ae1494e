"""The allergen groups, and what a dish's list says of each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from deepfoodie.ingredients.tokens import keys_of

ALLERGEN_GROUPS = (
    "celery", "crustacean", "dairy", "egg", "fish", "gluten", "lupin", "mollusk", "mustard",
    "peanut", "sesame", "shellfish", "soy", "sulfite", "tree nut",
)  # fmt: skip
"""The EU's fourteen, and `shellfish` for crustaceans and mollusks together."""

_OTHER_NAMES = {
    "lactose": "dairy", "wheat": "gluten", "soya": "soy", "soybean": "soy", "mollusc": "mollusk",
    "sulphite": "sulfite", "sulphur dioxide": "sulfite", "sulfur dioxide": "sulfite",
    "treenut": "tree nut", "groundnut": "peanut", "lupine": "lupin", "sesame seed": "sesame",
}  # fmt: skip
_GROUPS = {keys_of(group): group for group in ALLERGEN_GROUPS} | {
    keys_of(name): group for name, group in _OTHER_NAMES.items()
}


@dataclass(frozen=True)
class AllergenState:
    state: Literal["contains", "not listed", "unknown"]
    evidence: str = ""
    """The line that holds the allergen, or the first one that was not understood."""


def group_named(word: str) -> str | None:
    return _GROUPS.get(keys_of(word))


def with_shellfish(groups: Iterable[str]) -> frozenset[str]:
    """Either kind is shellfish, and shellfish of no stated kind may be either."""
    found, kinds = frozenset(groups), {"crustacean", "mollusk"}
    if found & kinds:
        return found | {"shellfish"}
    return found | kinds if "shellfish" in found else found
