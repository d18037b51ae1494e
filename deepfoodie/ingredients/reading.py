"""One line's meaning: which foods it lists, which it only mentions, and what stays unknown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from deepfoodie.ingredients import line_kinds
from deepfoodie.ingredients.lexicon import Food, Lexicon
from deepfoodie.ingredients.phrases import NAMING, Phrase, read_phrase
from deepfoodie.ingredients.pieces import Piece, cut
from deepfoodie.ingredients.runs import (
    JOINS,
    Run,
    complete_examples,
    drop_equipment,
    excuse_unknown_words,
    promote_weak_foods,
    set_aside_remarks,
    split_into_runs,
)
from deepfoodie.ingredients.tokens import keys_of, tidy

_PART_AFTER_COMMA = re.compile(r"[,(] ?((?:juice|zest|rind)(?: and \w+)?) of ?(?:$|[,()])")
_PLAIN = frozenset(
    keys_of("regular normal ordinary real plain whole skim fat purpose white salted unsalted")
)

_Found = tuple[Run, Phrase]


@dataclass(frozen=True)
class Reading:
    names: tuple[str, ...] = ()
    listed: tuple[Food, ...] = ()
    """What the line asks for: of alternatives, the first."""
    mentioned: tuple[Food, ...] = ()
    """Every food in the line, wherever it stands."""
    unknown: tuple[str, ...] = ()
    understood: bool = True


def read_line(line: str, lexicon: Lexicon) -> Reading:
    text = tidy(line)
    pieces = cut(text, lexicon)
    if line_kinds.is_note(text) or line_kinds.is_section_title(text, pieces, lexicon):
        return Reading(mentioned=_foods(pieces))
    if line_kinds.is_heading(text, pieces):
        return Reading(mentioned=_plain_foods(pieces))
    label, rest = _split_label(text, pieces)
    runs = list(split_into_runs(rest))
    has_equipment = drop_equipment(runs)
    if line_kinds.is_equipment_list(text):
        return Reading(mentioned=tuple(food for run in runs for food in _foods(run.pieces[-1:])))
    complete_examples(runs, lexicon)
    excuse_unknown_words(runs, text)
    if not has_equipment:
        promote_weak_foods(runs)
    set_aside_remarks(runs, text)
    reading = _assemble(runs, label, text, lexicon)
    if reading.listed or has_equipment:
        return reading
    is_placeholder = line_kinds.is_placeholder(text, pieces)
    return Reading(mentioned=reading.mentioned, understood=not is_placeholder)


def _foods(pieces: list[Piece]) -> tuple[Food, ...]:
    return tuple(piece.food for piece in pieces if piece.food and piece.kind == "food")


def _plain_foods(heading: list[Piece]) -> tuple[Food, ...]:
    """The lines below "For the pastry" say what it holds; "For the shrimp" says so itself."""
    return tuple(food for food in _foods(heading) if not food.parts)


def _split_label(text: str, pieces: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """Splits "Garnish: mint" at its colon, but not "Flour: 200 g"."""
    for index, piece in enumerate(pieces):
        if piece.kind in ("number", "(", ","):
            break
        if text[piece.start] == ":":
            label, rest = pieces[:index], pieces[index + 1 :]
            first = next((p for p in rest if p.kind in (*NAMING, *JOINS - {"number"})), None)
            is_food = any(p.kind in NAMING for p in label) and label[0].kind != "aside"
            if not is_food or (first and first.kind == "food"):
                return label, rest
            break
    return [], pieces


def _assemble(runs: list[Run], label: list[Piece], text: str, lexicon: Lexicon) -> Reading:
    found = [(run, phrase) for run in runs if (phrase := read_phrase(run.pieces, text, lexicon))]
    found[1:] = [(run, phrase) for run, phrase in found[1:] if run.opener != "not"]
    main = [pair for pair in found if pair[0].role == "main"]
    main = main or [pair for pair in found if pair[0].role != "remark"][:1]
    # A gloss, as in "garam masala (a spice mix)", adds nothing to what we know of the food.
    broader = {name for _, phrase in main for name in lexicon.parents(phrase.food)}
    mentioned = [
        food
        for run, phrase in found
        for food in phrase.mentioned
        if not (run.opener == "(" and food.name in broader)
    ]
    # A label such as "Pesto: 1 jar, plus oil" may be the food itself.
    mentioned += _plain_foods(label) if label and label[0].kind == "aside" else _foods(label)
    mentioned += _implied_foods(runs, lexicon)
    unknown = [
        phrase.unknown
        for run, phrase in found
        if phrase.unknown and not (_only_says_where(run) and phrase is not main[0][1])
    ]
    return Reading(
        names=tuple(dict.fromkeys(_names(found, main, text))),
        listed=tuple({food.name: food for food in _first_choices(main, lexicon)}.values()),
        mentioned=tuple(mentioned),
        unknown=tuple(unknown),
        understood=not unknown,
    )


def _implied_foods(runs: list[Run], lexicon: Lexicon) -> Iterator[Food]:
    """Finds plain milk in "low-fat or soy milk", and butter in "vegan butter (or regular)"."""
    for first, second in pairwise(run for run in runs if run.pieces):
        if second.opener != "or" or first.has("food") == second.has("food"):
            continue
        named, bare = (first, second) if first.has("food") else (second, first)
        # In "regular or light coconut milk" both are coconut milk.
        contrasts = named is first or named.pieces[0].kind in ("food", "free")
        if contrasts and any(p.keys[-1] in _PLAIN or p.keys[0].isdigit() for p in bare.pieces):
            last = [piece for piece in named.pieces if piece.kind == "food"][-1]
            for keys in (last.keys, last.keys[-1:]):
                if keys in lexicon.spellings:
                    yield lexicon.spellings[keys]


def _names(found: list[_Found], main: list[_Found], text: str) -> Iterator[str]:
    """The foods asked for, with the alternatives and other names that stand in brackets."""
    asked = {phrase.food for _, phrase in main}
    part = _PART_AFTER_COMMA.search(text) if len(main) == 1 else None
    for run, phrase in found:
        if phrase.food in asked or (run.role == "aside" and "or" in run.joins):
            yield f"{phrase.written} {part[1]}" if part else phrase.written


def _only_says_where(run: Run) -> bool:
    """The sauce in "butter, for the sauce" is no unknown food. The one in "with sauce" is."""
    return run.role == "aside" and not run.has("unknown") and not run.joins & {"or", "with", "in"}


def _first_choices(main: list[_Found], lexicon: Lexicon) -> list[Food]:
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
        is_another = not foods or run.joins & {"and", "number"}
        if not (foods and choice) and (is_another or not _is_kin(foods[-1], phrase.food, lexicon)):
            foods.append(phrase.food)
    return foods


def _is_kin(first: Food, second: Food, lexicon: Lexicon) -> bool:
    """As in "pasta, penne", which is one food."""
    return second.name in lexicon.parents(first) or first.name in lexicon.parents(second)
