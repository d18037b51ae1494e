"""The text and the lists in a table's cells, however they were written."""

import ast
import json
import math
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress

from deepfoodie.datasets.dish import Split
from deepfoodie.spreadsheet import unescaped

SPREADSHEET_ERRORS = frozenset({"#NAME?", "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"})

_NO_VALUE = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null", "<na>", "\\n"})
_SPLIT_WORDS: dict[str, Split] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing", "evaluation", "eval", "holdout"), "test"),
}
_TEXT_KEYS = ("text", "original", "raw", "line", "itemListElement", "path", "contentUrl", "url")
_QUOTED = r"""'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*\""""
_QUOTED_ITEM = re.compile(_QUOTED)
# Python's and JSON's lists, and those of NumPy (no commas), R and PostgreSQL.
_QUOTED_LIST = re.compile(rf"(?:c?\(|[\[{{])\s*+(?:u?(?:{_QUOTED})[\s,]*+)*+[\])}}]")
_LIST_START = re.compile(r"""\[\s*['"{\[]""")
_BARE_LIST = re.compile(r"\[([^\[\]]*)\]")
_LINE_BREAK = re.compile(r"[\r\n\v\u2028]+|<br\s*/?>", re.IGNORECASE)


class CellError(ValueError):
    """A cell that cannot be read. The message completes "the cell ..."."""


def text_of(cell: object) -> str:
    if isinstance(cell, str):
        return unescaped(cell.strip()).replace("\r\n", "\n")
    if cell is None or isinstance(cell, bytes):
        return ""
    if isinstance(cell, float):
        # Spreadsheets and pandas turn the id 12 into 12.0.
        return "" if math.isnan(cell) else str(int(cell) if cell.is_integer() else cell)
    if isinstance(cell, list | tuple):
        return "\n".join(filter(None, map(text_of, cell)))
    if isinstance(cell, dict):
        whole = next((cell[key] for key in _TEXT_KEYS if cell.get(key)), None)
        parts = [whole] if whole else [part for key, part in cell.items() if str(key)[:1] != "@"]
        return " ".join(filter(None, map(text_of, parts)))
    return str(cell)


def value_of(cell: object) -> str:
    """The text, or nothing for the ways in which exports write "no value"."""
    text = text_of(cell)
    return "" if len(text) < 5 and text.lower() in _NO_VALUE else text


def split_named(word: str) -> Split | None:
    return _SPLIT_WORDS.get(word.lower())


def items_of(cell: object, separator: str | None = None) -> tuple[str, ...]:
    """The items of a list, of a list written as text, or of text with one item a line."""
    if isinstance(cell, str):
        text = text_of(cell)
        cell = _written_list(text)
        if cell is None:
            cell = _LINE_BREAK.split(text)
            if separator:
                cell = [item for line in cell for item in _separated(line, separator)]
    return tuple(filter(None, _flattened(cell)))


def prose_of(cell: object) -> str:
    """Free text. Steps that were written as a list become lines."""
    if isinstance(cell, str) and _LIST_START.match(cell):
        with suppress(CellError):
            return "\n".join(items_of(cell))
    return value_of(cell)


def separator_in(cells: Sequence[object], choices: str, share: float = 0) -> str | None:
    """The first choice that more than `share` of a column's cells hold.

    A column with lists or lines anywhere has none: there, "salt, to taste" is one item.
    """
    texts = []
    for cell in cells:
        text = value_of(cell)
        if isinstance(cell, list) or _LIST_START.match(text) or _LINE_BREAK.search(text):
            return None
        if text:
            texts.append(text)
    enough = share * len(texts)
    return next((mark for mark in choices if sum(mark in text for text in texts) > enough), None)


def _flattened(cell: object) -> list[str]:
    if isinstance(cell, str):
        return [cell.strip()]
    if isinstance(cell, list | tuple):
        return [item for part in cell for item in _flattened(part)]
    if isinstance(cell, dict) and not any(key in cell for key in _TEXT_KEYS):
        # Sections, such as {"title": "Sauce", "items": [...]}.
        sections = [part for part in cell.values() if isinstance(part, list)]
        if any(sections) and "name" not in cell:
            return _flattened(sections)
    return [text_of(cell)]


def _written_list(text: str) -> object:
    if not text.startswith(("[", "(", "{", "c(")):
        return None
    if text.startswith(('["', "[{")):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if _QUOTED_LIST.fullmatch(text):
            quoted = _QUOTED_ITEM.findall(text)
            return [_literal(item) if "\\" in item else item[1:-1] for item in quoted]
        if _LIST_START.match(text):
            with suppress(ValueError):
                return json.loads(text)
            return _literal(text)
    if _LIST_START.match(text):
        raise CellError("starts as a list but is cut short or badly quoted")
    bare = _BARE_LIST.fullmatch(text)
    return _separated(bare[1], ",") if bare else None


def _literal(text: str) -> object:
    with warnings.catch_warnings(action="ignore"):  # of unknown escapes
        return ast.literal_eval(text)


def _separated(text: str, separator: str) -> list[str]:
    """Leaves alone a separator in brackets, and the comma of "1,5 kg"."""
    decimal = r"(?<=\d),(?=\d+ ?[^\W\d])|" if separator == "," else ""
    return re.findall(rf"(?:\([^()]*\)|{decimal}[^{re.escape(separator)}])+", text)
