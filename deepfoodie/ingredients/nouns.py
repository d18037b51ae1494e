"""DeepFoodie's published cleaner, kept for comparison: a line's nouns are its ingredient."""

import re
from collections.abc import Collection

from deepfoodie.ingredients.lexicon import Lexicon
from deepfoodie.ingredients.tagger import nouns_among
from deepfoodie.ingredients.tokens import Keys, keys_of

_STOP_WORDS = frozenset(
    ["room", "temperature", "equipment", "garnish", "taste", "ground", "plus", "accompaniment"]
)


def noun_name(line: str, lexicon: Lexicon, stop_words: Collection[Keys]) -> str:
    """Lower-cases, drops digits, symbols and measures, keeps nouns, and drops stop words."""
    words = re.findall(r"[^\W\d_¼-¾⅐-⅞]+", line.lower())
    words = [word for word in words if lexicon.kinds.get(keys_of(word)) != "amount"]
    return " ".join(
        noun
        for noun in nouns_among(words)
        if noun not in _STOP_WORDS and keys_of(noun) not in stop_words
    )
