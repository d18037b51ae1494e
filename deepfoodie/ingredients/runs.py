"""A line's pieces grouped into runs of words, each with the part that it plays in the line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from deepfoodie.ingredients.lexicon import Lexicon
from deepfoodie.ingredients.phrases import NAMING
from deepfoodie.ingredients.pieces import Piece
from deepfoodie.ingredients.tagger import describing_words
from deepfoodie.ingredients.tokens import Keys, is_latin

JOINS = {",", ";", "(", ")", "and", "or", "example", "aside", "not", "number"}
_PARTICIPLE = re.compile(r"\w{2,}[^e]ed|cut|torn|left|kept|beaten", re.IGNORECASE)

Role = Literal["main", "example", "aside", "remark"]


@dataclass
class Run:
    role: Role
    """Only main runs list ingredients. A remark describes equipment."""
    opener: str = ""
    """The join just before it."""
    joins: set[str] = field(default_factory=set)
    """All the joins since the last run that named something, by kind and by word."""
    pieces: list[Piece] = field(default_factory=list)

    def has(self, *kinds: str) -> bool:
        return any(piece.kind in kinds for piece in self.pieces)


def split_into_runs(pieces: list[Piece]) -> Iterator[Run]:
    roles: list[Role] = ["main"]  # And one more for each open bracket.
    run, named = Run("main"), False
    for piece in pieces:
        kind = piece.kind
        if kind not in JOINS:
            run.pieces.append(piece)
            continue
        yield run
        names = run.has(*NAMING)
        named |= (names or run.has("equipment", "holder")) and run.role == "main"
        ends_aside = kind == ";" or piece.keys == ("plus",) or (kind, roles[0]) == (",", "aside")
        if kind == "(":
            roles.append("aside")
        elif kind == ")":
            roles = roles[:-1] or roles
        elif kind == "example":
            roles[-1] = "example"
        elif kind == "aside" and named and roles[-1] == "main":
            roles[-1] = "aside"
        elif ends_aside and len(roles) == 1:
            roles[0] = "main"
        # Only "(not X" and ", not X" rule a food out: "if not X" does not.
        if kind == "not" and (run.pieces or run.opener not in ("(", ",", ";")):
            kind = "aside"
        run = Run(roles[-1], kind, {kind, piece.keys[0]} | (set() if names else run.joins))
    yield run


def drop_equipment(runs: list[Run]) -> bool:
    """Empties "a cake pan", but not "a pan of cake" or "shrimp skewers". Says if it found any."""
    found = after_tool = False
    for run in runs:
        if after_tool and run.opener == "or":  # Pie weights or dried beans.
            run.role = "aside"
        after_tool = False
        things = [piece for piece in run.pieces if piece.kind in (*NAMING, "equipment", "holder")]
        if not things or things[-1].kind in NAMING:
            continue
        kept = run.pieces[: run.pieces.index(things[-1])]
        # Foods right before a tool say what it is for.
        while things[-1].kind == "equipment" and kept and kept[-1].kind not in ("filler", "amount"):
            kept.pop()
        holds_food = any(piece.kind == "food" for piece in kept)
        run.pieces = kept if holds_food else []
        after_tool = run.role == "main" and not holds_food
        found |= after_tool
    if found and not any(run.role == "main" and run.has("food") for run in runs):
        for run in runs:
            run.role, run.pieces = "remark", [p for p in run.pieces if p.kind == "food"]
    return found


def excuse_unknown_words(runs: list[Run], text: str) -> None:
    """Beside a known food, neither a verb nor a variety given as an example is an unknown food."""
    unknown = [(run, piece) for run in runs for piece in run.pieces if piece.kind == "unknown"]
    if not (unknown and any(run.has("food") for run in runs)):
        return
    verbs = []
    for run, piece in unknown:
        word = text[piece.start : piece.end]
        if run.role == "example" and word.istitle() and is_latin(word) and not text.istitle():
            piece.kind = "brand"
        elif word.lower().endswith(("ed", "ly", "ing")):
            verbs.append(piece)
    describing = describing_words(text) if verbs else set()
    for piece in verbs:
        if piece.keys[0] in describing:
            piece.kind = "filler"


def complete_examples(runs: list[Run], lexicon: Lexicon) -> None:
    """In "mushrooms, such as oyster" the example is an oyster mushroom."""
    head: Keys = ()
    for run in runs:
        if run.role == "main" and run.has("food"):
            head = [piece for piece in run.pieces if piece.kind == "food"][-1].keys[-1:]
        elif run.role == "example" and run.pieces and head:
            last = run.pieces[-1]
            if whole := lexicon.spellings.get(last.keys + head):
                last.kind, last.food = "food", whole


def promote_weak_foods(runs: list[Run]) -> None:
    """Steak and berries are foods on their own or in a list, and parts of one elsewhere."""
    main = [run for run in runs if run.role == "main"]
    weak = [piece for run in main for piece in run.pieces if piece.food and piece.kind != "food"]
    if not weak:
        return
    if not any(run.has(*NAMING) for run in main):
        weak[0].kind = "food"
    for first, second in pairwise(main):
        if second.opener in ("and", "or") and first.has(*NAMING) != second.has(*NAMING):
            alone, other = (second, first) if first.has(*NAMING) else (first, second)
            last = alone.pieces[-1] if alone.pieces else None
            part_of_other = any(piece.keys == ("of",) for piece in other.pieces)
            is_food = last and last.food and last.kind == "part" and last.keys != ("juice",)
            if last and is_food and not part_of_other:
                last.kind = "food"


def set_aside_remarks(runs: list[Run], text: str) -> None:
    """In "1 turkey, giblets removed" the giblets are no second ingredient."""
    named = False
    for run in runs:
        if run.role != "main" or not run.has(*NAMING):
            continue
        if named and run.joins & {",", ";"} and "number" not in run.joins:
            last = max(index for index, piece in enumerate(run.pieces) if piece.kind in NAMING)
            if any(_PARTICIPLE.fullmatch(text[p.start : p.end]) for p in run.pieces[last:]):
                run.role = "aside"
        named = True
