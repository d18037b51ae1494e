"""How time and memory grow, on generated 32 px photos and the small encoder.

python benchmarks/scale.py dishes WORK [SMALL LARGE]   14,000 and 140,000 dishes by default
python benchmarks/scale.py yelp WORK TABLES            Yelp's two tables, with generated photos
"""

import csv
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import DEEPFOODIE, measure
from PIL import Image, ImageColor

from deepfoodie.datasets.sample import FOODS

SMALL_ENCODER = ("--backbones", "small-cnn", "--preset", "fast", "--set", "ingest.photo_size=32")
COLORS = np.array([ImageColor.getrgb(food.color) for food in FOODS.values()], np.uint8)


def write_mosaic(file, colors, chance):
    tiles = COLORS[chance.choice(colors, (16, 16))]
    Image.fromarray(tiles).resize((32, 32), Image.Resampling.NEAREST).save(file)


def write_dishes(folder, count):
    (folder / "photos").mkdir(parents=True)
    chance, names = np.random.default_rng(0), list(FOODS)
    with (folder / "recipes.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["title", "ingredients", "image"])
        for number in range(count):
            foods = chance.choice(len(names), 4, replace=False)
            write_mosaic(folder / "photos" / f"{number}.jpg", foods, chance)
            lines = [f"{chance.integers(1, 900)} g {names[food]}" for food in foods]
            table.writerow([f"{names[foods[0]]} with {names[foods[1]]}", repr(lines), number])


def write_yelp(folder, tables):
    shutil.copytree(tables, folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    (folder / "train_photos").mkdir()
    labels = pd.read_csv(folder / "train.csv", index_col=0)["labels"].fillna("").to_dict()
    chance = np.random.default_rng(0)
    for photo, place in pd.read_csv(next(folder.glob("train_photo_to_biz_ids.*"))).to_numpy():
        shown = [*map(int, labels[place].split()), *range(9, len(COLORS))]
        write_mosaic(folder / "train_photos" / f"{photo}.jpg", chance.choice(shown, 4), chance)


def run(data):
    out, cache = (data.with_name(f"{data.name}-{part}") for part in ("run", "cache"))
    for folder in (out, cache):
        shutil.rmtree(folder, ignore_errors=True)
    cost = measure(*DEEPFOODIE, "run", data, "--out", out, *SMALL_ENCODER, cache=cache)
    print(f"{data.name}: {cost}", flush=True)
    return cost


def main(kind, work, *rest):
    if kind == "yelp":
        if not (data := Path(work, "yelp")).exists():
            write_yelp(data, *rest)
        run(data)
        return
    costs = []
    for count in map(int, rest or (14_000, 140_000)):
        if not (data := Path(work, f"dishes-{count}")).exists():
            write_dishes(data, count)
        costs.append(run(data))
    growth = [large / small for small, large in zip(*costs, strict=True)]
    print("Growth: time {:.1f}×, CPU time {:.1f}×, peak memory {:.2f}×".format(*growth))


if __name__ == "__main__":
    main(*sys.argv[1:])
