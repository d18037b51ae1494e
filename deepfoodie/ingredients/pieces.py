"""A text cut into pieces, each a food, a known kind of word, or an unknown word."""

from dataclasses import dataclass, replace

from deepfoodie.ingredients.lexicon import Food, Lexicon
from deepfoodie.ingredients.tokens import Keys, Token, keys_of, tokenize

_PUNCTUATION = {",": ",", ";": ";", ":": ";", "(": "(", ")": ")", "/": "or"}
_LONGEST_CHOICE = 12
_LONGEST_GLOSS = 3
_SAYS_HERB = frozenset(keys_of("fresh bunch handful leaf sprig cilantro garnish chopped"))
_SAYS_SPICE = frozenset(keys_of("seed ground powder"))
_SIZES = frozenset(keys_of("small medium large"))


@dataclass(slots=True)
class Piece:
    kind: str
    """One of food, unknown, number, a punctuation mark, or a section of words.toml."""
    keys: Keys
    start: int
    end: int
    food: Food | None = None
    """Also set on a word such as "ribs", which is a food only where it stands alone."""


def cut(text: str, lexicon: Lexicon) -> list[Piece]:
    tokens = tokenize(text)
    if "(" in text:
        _move_glosses_aside(tokens)
    keys = tuple(token.key for token in tokens)
    pieces = []
    for start, end in lexicon.phrases(keys):
        phrase = keys[start:end]
        food = lexicon.spellings.get(phrase)
        kind = lexicon.kinds.get(phrase) or ("food" if food else _kind_by_shape(phrase[0]))
        pieces.append(Piece(kind, phrase, tokens[start].start, tokens[end - 1].end, food))
    words = set(keys)
    for before, piece in zip([Piece("", (), 0, 0), *pieces], pieces, strict=False):
        _settle_word(piece, before, text)
        if piece.kind == "food":
            _settle_food(piece, before, text, words, lexicon)
    if words & {"or", "/", "and"}:
        _share_heads(pieces, lexicon, each="each" in words)
    return pieces


def _kind_by_shape(key: str) -> str:
    return "number" if key[:1].isdigit() else _PUNCTUATION.get(key, "unknown")


def _move_glosses_aside(tokens: list[Token]) -> None:
    """Reorders "chickpea (garbanzo) flour" as "chickpea flour (garbanzo)"."""

    def past_words(index: int) -> int:
        while index < len(tokens) and tokens[index].key.isalpha():
            index += 1
        return index

    for opening in range(1, len(tokens)):
        if tokens[opening].key == "(" and tokens[opening - 1].key.isalpha():
            closing = past_words(opening + 1)
            short = closing - opening <= _LONGEST_GLOSS + 1
            if short and closing < len(tokens) and tokens[closing].key == ")":
                end = past_words(closing + 1)
                tokens[opening:end] = tokens[closing + 1 : end] + tokens[opening : closing + 1]


def _settle_word(piece: Piece, before: Piece, text: str) -> None:
    hyphenated = text[before.end : piece.start] == "-"
    if piece.keys == ("free",) and hyphenated and before.kind in ("food", "unknown"):
        before.kind, before.food = "filler", None
    elif piece.kind == "and" and hyphenated and text[piece.end : piece.end + 1] == "-":
        piece.kind = "filler"  # Salt-and-pepper squid.
    elif piece.kind == "number" and text[piece.end : piece.end + 1] == "%":
        piece.kind = "quality"  # 2% milk.
    elif piece.kind == "number" and before.keys == ("of",):
        piece.kind = "amount"  # Juice of 1 lemon.
    elif piece.kind == "unknown" and text[piece.start].isupper():
        after = text[piece.end : piece.end + 6]
        if text[piece.start : piece.end].endswith("'s") or after.startswith(("®", " brand")):
            piece.kind = "brand"


def _settle_food(piece: Piece, before: Piece, text: str, words: set[str], lexicon: Lexicon) -> None:
    """Three everyday words each name two foods."""
    if piece.keys == ("clove",):
        if "garlic" in words and before.kind != "and":
            piece.kind, piece.food = "amount", None
    elif piece.keys == ("coriander",):
        if words & _SAYS_HERB and not words & _SAYS_SPICE:
            piece.food = lexicon.spellings[("cilantro",)]
    elif piece.keys == ("pepper",):
        counted = before.kind == "number" or _SIZES.intersection(before.keys)
        if counted or text[piece.end - 1] in "sS":
            piece.food = lexicon.spellings[("chile",) if "hot" in words else ("bell", "pepper")]


def _share_heads(pieces: list[Piece], lexicon: Lexicon, each: bool) -> None:
    """Reads "chicken or beef stock" as chicken stock, and "brown or white rice" as brown rice."""
    for index, last in enumerate(pieces):
        if last.kind not in ("food", "equipment"):
            continue
        earlier = pieces[max(0, index - _LONGEST_CHOICE) : index]
        described = len(last.keys) > 1
        while earlier and earlier[-1].kind in ("quality", "filler", "food"):
            described |= earlier.pop().kind != "filler" or last.kind == "equipment"
        if not (described and earlier and earlier[-1].kind in ("or", "and")):
            continue
        # "Butter and green beans" are not butter beans, so "and" needs more evidence.
        sure = each or earlier[-1].kind == "or"
        while len(earlier) > 1 and earlier[-1].kind in ("or", "and", ","):
            earlier.pop()
            if earlier[-1].kind in ("food", "quality", "part", "filler", "unknown"):
                choice = earlier.pop()
                if sure or choice.keys == ("orange",):
                    _complete(choice, last, lexicon)


def _complete(choice: Piece, last: Piece, lexicon: Lexicon) -> None:
    for start in range(len(last.keys) > 1, len(last.keys)):
        keys = choice.keys + last.keys[start:]
        if lexicon.kinds.get(keys) == "equipment":  # A biscuit or cookie cutter.
            choice.kind, choice.food = "equipment", None
            return
        if last.food and (whole := lexicon.spellings.get(keys)):
            # Unless the two are of a kind, the plain reading may be true, so its allergens stay.
            alike = whole.parent and whole.parent in (last.food.parent, last.food.name)
            plain = choice.food.allergens if choice.food and not alike else frozenset()
            choice.kind, choice.food = "food", replace(whole, allergens=whole.allergens | plain)
            return
