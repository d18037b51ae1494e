"""A text cut into pieces, each a food, a known kind of word, or an unknown word."""

from dataclasses import dataclass, replace

from deepfoodie.ingredients.lexicon import Food, Lexicon
from deepfoodie.ingredients.tokens import Keys, tokenize

_PUNCTUATION = {",": ",", ";": ";", ":": ";", "(": "(", ")": ")", "/": "or"}
_LONGEST_CHOICE = 12


@dataclass(slots=True)
class Piece:
    kind: str
    """"food", "unknown", "number", a punctuation mark, or a section of words.toml."""
    keys: Keys
    start: int
    end: int
    food: Food | None = None
    """Also set on a word such as "ribs", which is a food only where the line has no other."""


def cut(text: str, lexicon: Lexicon) -> list[Piece]:
    tokens = tokenize(text)
    keys = tuple(token.key for token in tokens)
    pieces = []
    for start, end in lexicon.phrases(keys):
        phrase = keys[start:end]
        food = lexicon.spellings.get(phrase)
        kind = lexicon.kinds.get(phrase) or ("food" if food else _kind_by_shape(phrase[0]))
        pieces.append(Piece(kind, phrase, tokens[start].start, tokens[end - 1].end, food))
    _settle_by_neighbours(pieces, text, "garlic" in keys)
    _share_heads(pieces, lexicon)
    return pieces


def _kind_by_shape(key: str) -> str:
    return "number" if key[0].isdigit() else _PUNCTUATION.get(key, "unknown")


def _settle_by_neighbours(pieces: list[Piece], text: str, has_garlic: bool) -> None:
    for index, piece in enumerate(pieces):
        before = pieces[index - 1] if index else piece
        if piece.keys == ("clove",) and has_garlic and before.kind != "and":
            piece.kind, piece.food = "amount", None
        elif piece.keys == ("free",) and text[before.end : piece.start] == "-":
            if before.kind in ("food", "unknown"):
                before.kind, before.food = "filler", None
        elif piece.kind == "unknown":
            marked = text[piece.end : piece.end + 1] == "®" or text[: piece.end].endswith("'s")
            if marked and text[piece.start].isupper():
                piece.kind = "filler"  # A brand.


def _share_heads(pieces: list[Piece], lexicon: Lexicon) -> None:
    """Reads "chicken or beef stock" as chicken stock, and "brown or white rice" as brown rice."""
    for index in range(2, len(pieces)):
        last = pieces[index]
        if last.kind != "food":
            continue
        earlier = pieces[max(0, index - _LONGEST_CHOICE) : index]
        described = len(last.keys) > 1
        while earlier and earlier[-1].kind in ("quality", "filler", "food"):
            described |= earlier.pop().kind != "filler"
        if not (described and earlier and earlier[-1].kind == "or"):
            continue
        while len(earlier) > 1 and earlier[-1].kind in ("or", ","):
            earlier.pop()
            if earlier[-1].kind in ("food", "quality", "part"):
                _complete(earlier.pop(), last, lexicon)


def _complete(choice: Piece, last: Piece, lexicon: Lexicon) -> None:
    for start in range(len(last.keys) > 1, len(last.keys)):
        if whole := lexicon.spellings.get(choice.keys + last.keys[start:]):
            # The other reading may be the true one, so its allergens stay.
            plain = choice.food.allergens if choice.food else frozenset()
            choice.kind, choice.food = "food", replace(whole, allergens=whole.allergens | plain)
            return
