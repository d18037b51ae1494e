"""How ingredient lines are cleaned."""

from typing import Literal

from pydantic import field_validator

from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS, group_named
from deepfoodie.options import Names, Options


class IngredientOptions(Options):
    cleaner: Literal["lexicon", "nouns"] = "lexicon"
    """`nouns` is DeepFoodie's published noun tagging, for comparison."""

    foods: Names = ()
    """Foods to add to the lexicon."""

    synonyms: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)
    """A name as your recipes write it, and the food that it stands for."""

    allergens: dict[str, Names] = {}  # noqa: RUF012
    """A food, and allergen groups to add to it and to all that is made from it."""

    stop_words: Names = ()
    """Words to pass over. A food named here is no ingredient, but its allergens still count."""

    @field_validator("allergens")
    @classmethod
    def _name_groups(cls, given: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        def group(word: str) -> str:
            if found := group_named("dairy" if word.lower() == "milk" else word):
                return found
            raise ValueError(f"{word!r} is no allergen group. Use: {', '.join(ALLERGEN_GROUPS)}.")

        return {food: tuple(map(group, words)) for food, words in given.items()}
