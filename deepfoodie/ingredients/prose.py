"""Foods named in running text, such as a search or a recipe's instructions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deepfoodie.ingredients.lexicon import Food, Lexicon
from deepfoodie.ingredients.phrases import read_phrase
from deepfoodie.ingredients.pieces import Piece, cut
from deepfoodie.ingredients.tokens import tidy


class Naming(NamedTuple):
    food: Food
    clause: str
    piece: Piece
    """Its words, and their place in the clause."""


def clauses(text: str) -> list[str]:
    return re.split(r"[.;!?](?:\s+|$)|\n", text)


def foods_in_prose(text: str, lexicon: Lexicon) -> Iterator[Naming]:
    """A "pastry brush" names none."""
    for clause in map(tidy, clauses(text)):
        pieces = cut(clause, lexicon)
        for index, piece in enumerate(pieces):
            if piece.kind != "food" or piece.keys in lexicon.idle_in_prose:
                continue
            if any(after.kind == "equipment" for after in pieces[index + 1 : index + 2]):
                continue
            claims = [p for p in pieces[max(0, index - 1) : index] if p.kind == "free"]
            if phrase := read_phrase([*claims, piece], clause, lexicon):
                yield Naming(phrase.food, clause, piece)
