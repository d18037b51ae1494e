"""Lines that list no food: headings, notes, equipment and placeholders."""

import re

from deepfoodie.ingredients.lexicon import Lexicon
from deepfoodie.ingredients.pieces import Piece

_EQUIPMENT = re.compile(
    r"\W*(an? )?(special |kitchen )?(equipment|tools?|utensils|supplies)\b", re.IGNORECASE
)
_NOTE = re.compile(
    r"""
    \W*(\w+'?s?'?[ -]){0,2}(notes?|tips?|info|information)\ ?:(?!\ ?\d)
    | \W*(available|sold|found)\ (at|in|from|online)\b
    | \W*(serves|makes|yields?|servings):?\ (about\ )?\d
    | [^\d(,;]*\b(can\ be\ found|(is|are)\ (available|sold))\b
    | [*†‡]+\ ?[^\W\d].*\b(available|found|sold)\b
    | [*†‡]+(?=[^\W\d])(.*\b(is|are|be|can|you|see)\b | \S*(\ \S+){3,}\.$)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HEADING = re.compile(
    r"""
    ( [^:]*:\W*
    | \W*(ingredients\ )?(for|to\ make|to\ assemble|to\ prepare)[ ]
      (the\ |(?!serv|garnish|fry|dust|brush|greas|sprinkl|drizzl|top\b))[^,:;\d]*
    | \#+\ [^\d]* | --[^\d]*-- | ==[^\d]*==
    )$
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_equipment_list(text: str) -> bool:
    return bool(_EQUIPMENT.match(text))


def is_note(text: str) -> bool:
    return bool(_NOTE.match(text))


def is_heading(text: str, pieces: list[Piece]) -> bool:
    kinds = [piece.kind for piece in pieces]
    has_amount = kinds[:1] == ["number"] or ("number" in kinds and "amount" in kinds)
    if has_amount and not text.lower().startswith("for "):
        return False
    return "placeholder" not in kinds and bool(_HEADING.match(text))


def is_section_title(text: str, pieces: list[Piece], lexicon: Lexicon) -> bool:
    """A capitalised "Sauce" or "Dough" on its own."""
    words = [piece for piece in pieces if piece.kind not in ("heading", "and")]
    return bool(words) and not text.islower() and all(p.keys in lexicon.sections for p in words)


def is_placeholder(text: str, pieces: list[Piece]) -> bool:
    """Of lines with no food, "n/a", "-" and "2 cups" hide one. "Thinly sliced" does not."""
    if not pieces:
        return bool(re.fullmatch(r"[-–—_.…]{1,2}|\.\.\.|.*\?.*", text))
    kinds = [piece.kind for piece in pieces]
    if "placeholder" in kinds or kinds[0] in ("number", "amount"):
        return True
    says_how = re.search(r"(ed|\bcut|torn|beaten|split)\b", text.lower()) and kinds[0] != "quality"
    return not (says_how or "heading" in kinds or kinds[0] in ("aside", "and", "or", "example"))
