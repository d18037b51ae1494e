"""Times deepfoodie beside its baselines in one go, and prints the ratios."""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

import baselines
from measuring import DEEPFOODIE, measure
from PIL import Image

from deepfoodie.config import load_config
from deepfoodie.datasets.options import DataOptions
from deepfoodie.datasets.reading import read_dataset
from deepfoodie.datasets.sample import write_sample

QUICK = ("--compare", "ridge", "--set", "methods.defaults=false", "--preset", "fast")
QUICK += ("--set", "encoding.view_budget=0", "--set", "clustering.epochs=1")


def show(work, ours, theirs):
    print(f"{work:42} {ours:7.1f} s against {theirs:7.1f} s: {theirs / ours:5.2f}×", flush=True)


def copy_photos(photos, folder, size=None):
    """As two classes, so that the folder is also something to train on."""
    for number, photo in enumerate(photos):
        (own := folder / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        if size:
            Image.open(photo).convert("RGB").resize(size).save(own / f"{number}.jpg", quality=90)
        else:
            shutil.copyfile(photo, own / f"{number}.jpg")
    return folder


def time_embed(backbone, photos, work):
    run, sample = work / backbone, write_sample(work / "sample", count=40)
    command = (*DEEPFOODIE, "run", sample, "--out", run, "--backbones", backbone, *QUICK)
    measure(*command)
    # An empty cache, so that no photo has been seen before.
    embed = ("embed", run, photos, "-o", work / "vectors.npz")
    ours = measure(*DEEPFOODIE, *embed, cache=tempfile.mkdtemp(dir=work))
    theirs = measure(sys.executable, baselines.__file__, "embed", backbone, photos)
    show(f"embed with {backbone}, whole process", ours.seconds, theirs.seconds)


def time_rerun(data, work):
    command = (
        *DEEPFOODIE,
        "run",
        data,
        "--out",
        work / "again",
        "--backbones",
        "small-cnn",
        *QUICK,
    )
    measure(*command)
    importing = measure(sys.executable, "-c", "import tfx.orchestration.local.local_dag_runner")
    show(
        "A run with nothing changed, against TFX's import",
        measure(*command).seconds,
        importing.seconds,
    )


def time_ingest(name, folder):
    """In this process, with the imports paid on both sides."""
    from beam_jobs import augment, clean, ingest, transform

    config, (dishes, cleaned, labels, records) = load_config(), (f"{folder}-{n}" for n in range(4))
    started = time.perf_counter()
    ingest.ingest(str(folder), dishes, config)
    ours = time.perf_counter() - started
    clean.clean(dishes, cleaned, config)
    transform.build_vocabulary(cleaned, labels, config)
    started = time.perf_counter()
    augment.write_dataset(cleaned, dishes, labels, records, config)
    middle = time.perf_counter()
    baselines.ingest(folder, f"{folder}.tfrecord")
    show(f"Ingest and Augment, {name}", ours + middle - started, time.perf_counter() - middle)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--photos", type=int, default=1500, help="how many to embed")
    parser.add_argument("--backbones", default="resnet50,dinov2-small,siglip2-base")
    given = parser.parse_args()
    photos = [p for dish in read_dataset(given.data, DataOptions()).dishes for p in dish.photos]
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        print(f"--help: {measure(*DEEPFOODIE, '--help').seconds:.2f} s")
        print(f"A mistake: {measure(*DEEPFOODIE, 'run', '--set=sed=1', status=2).seconds:.2f} s")
        some = copy_photos(photos[: given.photos], work / "some")
        for backbone in filter(None, given.backbones.split(",")):
            time_embed(backbone, some, work)
        time_rerun(given.data, work)
        time_ingest("small photos", copy_photos(photos[:3000], work / "small"))
        time_ingest("12 megapixels", copy_photos(photos[:60], work / "large", (4000, 3000)))


if __name__ == "__main__":
    main()
