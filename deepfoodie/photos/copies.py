"""Finds copies of a photo, also resized, recompressed or brightened ones, without comparing all."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

SIDE, FREQUENCIES, BANDS = 32, 16, 16
MAX_DISTANCE = 30
"""Of 256 bits."""
NEIGHBOURS = 32
_COSINES = np.cos(np.pi * np.arange(FREQUENCIES)[:, None] * (np.arange(SIDE) + 0.5) / SIDE)


def signature(image: Image.Image) -> np.ndarray:
    """The signs of the lowest spatial frequencies, as 16 bands of 16 bits."""
    grey = np.asarray(image.convert("L").resize((SIDE, SIDE), Image.Resampling.BOX), np.float64)
    bits = (_COSINES @ grey @ _COSINES.T > 1e-6).ravel()
    return np.packbits(bits).view(np.uint16)


def near_pairs(signatures: np.ndarray, band: int) -> Iterator[tuple[int, int]]:
    """Rows that agree on one band and nearly on the rest. Copies agree on at least one band.

    Each row meets only its next few in sorted order, so a crowded band stays linear.
    """
    order = np.lexsort((*signatures.T, signatures[:, band]))
    ranked = signatures[order]
    for gap in range(1, NEIGHBOURS + 1):
        first = np.flatnonzero(ranked[:-gap, band] == ranked[gap:, band])
        distance = np.bitwise_count(ranked[first] ^ ranked[first + gap]).sum(1)
        # Identical rows are next to each other, and a chain of them is enough.
        first = first[(distance <= MAX_DISTANCE) & ((distance > 0) | (gap == 1))]
        yield from zip(order[first].tolist(), order[first + gap].tolist(), strict=True)
