"""The food that one unbroken run of words names."""

from dataclasses import dataclass, replace

from deepfoodie.ingredients.lexicon import Food, Lexicon, allergens_in
from deepfoodie.ingredients.pieces import Piece
from deepfoodie.ingredients.tokens import is_latin, keys_of, singular

NAMING = ("food", "unknown", "vague")


@dataclass(frozen=True)
class Phrase:
    written: str
    food: Food
    mentioned: tuple[Food, ...]
    """The food and those that describe it, as honey does in "honey-roasted peanuts"."""
    unknown: str = ""
    """Its name, if we cannot say what it holds."""


def read_phrase(run: list[Piece], text: str, lexicon: Lexicon) -> Phrase | None:
    naming = [index for index, piece in enumerate(run) if piece.kind in NAMING]
    if not naming:
        return None
    first, last = naming[0], naming[-1]
    core = run[first : last + 1]
    while first and run[first - 1].kind in ("quality", "free"):
        first -= 1
    while last + 1 < len(run) and run[last + 1].kind == "part":
        last += 1
    written = text[run[first].start : run[last].end]

    foods = [piece for piece in core if piece.kind == "food"]
    food, mentioned = _head(foods, lexicon) if foods else (None, [])
    strange = [piece for piece in core if piece.kind == "unknown"]
    unknown = ""
    if food is None or strange or core[-1].kind == "vague":
        unknown = _plain_name(text[core[0].start : core[-1].end])
        # "Acme mayonnaise" is surely mayonnaise, though we cannot vouch for its allergens.
        branded = all(text[piece.start : piece.end].istitle() for piece in strange)
        if food is None or core[-1].kind != "food" or not branded:
            food = Food(unknown, allergens=allergens_in(mentioned))
    if core[-1].kind == "food":
        for claim in run[: naming[-1]]:
            if claim.kind == "free":
                food, mentioned = _freed(food, mentioned, claim, text, lexicon)
    return Phrase(written, food, tuple(mentioned), unknown)


def _head(pieces: list[Piece], lexicon: Lexicon) -> tuple[Food, list[Food]]:
    foods = [piece.food for piece in pieces if piece.food]
    head, others = foods[-1], foods[:-1]
    if not others:
        return head, foods
    before = others[-1]
    # "Penne pasta" and "serrano chile pepper" end in what they are a kind of.
    if any(
        parent == head.name or keys_of(parent) == pieces[-1].keys
        for parent in lexicon.parents(before)
    ):
        return _head(pieces[:-1], lexicon) if len(pieces) < 8 else (before, foods)
    word = pieces[-1].keys
    is_form = len(word) == 1 and word[0] in lexicon.forms
    if is_form and pieces[-1].start - pieces[-2].end == 1 and before != head:
        keys = keys_of(before.name) + word
        made = lexicon.spellings.get(keys) or Food(
            f"{before.name} {word[0]}", "", (before.name, head.name), allergens_in([before, head])
        )
        return made, [*others, made]
    return head, foods


def _freed(
    food: Food, mentioned: list[Food], claim: Piece, text: str, lexicon: Lexicon
) -> tuple[Food, list[Food]]:
    """Applies "vegan" or "gluten-free" to the food after it."""
    absent = lexicon.free_from[claim.keys]
    if not food.allergens & absent:
        return food, mentioned
    parts = tuple(part for part in food.parts if not lexicon.foods[part].allergens & absent)
    word = "vegan" if "dairy" in absent else text[claim.start : claim.end].lower()
    name = f"{word.replace(' ', '-')} {food.name}"
    if stand_in := lexicon.find(name):
        freed = stand_in
    else:
        # What stands in for milk and eggs is most often soy or nuts.
        instead = {"soy", "tree nut"} if "dairy" in food.allergens & absent else set()
        freed = Food(name, "", parts, food.allergens - absent | instead)
    freed = replace(freed, allergens=freed.allergens - absent)
    return freed, [*(other for other in mentioned if other != food), freed]


def _plain_name(written: str) -> str:
    words = written.lower().replace("®", "").split()
    if is_latin(written) and written.isascii():
        words[-1] = singular(words[-1])
    return " ".join(words)
