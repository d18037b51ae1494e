"""What a competent user would write instead. `speed.py` runs each in its own process."""

import io
import sys
from pathlib import Path


def embed(backbone, folder):
    """Keras `predict` in fp32, fed by tf.data."""
    import tensorflow as tf

    from deepfoodie.encoders.backbones import BACKBONES
    from deepfoodie.encoders.networks import build_network

    def load(file):
        image = tf.io.decode_image(tf.io.read_file(file), 3, expand_animations=False)
        return tf.image.resize(image, (224, 224))

    files = tf.data.Dataset.from_tensor_slices(sorted(map(str, Path(folder).rglob("*.jpg"))))
    batches = files.map(load, tf.data.AUTOTUNE).batch(32).prefetch(1)
    build_network(BACKBONES[backbone]).predict(batches, verbose=0)


def ingest(folder, out):
    """A serial loop: downsize, one augmented view, and a TFRecord for each."""
    import tensorflow as tf
    from PIL import Image, ImageOps

    from deepfoodie.photos.augmenting import augment

    with tf.io.TFRecordWriter(out) as writer:
        for file in sorted(Path(folder).rglob("*.jpg")):
            image = ImageOps.exif_transpose(Image.open(file)).convert("RGB")
            if min(image.size) > 256:
                image = ImageOps.cover(image, (256, 256))
            image.save(photo := io.BytesIO(), "JPEG", quality=93)
            for view in (photo.getvalue(), augment(photo.getvalue(), file.name)):
                record = tf.train.Example()
                record.features.feature["photo"].bytes_list.value.append(view)
                writer.write(record.SerializeToString())


if __name__ == "__main__":
    {"embed": embed, "ingest": ingest}[sys.argv[1]](*sys.argv[2:])
