"""The one photo decoder, for training and prediction alike. It goes by content, not by name."""

import io
import warnings
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain, product

from PIL import ExifTags, Image, ImageChops, ImageCms, UnidentifiedImageError

from deepfoodie import storage
from deepfoodie.errors import UserError

MAX_PHOTO_BYTES = 200_000_000
MAX_PHOTO_PIXELS = 120_000_000
PHOTO_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".gif"),
    *(".tif", ".tiff", ".bmp", ".avif", ".heic", ".heif", ".hif"),
)

# Pillow knows more, but some of those run other programs (EPS) and none holds photos.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF", "HEIF")
_TOO_MANY_PIXELS = f"over the limit of {MAX_PHOTO_PIXELS // 10**6} megapixels"
_TURN_BY_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# MAX_PHOTO_PIXELS takes the place of Pillow's lower warning level.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class PhotoError(UserError):
    """A photo that cannot be used. The message is the reason."""


def read_photo(address: str) -> bytes:
    try:
        _check_size(storage.size(address))
        return storage.read_bytes(address)
    except FileNotFoundError:
        raise PhotoError("the file is missing") from None
    except (PermissionError, IsADirectoryError, NotADirectoryError) as error:
        raise PhotoError(f"the file cannot be read ({error.strerror})") from None


def decode(content: bytes, min_side: int | None = None) -> Image.Image:
    """An upright sRGB image. With `min_side`, it may shrink while both sides stay that long."""
    image = open_photo(content)
    try:
        if min_side:
            image.draft(None, (min_side, min_side))
        image.load()
    except Exception as error:
        raise _damaged(error) from None
    turn, profile = _turn(image), image.info.get("icc_profile")
    image = _in_eight_bits(image)
    if min_side and (factor := min(image.size) // min_side) > 1:
        image = image.reduce(factor)
    image = _in_srgb(_over_white(image), profile)
    image.info = {}  # so that saving it writes no stale orientation or profile
    return image if turn is None else image.transpose(turn)


def open_photo(content: bytes) -> Image.Image:
    """Reads the header alone, and refuses what that shows to be unusable."""
    if not content:
        raise PhotoError("the file is empty")
    _check_size(len(content))
    _register_heif()
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
    except UnidentifiedImageError:
        raise PhotoError(
            "the file is not an image (JPEG, PNG, WebP, GIF, TIFF, BMP, AVIF or HEIC),"
            " or its header is damaged"
        ) from None
    except Image.DecompressionBombError:
        raise PhotoError(f"the image is {_TOO_MANY_PIXELS}") from None
    except Exception as error:
        raise _damaged(error) from None
    if image.width * image.height > MAX_PHOTO_PIXELS:
        raise PhotoError(f"the image is {image.width} × {image.height}, {_TOO_MANY_PIXELS}")
    return image


def is_srgb(header: Image.Image) -> bool:
    profile = header.info.get("icc_profile")
    return header.mode == "RGB" and not (isinstance(profile, bytes) and _to_srgb(profile, "RGB"))


def _check_size(size: int) -> None:
    if size > MAX_PHOTO_BYTES:
        raise PhotoError(
            f"the file is {size / 1e6:,.0f} MB, over the limit of {MAX_PHOTO_BYTES // 10**6} MB"
        )


def _damaged(error: Exception) -> PhotoError:
    """Each codec raises its own kinds of exception on bad bytes."""
    return PhotoError(f"the image is truncated or damaged ({str(error).strip()})")


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener()


def _turn(image: Image.Image) -> Image.Transpose | None:
    # ImageOps.exif_transpose would turn the full-size image, and fails on a damaged EXIF block.
    with suppress(Exception):
        return _TURN_BY_ORIENTATION.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return None


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """A plain image in L, RGB, RGBA or CMYK."""
    if image.mode.startswith(("I", "F")):
        import numpy as np

        # Pillow's own conversion clips deep grey at 255.
        grey = np.nan_to_num(np.asarray(image, dtype=np.float32))
        white = 65535
        if image.mode in ("I", "F"):  # 32 bits say nothing of the range in use
            white = next((top for top in (1, 255, 65535) if grey.max() <= top), grey.max())
        return Image.fromarray((grey * (255 / white)).round().clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def _over_white(image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return image
    white = Image.new("RGB", image.size, "white")
    white.paste(image, mask=image)
    return white


def _in_srgb(image: Image.Image, profile: object) -> Image.Image:
    if isinstance(profile, bytes) and (transform := _to_srgb(profile, image.mode)):
        return transform.apply(image)
    return image.convert("RGB")


@lru_cache(maxsize=32)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is sRGB already, damaged, or meant for another colour space."""
    with suppress(OSError, ValueError, ImageCms.PyCMSError):
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
        # sRGB goes by many names, so it is told by what it does to a cube of colours.
        cube = Image.frombytes("RGB", (216, 1), bytes(chain(*product(range(0, 256, 51), repeat=3))))
        if mode != "RGB" or max(ImageChops.difference(cube, transform.apply(cube)).tobytes()) > 2:
            return transform
    return None
