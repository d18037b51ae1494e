"""One line's structure: which foods it lists, which it only mentions, and what stays unknown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from deepfoodie.ingredients.lexicon import Food, Lexicon
from deepfoodie.ingredients.phrases import NAMING, Phrase, read_phrase
from deepfoodie.ingredients.pieces import Piece, cut
from deepfoodie.ingredients.tagger import describing_words
from deepfoodie.ingredients.tokens import is_latin, tidy

_JOINS = {",", ";", "(", ")", "and", "or", "example", "aside", "not", "number"}
_EQUIPMENT = re.compile(
    r"\W*(an? )?(special |kitchen )?(equipment|tools?|utensils|supplies)\b", re.IGNORECASE
)
_NOTE = re.compile(
    r"\W*((\w+'?s?[ -]){0,2}(notes?|tips?|info|information) ?:|(available|sold|found) (at|in|from)\b"
    r"|(serves|makes|yields?|servings):? (about )?\d)"
    r"|[*†‡]+ ?[^\W\d].*\b(available|found|sold|is|are|be|can ?not|can't|if|you|see|look)\b"
    r"|[*†‡]+[^\W\d]\S*( \S+){3,}\.$",
    re.IGNORECASE,
)
_HEADING = re.compile(
    r"\W*((ingredients )?(for|to make|to assemble) (the |your )?(?!serv|garnish|fry|dust|brush|greas|top\b)"
    r"[^,:;\d]*|[^:]*:\W*|(?<=#) [^\d]*|(?<=--)[^\d]*--\W*|(?<===)[^\d]*)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    names: tuple[str, ...] = ()
    listed: tuple[Food, ...] = ()
    """What the line asks for: of alternatives, the first."""
    mentioned: tuple[Food, ...] = ()
    """Every food in the line, wherever it stands."""
    unknown: tuple[str, ...] = ()
    understood: bool = True


@dataclass
class _Run:
    """Words between two joins, with the part that they play in the line."""

    role: str  # "main", "example" or "aside"
    joins: set[str]
    """What stands between it and the last run that named something."""
    pieces: list[Piece] = field(default_factory=list)


def read_line(line: str, lexicon: Lexicon) -> Reading:
    text = tidy(line)
    if _EQUIPMENT.match(text):
        return Reading()
    pieces = cut(text, lexicon)
    foods = tuple(piece.food for piece in pieces if piece.food and piece.kind == "food")
    if _NOTE.match(text):
        return Reading(mentioned=foods)
    if _is_heading(text, pieces):
        # The lines below "For the pastry" say what it holds; "For the shrimp" says it itself.
        return Reading(mentioned=tuple(food for food in foods if not food.parts))
    pieces, label = _without_label(text, pieces)
    runs = list(_runs(pieces))
    has_equipment = _drop_equipment(runs)
    _excuse_unknown_words(runs, text)
    if not has_equipment:
        _promote_weak_food(runs)
    reading = _assemble(runs, text, lexicon, label)
    if reading.listed or has_equipment:
        return reading
    # An amount with no food is a placeholder, as are "n/a" and "?".
    kinds = {piece.kind for piece in pieces}
    fine = "placeholder" not in kinds and "heading" in kinds if pieces else "?" not in text
    return Reading(mentioned=reading.mentioned, understood=fine)


def _is_heading(text: str, pieces: list[Piece]) -> bool:
    kinds = [piece.kind for piece in pieces]
    if "vague" in kinds and set(kinds) <= {"vague", "heading", "and"}:
        return not any(piece.keys in (("etc",), ("other",)) for piece in pieces)
    has_amount = kinds[:1] == ["number"] or ("number" in kinds and "amount" in kinds)
    return bool(_HEADING.match(text)) and not (has_amount and text[:3].lower() != "for")


def _without_label(text: str, pieces: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """Splits "Garnish: mint" at its colon, but not "Flour: 200 g"."""
    for index, piece in enumerate(pieces):
        if piece.kind in ("number", "(", ","):
            break
        if text[piece.start] == ":":
            label, rest = pieces[:index], pieces[index + 1 :]
            first = next((p for p in rest if p.kind in (*NAMING, *_JOINS - {"number"})), None)
            is_food = any(p.kind in ("food", "unknown") for p in label) and label[0].kind != "aside"
            if not is_food or (first and first.kind == "food"):
                return rest, label
            break
    return pieces, []


def _runs(pieces: list[Piece]) -> Iterator[_Run]:
    roles = ["main"]  # One for each open bracket.
    run, named = _Run("main", set()), False
    for piece in pieces:
        kind = piece.kind
        if kind not in _JOINS:
            run.pieces.append(piece)
            continue
        yield run
        names = any(each.kind in NAMING for each in run.pieces)
        named |= names and run.role == "main"
        if kind == "(":
            roles.append("aside")
        elif kind == ")":
            roles = roles[:-1] or roles
        elif kind == "example" or (kind == "aside" and named and roles[-1] == "main"):
            roles[-1] = kind
        elif len(roles) == 1 and (kind == ";" or (kind == "," and roles[0] == "aside")):
            roles[0] = "main"
        elif len(roles) == 1 and piece.keys == ("plus",):
            roles[0] = "main"
        joins = {kind} if names else run.joins | {kind}
        if kind == "not" and (run.pieces or not run.joins & {"(", ",", ";"}):
            joins.discard("not")
        run = _Run(roles[-1], joins - {"not"} if kind != "not" else joins)
    yield run


def _drop_equipment(runs: list[_Run]) -> bool:
    """Empties "a cake pan", but not "a pan of cake"."""
    found = False
    for run in runs:
        kinds = [piece.kind for piece in run.pieces if piece.kind in (*NAMING, "equipment")]
        if kinds[-1:] == ["equipment"]:
            found |= run.role == "main"
            run.pieces = [] if run.role == "main" else [p for p in run.pieces if p.kind == "food"]
    if found and not any(r.role == "main" and p.kind == "food" for r in runs for p in r.pieces):
        for run in runs:  # All else describes the equipment.
            run.role, run.pieces = "remark", [p for p in run.pieces if p.kind == "food"]
    return found


def _excuse_unknown_words(runs: list[_Run], text: str) -> None:
    """Beside a known food, a variety given as an example and a verb are no unknown foods."""
    if not any(piece.kind == "food" for run in runs for piece in run.pieces):
        return
    verbs = []
    for run in runs:
        for piece in run.pieces:
            word = text[piece.start : piece.end]
            if piece.kind != "unknown" or not is_latin(word):
                continue
            if run.role == "example" and word.istitle() and not text.istitle():
                piece.kind = "filler"
            elif word.lower().endswith(("ed", "ly", "ing")):
                verbs.append(piece)
    describing = describing_words(text) if verbs else set()
    for piece in verbs:
        if piece.keys[0] in describing:
            piece.kind = "filler"


def _promote_weak_food(runs: list[_Run]) -> None:
    """ "Ribs" and "shells" are foods where the line names no other."""
    pieces = [piece for run in runs if run.role == "main" for piece in run.pieces]
    if not any(piece.kind in NAMING for piece in pieces):
        for piece in pieces:
            if piece.food:
                piece.kind = "food"
                return


def _assemble(runs: list[_Run], text: str, lexicon: Lexicon, label: list[Piece]) -> Reading:
    found = [(run, phrase) for run in runs if (phrase := read_phrase(run.pieces, text, lexicon))]
    # "(not cream of coconut)" rules a food out.
    found = [pair for pair in found if "not" not in pair[0].joins or pair is found[0]]
    main = [pair for pair in found if pair[0].role == "main"]
    main = main or [pair for pair in found if pair[0].role != "remark"][:1]
    listed = _first_choices(main, lexicon)
    mentioned = [food for _, phrase in found for food in phrase.mentioned]
    mentioned += [piece.food for piece in label if piece.food and not piece.food.parts]
    if any(piece.keys in (("regular",), ("normal",)) for run in runs for piece in run.pieces):
        # "Vegan butter, or regular" offers the plain food too.
        mentioned += [p.food for run, _ in found for p in run.pieces if p.food and p.kind == "food"]
    unknown = [
        phrase.unknown
        for run, phrase in found
        if phrase.unknown and not (_only_says_where(run) and phrase is not main[0][1])
    ]
    return Reading(
        names=tuple(dict.fromkeys(phrase.written for _, phrase in main)),
        listed=tuple({food.name: food for food in listed}.values()),
        mentioned=tuple(mentioned),
        unknown=tuple(unknown),
        understood=not unknown,
    )


def _only_says_where(run: _Run) -> bool:
    """As in "butter, for the sauce" and "chipotles in sauce"."""
    has_unknown = any(piece.kind == "unknown" for piece in run.pieces)
    return not has_unknown and (run.role != "main" and "or" not in run.joins)


def _first_choices(main: list[tuple[_Run, Phrase]], lexicon: Lexicon) -> list[Food]:
    """All of "A, B and C", but only the first of "A, B or C"."""
    is_choice, choosing = [], False
    for run, _ in reversed(main):
        if "or" in run.joins:
            choosing = True
        elif run.joins & {"and", ";", "number"}:
            choosing = False
        is_choice.append(choosing)
    foods: list[Food] = []
    for (run, phrase), choice in zip(main, reversed(is_choice), strict=True):
        if not foods:
            foods.append(phrase.food)
        elif choice:
            continue
        elif run.joins & {"and", "number"} or not _is_kin(foods[-1], phrase.food, lexicon):
            foods.append(phrase.food)
    return foods


def _is_kin(first: Food, second: Food, lexicon: Lexicon) -> bool:
    """As in "2 eggs, yolks beaten", which is one food."""
    return second.name in lexicon.parents(first) or first.name in lexicon.parents(second)
