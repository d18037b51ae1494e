import io
import random

import numpy as np
from PIL import Image, ImageEnhance

from deepfoodie.datasets.sample import FOODS, draw_plate
from deepfoodie.photos.augmenting import augment
from deepfoodie.photos.copies import BANDS, near_pairs, signature
from deepfoodie.photos.resizing import downsize, pixels


def plate(seed):
    chance = random.Random(seed)
    return draw_plate(chance.sample(list(FOODS), 4), chance)


def saved(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def test_a_small_plain_jpeg_is_kept_byte_for_byte():
    assert downsize(photo := saved(plate(0)), 256)[0] == photo


def test_a_stored_photo_is_small_and_has_no_metadata():
    exif = Image.Exif()
    exif[0x010F] = "the owner's camera"
    stored, image = downsize(saved(plate(0).resize((1200, 900)), exif=exif), 256)
    assert image.size == (341, 256)
    assert b"camera" not in stored + downsize(saved(plate(0), exif=exif), 256)[0]


def test_seven_crops_start_with_the_whole_photo_and_end_with_its_mirror_image():
    crops = pixels(photo := saved(plate(0)), 32, crops=7)
    assert crops.shape == (7, 32, 32, 3)
    assert np.array_equal(crops[:1], pixels(photo, 32))
    assert np.array_equal(crops[6], crops[0, :, ::-1])


def test_a_view_depends_on_its_seed_alone():
    photo = saved(plate(0))
    assert augment(photo, "a") == augment(photo, "a") != augment(photo, "b")


def test_copies_are_found_and_other_plates_are_not():
    plates = [plate(seed) for seed in range(40)]
    copies = [saved(plates[0].resize((150, 150)), quality=60), saved(plates[1], "WEBP")]
    copies.append(saved(ImageEnhance.Brightness(plates[2]).enhance(0.85)))
    found = np.array([signature(image) for image in plates + [downsize(c, 256)[1] for c in copies]])
    pairs = {tuple(sorted(pair)) for band in range(BANDS) for pair in near_pairs(found, band)}
    assert pairs == {(0, 40), (1, 41), (2, 42)}


def test_thousands_of_one_photo_make_a_chain_and_not_every_pair():
    assert len(list(near_pairs(np.tile(signature(plate(0)), (3000, 1)), 0))) == 2999
