"""From rows as a spreadsheet shows them, with titles above and gaps between, to a table."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from deepfoodie.datasets.cells import text_of
from deepfoodie.datasets.columns import key_of
from deepfoodie.datasets.table import Table, named_columns

ROWS_ABOVE_HEADER = 30


def find_header(rows: Sequence[Sequence[Any]], words: set[str]) -> tuple[int, tuple[int, int]]:
    """The row with most known names, else the first that is about as full as any; its score."""
    names = [[name for name in map(text_of, row) if name] for row in rows] or [[]]
    fullest = max(map(len, names))
    known = [len(words & {key_of(name) for name in row if len(name) < 80}) for row in names]
    if max(known) > 1:
        index = known.index(max(known))
    else:
        wide = [i for i, row in enumerate(names) if 2 * len(row) > fullest]
        index = wide[0] if wide else 0
        index = next((i for i in range(index, -1, -1) if known[i]), index)
    return index, (known[index], len(names[index]))


def from_rows(address: str, rows: Iterator[Sequence[Any]], words: set[str]) -> Table:
    top = list(islice(rows, ROWS_ABOVE_HEADER)) or [[]]
    index, _ = find_header(top, words)
    header = [text_of(cell) for cell in top[index]]
    width = len(header)
    kept, numbers, faults = [], [], []
    for number, row in enumerate((*top[index + 1 :], *rows), index + 2):
        if not any(map(text_of, row)) or row == top[index]:  # joined files repeat their header
            continue
        if len(row) > width and any(map(text_of, row[width:])):
            faults.append((number, f"it has {len(row)} cells where the header has {width}"))
            continue
        kept.append(row if len(row) == width else [*row, *[None] * width][:width])
        numbers.append(number)
    cells = zip(*kept, strict=True) if kept else [()] * width
    return Table(address, named_columns(zip(header, cells, strict=True)), numbers, faults)
