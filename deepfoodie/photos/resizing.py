"""From a user's photo to a network's pixels, the same in training and in prediction."""

import io

import numpy as np
from PIL import Image

from deepfoodie.photos.decoding import decode, is_srgb, open_photo

_HARMLESS_SEGMENTS = {"APP0", "APP2", "APP14"}


def downsize(content: bytes, side: int) -> tuple[bytes, Image.Image]:
    """The photo as a plain JPEG whose shorter side is at most `side`, and its image."""
    image = decode(content, side)
    if min(image.size) <= side and _is_plain_jpeg(content, image.size):
        return content, image
    # A panorama's long side is bounded too.
    scale = min(1, side / min(image.size), 4 * side / max(image.size))
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    image = image.resize(size, Image.Resampling.BICUBIC)
    # A small PNG must give the vector of the same pixels in a JPEG, which is kept as it is.
    return as_jpeg(image, 100 if min(size) < side else 93), image


def as_jpeg(image: Image.Image, quality: int = 93) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, subsampling=0)
    return file.getvalue()


def _is_plain_jpeg(content: bytes, size: tuple[int, int]) -> bool:
    """Any decoder sees the same pixels in it, and it carries no location or other metadata."""
    header = open_photo(content)
    return (
        (header.format, header.size) == ("JPEG", size)
        and {name for name, _ in getattr(header, "applist", ())} <= _HARMLESS_SEGMENTS
        and is_srgb(header)
    )


def pixels(photo: bytes, size: int, crops: int = 1) -> np.ndarray:
    """(crops, size, size, 3) bytes. The photo is squeezed, not cut, so that no food is lost."""
    image = decode(photo)
    width, height = image.size
    corners = ((0.125, 0.125), (0, 0), (0.25, 0), (0, 0.25), (0.25, 0.25))
    boxes = [(x * width, y * height, (x + 0.75) * width, (y + 0.75) * height) for x, y in corners]
    views = [
        np.asarray(image.resize((size, size), Image.Resampling.BICUBIC, box))
        for box in [None, *boxes][:crops]
    ]
    return np.stack([*views, views[0][:, ::-1]][:crops])
