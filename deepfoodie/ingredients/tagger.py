"""NLTK's tagger and ingredient-parser-nlp: loaded on first use, from package data alone."""

import warnings
from functools import cache
from typing import Any

from deepfoodie.ingredients.lexicon import DATA
from deepfoodie.ingredients.tokens import keys_of

LONGEST_PARSED_LINE = 500


@cache
def use_packaged_tagger() -> None:
    """Both libraries look on NLTK's path, and the parser would download what it misses."""
    import nltk

    nltk.data.path.insert(0, str(DATA / "nltk"))
    nltk.data.find("taggers/averaged_perceptron_tagger_eng/")


@cache
def _tagger() -> Any:
    use_packaged_tagger()
    from nltk.tag import PerceptronTagger

    return PerceptronTagger()


def nouns_among(words: list[str]) -> list[str]:
    return [word for word, tag in _tagger().tag(words) if tag == "NN"]


def describing_words(text: str) -> set[str]:
    """Keys of the words that are neither nouns nor, says the parser, part of a food's name."""
    if len(text) > LONGEST_PARSED_LINE:
        return set()
    use_packaged_tagger()
    with warnings.catch_warnings():  # Importing it switches warnings on for everyone.
        from ingredient_parser import inspect_parser

    describing: set[str] = set()
    naming: set[str] = set()
    for token in inspect_parser(text).PostProcessor.tokens:
        describes = token.pos_tag.startswith(("VB", "RB")) and "NAME" not in token.label
        (describing if describes else naming).update(keys_of(token.text))
    return describing - naming
