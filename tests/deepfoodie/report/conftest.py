"""Findings of every kind of run, made up without running the pipeline."""

import io
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from deepfoodie.clustering.outcome import Placement
from deepfoodie.clustering.space import Space
from deepfoodie.config import load_config
from deepfoodie.evaluation.findings import Findings
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.preparation import shards, tfrecords
from deepfoodie.preparation.targets import Target
from deepfoodie.training.data import TrainingData
from deepfoodie.training.outcome import Round
from deepfoodie.training.planning import Plan, modality_sets

FOODS = ("butter", "flour", "shrimp", "tomato")


def _dish(row, target, mark):
    labels = [target.labels[(row // 2 + step) % 4] for step in range(1 + (target.kind == "multi"))]
    foods = [FOODS[(row // 2 + step) % 4] for step in range(2)]
    return shards.StoredDish(
        id=f"dish-{row}{mark}",
        row=row,
        title=f"Dish {row}{mark}",
        lines=[f"{row + 1} g {food}" for food in foods],
        text="Stir well." if row else f"Top with peanuts{mark}",
        photos=[f"photo-{row}"] * ("photo" in target.modalities),
        labels=labels,
        group=f"group-{row // 2}{mark}" if target.grouped else None,
        split="train" if row < 20 else "validation" if row < 24 else "test",
        family=f"family-{max(row, 1)}",
        foods=foods,
        allergens={group: food for food in foods for group in Cleaner().allergens_of(food)},
        doubt=None,
    )


def _round(data, backbone):
    """Each method is right but for the first test example, which it takes for the third."""
    rows, single = data.split.test, data.target.kind == "single"
    said = data.truth[[rows[4 // (1 + data.target.grouped)], *rows[1:]]]
    probabilities = np.where(said, 0.91, 0.03)
    methods = [
        {
            "id": f"mlp/{'+'.join(reads)}",
            "name": "mlp",
            "about": "A small network",
            "modalities": list(reads),
            "backbone": backbone if "photo" in reads else None,
            "members": ["mlp"],
            "validation_loss": 0.1,
            "validation_dishes": len(data.split.validation),
            "threshold": None if single else 0.5,
            "seconds": 1.0,
            "exportable": True,
            "chosen": True,
            "curves": None if reads[1:] else {"train": [2.0, 1.0], "validation": [2.0, 1.5]},
            "gates": dict.fromkeys(reads, 1 / len(reads)) if reads[1:] else None,
        }
        for reads in reversed(modality_sets(data.target.modalities))
    ]
    threshold = None if single else 0.2
    return Round("main", rows, np.full(4, 0.25), threshold, methods, [probabilities] * len(methods))


@pytest.fixture
def make_findings(tmp_path_factory):
    def make(name="ingredients", kind="multi", reads=("photo", "title"), grouped=False, **extra):
        folder, mark = str(tmp_path_factory.mktemp("findings")), extra.get("mark", "")
        labels = [food + mark for food in FOODS]
        target = Target(name, kind, reads, grouped, labels)
        stored = [_dish(row, target, mark) for row in range(40)]
        shards.write_shard(folder, 0, stored)
        dishes, photo = [dish.example() for dish in stored], io.BytesIO()
        Image.new("RGB", (40, 30), "orange").save(photo, "JPEG")
        records = (tfrecords.serialize(d, [photo.getvalue()] * len(d.photos), {}) for d in dishes)
        tfrecords.write_records(file := f"{folder}/all.tfrecord", records)
        data = TrainingData(target, dishes, files={file: dishes})

        backbone = f"resnet18{mark}" if "photo" in reads else None
        ingested, selected = f"{folder}/ingested", f"{folder}/selected"
        Plan([], backbone, passed_over=extra.get("passed_over", {})).write(selected)
        heats = [
            {"backbone": own, "dishes": n, "score": score, "error": 0.01, "dropped": score < 0.4}
            for n in extra.get("heats", ())
            for own, score in ((backbone, 0.5), ("vgg16", 0.3))
        ]
        shards.write_summary(selected, {"race": heats})
        ingest = {
            "layout": "table",
            "columns": {"title": f"Name{mark}"},
            "counts": {"dishes": 40, **Counter(dish.split for dish in dishes)},
            "rejected": 1,
            "first_rejected": [[f"lost{mark}", f"its photo is missing{mark}"]],
            "given_splits": extra.get("given", []),
        }
        shards.write_summary(ingested, ingest)
        with open(f"{ingested}/rejected.csv", "w"):  # noqa: PTH123
            pass
        cleaning = {
            "listed_dishes": 40,
            "unknown_dishes": 0,
            "unknown_foods": [[f"zorb{mark}", 1]],
            "food_lines": dict.fromkeys(labels, 20),
            "written_as": {label: [[label, 15], [f"fresh {label}", 5]] for label in labels},
            "merges": {f"tomatto{mark}": "tomato"},
        }
        shards.write_summary(folder, cleaning)

        clusters, names = np.arange(40) % 2, [f"sweet{mark}", "salty", "empty"]
        summary = {
            "clusters": [
                {"cluster": n, "name": own, "dishes": 20 * (n < 2), "distinctive": [[own, 1, 0.5]]}
                for n, own in enumerate(names)
            ],
            "curves": {"train": [3.0, 2.0], "validation": [3.0, 2.5]},
            "coherence_by_count": {"3": 0.5},
        }
        vectors = np.random.default_rng(0).normal(np.eye(3, 8)[clusters], 0.1)
        placement = Placement(
            Space([], np.eye(3, 8), np.zeros(3), names), vectors, clusters, summary
        )
        main = _round(data, backbone)
        rounds = [main, *(replace(main, name=str(n)) for n in range(extra.get("repeats", 0)))]
        return Findings(data, ingested, folder, selected, rounds, placement, load_config())

    return make
