"""Other views of a training photo."""

import math
import random

from PIL import Image, ImageEnhance

from deepfoodie.photos.decoding import decode
from deepfoodie.photos.resizing import as_jpeg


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
    image = image.convert("RGB", _hue_turn(chance.uniform(-0.12, 0.12)))
    for enhancer in (ImageEnhance.Color, ImageEnhance.Contrast, ImageEnhance.Brightness):
        image = enhancer(image).enhance(chance.uniform(0.8, 1.2))
    return as_jpeg(image)


def _hue_turn(radians: float) -> tuple[float, ...]:
    """A rotation about the grey axis, which is several times quicker than going through HSV."""
    shared, skew = (1 - math.cos(radians)) / 3, math.sin(radians) / math.sqrt(3)
    own, before, after = math.cos(radians) + shared, shared - skew, shared + skew
    return (own, before, after, 0, after, own, before, 0, before, after, own, 0)
