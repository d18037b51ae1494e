"""Other views of a training photo."""

import math
import random

import numpy as np
from PIL import Image

from deepfoodie.photos.decoding import decode
from deepfoodie.photos.resizing import as_jpeg

_GREY = np.array([0.299, 0.587, 0.114])


def augment(photo: bytes, seed: str) -> bytes:
    """A crop, flips, and changes of hue, saturation, contrast and brightness."""
    chance = random.Random(seed)
    image = decode(photo)
    width, height = (math.ceil(side * chance.uniform(0.7, 1)) for side in image.size)
    left, top = chance.randint(0, image.width - width), chance.randint(0, image.height - height)
    image = image.crop((left, top, left + width, top + height))
    if chance.random() < 0.5:
        image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    # Only a plate seen from above looks natural upside down.
    if chance.random() < 0.1:
        image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    # Colour is much of what tells foods apart, so it changes little.
    hue = _hue_turn(chance.uniform(-0.12, 0.12))
    saturation, contrast, brightness = (chance.uniform(0.8, 1.2) for _ in range(3))
    # All four changes are affine, so one pass over the pixels makes them.
    matrix = brightness * contrast * (saturation * hue + (1 - saturation) * _GREY @ hue)
    mean = _GREY @ image.resize((1, 1), Image.Resampling.BOX).getpixel((0, 0))
    offset = np.full((3, 1), brightness * (1 - contrast) * mean)
    return as_jpeg(image.convert("RGB", tuple(np.hstack([matrix, offset]).ravel().tolist())))


def _hue_turn(radians: float) -> np.ndarray:
    """A rotation about the grey axis."""
    shared, skew = (1 - math.cos(radians)) / 3, math.sin(radians) / math.sqrt(3)
    own, before, after = math.cos(radians) + shared, shared - skew, shared + skew
    return np.array([[own, before, after], [after, own, before], [before, after, own]])
