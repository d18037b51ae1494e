"""Times every command but `run`, `serve` and `submit`, and lists the time of a run's methods.

python benchmarks/commands.py RUN RECIPES

RUN is a finished run on RECIPES, a folder with one table of recipes and their photos.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from measuring import DEEPFOODIE, measure

from deepfoodie.datasets.options import DataOptions
from deepfoodie.datasets.reading import read_dataset

INDEXED = 500


def commands(run, data, work):
    dishes = read_dataset(str(data), DataOptions()).dishes
    photo = next(dish.photos[0] for dish in dishes if dish.photos)
    lines = [line.replace("\n", " ") for dish in dishes for line in dish.ingredients]
    (work / "lines.txt").write_text("\n".join(lines), encoding="utf-8")
    new = [
        {"id": f"new-{number}", "title": f"New {dish.title}", "ingredients": dish.ingredients}
        for number, dish in enumerate(dishes[:INDEXED])
    ]
    (work / "new.json").write_text(json.dumps(new), encoding="utf-8")
    model = shutil.copytree(run / "model", work / "model")
    cloud = ("gs://bucket/dishes", "--root", "gs://bucket/root", "--image", "example.com/food:1")
    return {
        f"inspect, {len(dishes):,} dishes": ("inspect", data),
        f"clean, {len(lines):,} lines": ("clean", work / "lines.txt", "--json"),
        "predict, one photo": ("predict", model, photo),
        "predict, every dish, features cached": ("predict", model, data, "--json"),
        "embed, every dish, features cached": ("embed", model, data, "-o", work / "vectors.npz"),
        "similar, one photo": ("similar", model, photo, "--without", "peanut"),
        "similar --all": ("similar", model, "--all", "--json"),
        f"index, {len(new)} recipes": ("index", model, work / "new.json"),
        "index --remove": ("index", model, "--remove", "new-0"),
        "compile": ("compile", *cloud, "-o", work / "pipeline.yaml"),
        **{name: (name,) for name in ("prune", "backbones", "methods")},
    }


def main(run, data):
    with tempfile.TemporaryDirectory() as work:
        for name, command in commands(run, data, Path(work)).items():
            print(f"{name:40} {measure(*DEEPFOODIE, *command)}", flush=True)
    for method in json.loads((run / "metrics.json").read_bytes())["methods"]:
        print(f"{method['id']:40} {method.get('seconds', 0):.1f} s")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
