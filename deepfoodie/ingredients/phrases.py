"""The food that one unbroken run of words names."""

import re
from dataclasses import dataclass, replace

from deepfoodie.ingredients.lexicon import Food, Lexicon, allergens_in
from deepfoodie.ingredients.pieces import Piece
from deepfoodie.ingredients.tokens import keys_of, singular

NAMING = ("food", "unknown", "vague")
_TRAILING_UNIT = re.compile(r"(?<=garlic) cloves?$| (slice|sprig|stick|bag)s?$", re.IGNORECASE)
_TAKEN_FROM = {("juice",), ("yolk",), ("whites",), ("seed",)}
_PRESSED_OR_MILLED = {"nut", "seed", "grain", "legume"}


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
    core = run[naming[0] : naming[-1] + 1]
    foods = [piece for piece in core if piece.kind == "food"]
    food, mentioned = _head(foods, lexicon) if foods else (None, [])
    strange = [text[piece.start : piece.end] for piece in core if piece.kind == "unknown"]
    ends_in_food = core[-1].kind == "food"
    unknown = "" if ends_in_food and not strange else _plain_name(core, text)
    # "Acme mayonnaise" is surely mayonnaise, though we cannot vouch for its allergens.
    if food is None or not ends_in_food or not all(map(str.istitle, strange)):
        food = Food(unknown, allergens=allergens_in(mentioned))
    elif exact := _joined_across(run[: naming[-1]], core[-1], food, text, lexicon):
        food = exact
        mentioned.append(exact)
    for claim in run[: naming[-1]]:
        if claim.kind == "free" and not unknown:
            freed = _freed(food, claim, text, lexicon)
            mentioned = [*(other for other in mentioned if other != food), freed]
            food = freed
    # "Cranberry Croutons" is the title of another recipe, whose list we do not have.
    is_title = food.parts and text[core[0].start : core[-1].end].istitle()
    if is_title and not {other.name for other in mentioned} <= lexicon.held_by(food):
        unknown = _plain_name(core, text)
    return Phrase(_as_written(run, naming[0], naming[-1], text), food, tuple(mentioned), unknown)


def _as_written(run: list[Piece], first: int, last: int, text: str) -> str:
    while first and run[first - 1].kind in ("quality", "free"):
        first -= 1
    while last + 1 < len(run) and run[last + 1].kind == "part":
        last += 1
    return _TRAILING_UNIT.sub("", text[run[first].start : run[last].end])


def _plain_name(core: list[Piece], text: str) -> str:
    *front, last = text[core[0].start : core[-1].end].lower().replace("®", "").split()
    # An unknown word may be in any language, so its ending stays.
    return " ".join([*front, last if core[-1].kind == "unknown" else singular(last)])


def _head(pieces: list[Piece], lexicon: Lexicon) -> tuple[Food, list[Food]]:
    """The last food is the one meant. Returns it, and all that count for allergens."""
    foods = [piece.food for piece in pieces if piece.food]
    # "Penne pasta" and "serrano chile pepper" end in what they are a kind of.
    while len(foods) > 1 and any(
        parent == foods[-1].name or keys_of(parent) == pieces[len(foods) - 1].keys
        for parent in lexicon.parents(foods[-2])
    ):
        foods.pop()
    if len(foods) > 1:
        before, last = pieces[len(foods) - 2 : len(foods)]
        is_form = len(last.keys) == 1 and last.keys[0] in lexicon.forms
        if is_form and last.start - before.end == 1 and foods[-2] != foods[-1]:
            foods[-1] = _compound(foods[-2], before, foods[-1], last.keys[0], lexicon)
    return foods[-1], foods


def _compound(source: Food, written: Piece, form: Food, word: str, lexicon: Lexicon) -> Food:
    """A food such as "plum syrup", which the lexicon has only as two."""
    if listed := lexicon.spellings.get((*keys_of(source.name), word)):
        return listed
    first = source.name
    if keys_of(first)[: len(written.keys)] == written.keys:  # Not "vanilla extract yogurt".
        first = " ".join(first.split()[: len(written.keys)])
    name = f"{first} {word if word in keys_of(form.name) else form.name}"
    is_plain = word in ("milk", "flour", "butter")
    if is_plain and _PRESSED_OR_MILLED.intersection(lexicon.parents(source)):
        return Food(name, "", source.parts + _listed(source, lexicon), source.allergens)
    parts = _listed(source, lexicon) + _listed(form, lexicon)
    return Food(name, "", parts, allergens_in([source, form]))


def _listed(food: Food, lexicon: Lexicon) -> tuple[str, ...]:
    return (food.name,) if food.name in lexicon.foods else food.parts


def _joined_across(
    before: list[Piece], head: Piece, food: Food, text: str, lexicon: Lexicon
) -> Food | None:
    """Finds dried figs in "dried black figs", and egg yolks in "yolks of 2 eggs"."""
    if food is not head.food:
        return None
    for piece in before:
        keys = piece.keys + head.keys if piece.kind in ("quality", "filler") else ()
        if piece.keys in _TAKEN_FROM and "zest" not in text.lower():
            keys = head.keys + piece.keys
        exact = lexicon.spellings.get(keys)
        if exact and food.name in lexicon.held_by(exact):
            return exact
    return None


def _freed(food: Food, claim: Piece, text: str, lexicon: Lexicon) -> Food:
    """Applies a claim such as "vegan" or "gluten-free" to the food after it."""
    absent = lexicon.free_from[claim.keys]
    mock_meat = "fish" in absent and "meat" in lexicon.held_by(food)
    if not (food.allergens & absent or mock_meat):
        return food
    word = "-".join(re.findall(r"\w+", text[claim.start : claim.end].lower()))
    name = f"{'vegan' if 'dairy' in absent else word} {food.name}"
    if listed := lexicon.find(name):
        return replace(listed, allergens=listed.allergens - absent)
    # What most often stands in for meat and for milk.
    instead = {"soy", "gluten"} if mock_meat else set()
    if "dairy" in food.allergens & absent:
        instead |= {"soy", "tree nut"}
    parts = tuple(part for part in food.parts if not lexicon.foods[part].allergens & absent)
    return Food(name, "", () if mock_meat else parts, (food.allergens | instead) - absent)
