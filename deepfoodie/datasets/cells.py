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
_LIST_START = re.compile(r"""\[\s*['"‘’“”{\[]""")
_ANY_QUOTE = """['"‘’“”]"""
_LOOSELY_QUOTED_LIST = re.compile(rf"\[\s*{_ANY_QUOTE}(.*){_ANY_QUOTE}[\s,]*+\]", re.DOTALL)
_BETWEEN_ITEMS = re.compile(rf"{_ANY_QUOTE}\s*+,\s*+{_ANY_QUOTE}")
_TIDY = {"\r": "\n", "\xa0": " ", "\0": "", "\ufeff": "", "\u200b": ""}
_UNTIDY = re.compile("[\r\xa0\0\ufeff\u200b\ud800-\udfff]")
_BARE_LIST = re.compile(r"\[([^\[\]]*)\]")
_LINE_BREAK = re.compile(r"[\n\v\u2028]+|<br\s*/?>", re.IGNORECASE)


class CellError(ValueError):
    """A cell that cannot be read. The message completes "the cell ..."."""


def tidied(text: str) -> str:
    """Without the invisible leftovers of exports, or anything that UTF-8 cannot hold."""
    if not text.isprintable():
        text = text.replace("\r\n", "\n")
        text = _UNTIDY.sub(lambda found: _TIDY.get(found[0], "\ufffd"), text)
    return text.strip()


def text_of(cell: object) -> str:
    if isinstance(cell, str):
        return unescaped(tidied(cell))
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
    """An id, name or label: 12.0 is 12, and the ways of writing "no value" give nothing."""
    text = text_of(cell)
    if text.endswith(".0") and text[:-2].isdigit():
        return text[:-2]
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


def values_of(cell: object, separator: str | None = None) -> tuple[str, ...]:
    """The distinct names or labels in a cell."""
    return tuple(dict.fromkeys(filter(None, map(value_of, items_of(cell, separator)))))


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
        return [tidied(cell)]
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
    if loose := _LOOSELY_QUOTED_LIST.fullmatch(text):  # typed by hand, as in ['bird's eye']
        return _BETWEEN_ITEMS.split(loose[1])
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
