"""Times deepfoodie beside its baselines in one go, and prints the ratios."""

import argparse
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

import baselines
import pandas as pd
from measuring import DEEPFOODIE, measure
from PIL import Image

from deepfoodie.cache import cache_folder
from deepfoodie.config import load_config
from deepfoodie.datasets.sample import write_sample

QUICK = ("--compare", "ridge", "--set", "methods.defaults=false", "--preset", "fast")
QUICK += ("--set", "encoding.view_budget=0", "--set", "clustering.epochs=1")
BASELINE = (sys.executable, baselines.__file__)
PUBLISHED_EPOCHS = 15


def show(work, ours, theirs, note=""):
    ratio = theirs / ours
    print(f"{work:44} {ours:7.1f} s against {theirs:7.1f} s: {ratio:5.2f}× {note}", flush=True)


def copy_photos(photos, folder, size=None):
    """As two classes, so that the folder is also something to train on."""
    for number, photo in enumerate(photos):
        (own := folder / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        if size:
            Image.open(photo).convert("RGB").resize(size).save(own / f"{number}.jpg", quality=90)
        else:
            shutil.copyfile(photo, own / f"{number}.jpg")
    return folder


def without_features(work):
    """A cache with the weights and the converted graphs, in which no photo has been seen."""
    cache = Path(tempfile.mkdtemp(dir=work))
    for name in ("weights", "converted"):
        cache_folder(name).mkdir(parents=True, exist_ok=True)
        (cache / name).symlink_to(cache_folder(name))
    return cache


def time_options(*_):
    print(f"--help: {measure(*DEEPFOODIE, '--help').seconds:.2f} s")
    print(f"A mistake: {measure(*DEEPFOODIE, 'run', '--set=sed=1', status=2).seconds:.2f} s")


def time_embed(given, photos, work):
    some = copy_photos(photos[: given.photos], work / "some")
    sample = write_sample(work / "sample", count=40)
    for backbone in given.backbones.split(","):
        run = work / backbone
        measure(*DEEPFOODIE, "run", sample, "--out", run, "--backbones", backbone, *QUICK)
        embed = ("embed", run, some, "-o", work / "vectors.npz")
        ours = measure(*DEEPFOODIE, *embed, cache=without_features(work))
        theirs = measure(*BASELINE, "embed", backbone, some)
        show(f"embed of {given.photos:,} photos with {backbone}", ours.seconds, theirs.seconds)


def time_runs(given, photos, work):
    """On 99% of the dishes with no features, on all of them, and then with nothing changed."""
    table, data, cache = next(given.data.glob("*.csv")), work / "data", without_features(work)
    shutil.copytree(photos[0].parent, data / "photos")
    dishes = pd.read_csv(table, dtype=str)
    sample = min(given.sample or len(dishes), len(dishes))
    script = measure(*BASELINE, "script", table, photos[0].parent, sample, work / "growing").seconds
    growing = float((work / "growing").read_text())
    note = f"(the script scaled up from {sample} dishes)" * (sample < len(dishes))
    command = (*DEEPFOODIE, "run", data, "--out", work / "default")
    for name, share in (("The default run", 0.99), ("A run after 1% of the dishes were added", 1)):
        count = round(share * len(dishes))
        dishes.head(count).to_csv(data / "recipes.csv", index=False)
        ours = measure(*command, cache=cache)
        show(name, ours.seconds, script + growing * (count / sample - 1), note)
        print(f"  {ours}", flush=True)
    tfx = measure(sys.executable, "-c", "import tfx.orchestration.local.local_dag_runner")
    again = measure(*command, cache=cache)
    show("A run with nothing changed, and TFX's import", again.seconds, tfx.seconds)


def time_fast(given, _, work):
    command = (*DEEPFOODIE, "run", given.data, "--out", work / "fast", "--preset", "fast")
    ours = measure(*command, cache=without_features(work))
    metrics = json.loads((work / "fast" / "metrics.json").read_bytes())
    measure(*BASELINE, "published_step", len(metrics["target"]["labels"]), work / "step")
    steps = PUBLISHED_EPOCHS * metrics["data"]["counts"]["train"] / baselines.BATCH
    published = steps * float((work / "step").read_text())
    show("--preset fast, and DeepFoodie's training", ours.seconds, published, "(from timed steps)")
    best = next(method for method in metrics["methods"] if method["modalities"] == ["photo"])
    print(f"  {best['backbone']}: micro F1 {best['metrics']['micro_f1']['value']:.3f} from photos")


def time_ingest(_, photos, work):
    """In this process, with the imports paid on both sides."""
    from beam_jobs import augment, clean, ingest, transform

    config = load_config()
    for name, count, size in (("small photos", 3000, None), ("12 megapixels", 60, (4000, 3000))):
        folder = copy_photos(photos[:count], work / name, size)
        dishes, cleaned, labels, records = (f"{folder}-{number}" for number in range(4))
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


PARTS = {
    "options": time_options,
    "embed": time_embed,
    "runs": time_runs,
    "fast": time_fast,
    "ingest": time_ingest,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--photos", type=int, default=1500, help="how many to embed")
    parser.add_argument("--backbones", default="resnet50,dinov2-small,siglip2-base")
    parser.add_argument("--sample", type=int, help="time the plain script on this many dishes")
    given = parser.parse_args()
    photos = sorted(given.data.rglob("*.jpg"))
    with tempfile.TemporaryDirectory() as scratch:
        for part in given.only:
            PARTS[part](given, photos, Path(scratch))


if __name__ == "__main__":
    main()
