"""Text to tokens, each with a key that ignores case, accents and plurals."""

import html
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

Keys = tuple[str, ...]

_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_MARKUP = re.compile(
    r"</?(?:a|b|i|u|p|br|em|strong|span|div|li|ul|ol|sup|sub|h\d|\w+:\w+)\b[^<>]*>"
    r"|https?://[^\s)]+|\b[\w-]{1,40}\.(?:com|org|net)\b[^\s)]*|\*\*|__",
    re.IGNORECASE,
)
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff\ufe0f"))
_TYPOGRAPHY = str.maketrans("’‘`´™[]{}、。", "''''®()(),;") | _INVISIBLE
# Vowel signs of Indic scripts and Thai are marks, which \w leaves out.
_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f\u0590-\u0dff\u0e31-\u0e4e])+"
_TOKEN = re.compile(
    rf"(?i:\bn/a\b|\band/or\b|\be\.g\b)|{_LETTERS}(?:'{_LETTERS})*|\d+(?:[.,/⁄]\d+)*"
    r"|[,;:()/&+|]|[\U0001f32d-\U0001f37f\U0001f400-\U0001f43f\U0001f950-\U0001f9ce\U0001fad0-\U0001fadf]"
)
_SIGNS = {"&": "and", "+": "plus", "and/or": "or", "|": ";"}
_IRREGULAR = {
    "leaves": "leaf", "halves": "halves", "loaves": "loaf", "knives": "knife", "feet": "foot",
    "chilies": "chile", "chillies": "chile", "chili": "chile", "chilli": "chile", "chilly": "chile",
    "chilis": "chile", "chillis": "chile", "chilie": "chile", "octopuses": "octopus",
    "yoghurt": "yogurt", "yoghurts": "yogurt", "yogourt": "yogurt", "soya": "soy",
}  # fmt: skip
# Without their s these are other words.
_ALWAYS_PLURAL = frozenset(
    ["greens", "bitters", "sprinkles", "preserves", "whites", "sweets", "grits", "fries", "its"]
)


class Token(NamedTuple):
    key: str
    start: int
    end: int


def tidy(line: str) -> str:
    """The line without entities, links and tags, with plain quotes and fractions."""
    text = _BOLD.sub(r"\1", _LINK.sub(r"\1", html.unescape(html.unescape(line))))
    text = _MARKUP.sub(" ", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))
    return " ".join(text.translate(_TYPOGRAPHY).split())


def is_latin(text: str) -> bool:
    return text.isascii() or not any("\u036f" < c < "\u1e00" or c > "\u2e7f" for c in text)


def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 3 or word in _ALWAYS_PLURAL or word.endswith(("ss", "us")):
        return word
    return re.sub(r"(?:(?<=o|x)e|(?<=ch|sh|ss)e)?s$", "", re.sub(r"(?<=..)ies$", "y", word))


@lru_cache(maxsize=1 << 16)
def key_of(word: str) -> str:
    word = word.casefold().replace("'", "")
    if not word.isascii() and is_latin(word):
        word = "".join(
            c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)
        )
    word = _SIGNS.get(word) or singular(word)
    # "cookies" and "quiches" lose too much above, so their singulars lose the same.
    if word.endswith("ie") and len(word) > 3:
        return word[:-2] + "y"
    return word[:-1] if word.endswith(("che", "oe", "sse")) else word


def tokenize(text: str) -> list[Token]:
    return [Token(key_of(found[0]), *found.span()) for found in _TOKEN.finditer(text)]


def keys_of(phrase: str) -> Keys:
    plain = phrase.isascii() and phrase.replace(" ", "").isalpha()
    return tuple(map(key_of, phrase.split() if plain else _TOKEN.findall(tidy(phrase))))
