import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from deepfoodie.photos import decoding
from deepfoodie.photos.decoding import PhotoError, decode, read_photo

pillow_heif.register_heif_opener()


def scene(width=160, height=120):
    """Smooth, and different under every flip and turn."""
    corners = np.array([[[220, 40, 30], [30, 180, 60]], [[20, 50, 200], [240, 220, 90]]], np.uint8)
    return Image.fromarray(corners).resize((width, height), Image.Resampling.BILINEAR)


def saved(image, form, **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


def difference(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()


FORMS = {
    "jpeg": saved(scene(), "JPEG"),
    "progressive jpeg": saved(scene(), "JPEG", progressive=True),
    "cmyk jpeg": saved(scene().convert("CMYK"), "JPEG"),
    "png": saved(scene(), "PNG"),
    "opaque alpha png": saved(scene().convert("RGBA"), "PNG"),
    "palette png": saved(scene().quantize(), "PNG"),
    **{form.lower(): saved(scene(), form) for form in ("WEBP", "GIF", "TIFF", "BMP", "AVIF")},
    "heic": saved(scene(), "HEIF"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pixels(form):
    image = decode(FORMS[form])
    assert image.mode == "RGB"
    assert difference(image, scene()) < 4


@pytest.mark.parametrize("form", FORMS)
def test_shrinks_but_keeps_the_shorter_side(form):
    assert decode(FORMS[form], min_side=50).size == (80, 60)
    assert decode(FORMS[form], min_side=500).size == (160, 120)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("share", [0.1, 0.6, 0.9])
def test_refuses_a_truncated_file(form, share):
    with pytest.raises(PhotoError, match="damaged"):
        decode(FORMS[form][: int(share * len(FORMS[form]))], min_side=16)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_turns_by_exif_exactly_once(form, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(saved(scene(), "PNG", exif=exif))))
    image = decode(saved(scene(), form, exif=exif.tobytes()))
    assert difference(image, upright) < 4
    assert difference(decode(saved(image, "PNG")), upright) < 4


def test_damaged_exif_is_passed_over():
    content = saved(scene(), "JPEG", exif=b"Exif\0\0not a directory")
    assert difference(decode(content), scene()) < 4


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_transparency_goes_over_white(mode):
    assert decode(saved(Image.new(mode, (8, 8)), "PNG"), 2).getpixel((0, 0)) == (255, 255, 255)


def test_a_transparent_palette_entry_goes_over_white():
    content = saved(Image.new("P", (8, 8)), "GIF", transparency=0)
    assert decode(content).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("form", "value"), [("PNG", np.uint16(128 * 257)), ("TIFF", np.float32(128 / 255))]
)
def test_deep_grey_is_scaled(form, value):
    content = saved(Image.fromarray(np.full((8, 8), value)), form)
    assert decode(content).getpixel((0, 0)) == (128, 128, 128)


def test_a_colour_profile_is_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # The same profile under another name, with its red and blue primaries swapped.
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    stored = Image.merge("RGB", scene().split()[::-1])
    assert difference(decode(saved(stored, "PNG", icc_profile=swapped)), scene()) < 1


def test_a_damaged_colour_profile_is_passed_over():
    assert difference(decode(saved(scene(), "PNG", icc_profile=b"nonsense")), scene()) == 0


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "not an image"),
        (saved(scene(), "EPS"), "not an image"),
    ],
    ids=["empty", "html", "eps"],
)
def test_says_why_a_file_is_no_photo(content, reason):
    with pytest.raises(PhotoError, match=reason):
        decode(content)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [11_000, 60_000])
def test_refuses_too_many_pixels_from_the_header(side):
    header = b"IHDR" + struct.pack(">II", side, side) + FORMS["png"][24:29]
    content = FORMS["png"][:12] + header + struct.pack(">I", zlib.crc32(header)) + FORMS["png"][33:]
    with pytest.raises(PhotoError, match="120 megapixels"):
        decode(content)


def test_read_photo_refuses_missing_and_huge_files(tmp_path):
    path = tmp_path / "a.jpg"
    with pytest.raises(PhotoError, match="missing"):
        read_photo(str(path))
    with path.open("wb") as file:
        file.truncate(decoding.MAX_PHOTO_BYTES + 1)
    with pytest.raises(PhotoError, match="over the limit of 200 MB"):
        read_photo(str(path))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.integers(1, 300), st.integers(1, 300), st.integers(1, 100), st.sampled_from(["JPEG", "PNG"])
)
def test_never_enlarges_or_shrinks_too_far(width, height, min_side, form):
    image = decode(saved(scene(width, height), form), min_side)
    assert min(width, height, min_side) <= min(image.size) < max(2 * min_side + 1, 2)
    assert image.width <= width
    assert image.height <= height
