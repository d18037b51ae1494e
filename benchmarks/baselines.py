"""What a competent user would write instead. `speed.py` runs each in its own process."""

import ast
import hashlib
import io
import random
import sys
import time
from pathlib import Path

import numpy as np

RACED = ("resnet18", "resnet50", "efficientnet-b0", "dinov2-small", "siglip2-base")
BATCH = 32


def _batches(files):
    import tensorflow as tf

    def load(file):
        image = tf.io.decode_image(tf.io.read_file(file), 3, expand_animations=False)
        return tf.image.resize(image, (224, 224))

    files = tf.data.Dataset.from_tensor_slices(list(map(str, files)))
    return files.map(load, tf.data.AUTOTUNE).batch(BATCH).prefetch(1)


def _network(backbone):
    from deepfoodie.encoders.backbones import BACKBONES
    from deepfoodie.encoders.networks import build_network

    return build_network(BACKBONES[backbone])


def embed(backbone, folder):
    """Keras `predict` in fp32, fed by tf.data."""
    _network(backbone).predict(_batches(sorted(Path(folder).rglob("*.jpg"))), verbose=0)


def script(table, photos, count, out):
    """Parses each line, encodes each photo with every backbone, and fits a probe on each.

    It writes the seconds that grow with the dishes, so that a sample's time can be scaled up.
    """
    import pandas as pd
    from sklearn.linear_model import RidgeCV
    from sklearn.preprocessing import MultiLabelBinarizer, normalize

    from deepfoodie.ingredients.tagger import use_packaged_tagger

    use_packaged_tagger()
    from ingredient_parser import parse_ingredient as parse

    dishes = pd.read_csv(table)
    dishes["file"] = [Path(photos, f"{name}.jpg") for name in dishes["Image_Name"]]
    dishes = dishes[dishes["file"].map(Path.exists)].head(int(count))
    parse("1 egg")
    started = time.perf_counter()
    foods = [
        {name.text.lower() for line in ast.literal_eval(lines) if line for name in parse(line).name}
        for lines in dishes["Ingredients"]
    ]
    growing = time.perf_counter() - started
    truth = MultiLabelBinarizer().fit_transform(foods)
    for network in map(_network, RACED):
        network.predict(_batches(dishes["file"]).take(1), verbose=0)
        started = time.perf_counter()
        features = network.predict(_batches(dishes["file"]), verbose=0)
        growing += time.perf_counter() - started
        RidgeCV().fit(normalize(features), truth[:, truth.sum(0) >= 5])
    Path(out).write_text(str(growing))


def published_step(labels, out):
    """Writes the seconds of one training step of DeepFoodie's network: all of ResNet-50."""
    import keras

    top = [keras.layers.Dense(256), keras.layers.Dense(int(labels), "sigmoid")]
    model = keras.Sequential([_network("resnet50"), *top])
    model.compile(keras.optimizers.Adam(3e-5), "binary_crossentropy")
    chance = np.random.default_rng(0)
    batch = chance.uniform(0, 255, (BATCH, 224, 224, 3)), chance.random((BATCH, int(labels))) < 0.02
    model.train_on_batch(*batch)
    started = time.perf_counter()
    for _ in range(3):
        model.train_on_batch(*batch)
    Path(out).write_text(str((time.perf_counter() - started) / 3))


def ingest(folder, out):
    """A serial loop: downsize, hash to find copies, one augmented view, a TFRecord for each."""
    import tensorflow as tf
    from PIL import Image, ImageEnhance, ImageOps

    from deepfoodie.photos.copies import signature

    with tf.io.TFRecordWriter(out) as writer:
        for file in sorted(Path(folder).rglob("*.jpg")):
            image = ImageOps.exif_transpose(Image.open(file)).convert("RGB")
            if min(image.size) > 256:
                image = ImageOps.cover(image, (256, 256))
            signature(image)
            view = ImageOps.mirror(ImageOps.crop(image, random.randrange(min(image.size) // 7 + 1)))
            hue, *rest = view.convert("HSV").split()
            view = Image.merge("HSV", [hue.point(lambda h: (h + 4) % 256), *rest]).convert("RGB")
            for change in (ImageEnhance.Color, ImageEnhance.Contrast, ImageEnhance.Brightness):
                view = change(view).enhance(random.uniform(0.8, 1.2))
            for picture in (image, view):
                picture.save(photo := io.BytesIO(), "JPEG", quality=93)
                key = hashlib.sha256(photo.getvalue()).digest()
                record = tf.train.Example()
                record.features.feature["photo"].bytes_list.value.append(photo.getvalue())
                record.features.feature["key"].bytes_list.value.append(key)
                writer.write(record.SerializeToString())


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
