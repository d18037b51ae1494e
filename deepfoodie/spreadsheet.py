"""CSV files that are safe to open in a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence

from deepfoodie import storage

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def write_csv(address: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run gets an apostrophe before it. Numbers stay numbers."""
    with storage.writing(address) as file:
        writer = csv.writer(codecs.getwriter("utf-8")(file, "backslashreplace"))
        writer.writerow(map(_escaped, header))
        writer.writerows(map(_escaped, row) for row in rows)


def unescaped(text: str) -> str:
    """The text as it was before `write_csv`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def _escaped(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
