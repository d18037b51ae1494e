"""How ingredient lines are cleaned."""

from typing import Literal

from deepfoodie.options import Options


class IngredientOptions(Options):
    cleaner: Literal["lexicon", "nouns"] = "lexicon"
    """`nouns` is DeepFoodie's published noun tagging, for comparison."""
