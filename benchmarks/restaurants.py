"""Writes made-up restaurants in Yelp's layout, from a set in Food-101's layout.

    python benchmarks/restaurants.py FOOD_DATA OUT

Each serves one to four classes, with one to four photos of each, and no photo is used twice.
Its labels are the classes that it serves, by number.
"""

import csv
import random
import shutil
import sys
from collections import defaultdict
from pathlib import Path

from deepfoodie.datasets.options import DataOptions
from deepfoodie.datasets.reading import read_dataset


def restaurants(photos, chance):
    """Each as its photos by class number."""
    while left := [number for number, own in photos.items() if own]:
        served = chance.sample(left, min(chance.randint(1, 4), len(left)))
        counts = {number: min(chance.randint(1, 4), len(photos[number])) for number in served}
        yield {number: [photos[number].pop() for _ in range(n)] for number, n in counts.items()}


def main(data, out):
    dishes = read_dataset(data, DataOptions()).dishes
    classes = sorted({dish.labels["label"][0] for dish in dishes})
    chance, made = random.Random(0), 0
    for side in ("train", "test"):
        photos = defaultdict(list)
        for dish in chance.sample(dishes, len(dishes)):
            if dish.split == side:
                photos[classes.index(dish.labels["label"][0])].append(dish.photos[0])
        (folder := Path(out, f"{side}_photos")).mkdir(parents=True)
        labels, pairs = [("business_id", "labels")], [("photo_id", "business_id")]
        for served in restaurants(photos, chance):
            made += 1
            labels.append((made, " ".join(map(str, sorted(served)))))
            for photo in (photo for own in served.values() for photo in own):
                pairs.append((name := made * 100 + len(pairs) % 100, made))
                shutil.copyfile(photo, folder / f"{name}.jpg")
        pairing = "train_photo_to_biz_ids.csv" if side == "train" else "test_photo_to_biz.csv"
        for name, rows in ((f"{side}.csv", labels), (pairing, pairs)):
            with Path(out, name).open("w", newline="") as file:
                csv.writer(file).writerows(rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
