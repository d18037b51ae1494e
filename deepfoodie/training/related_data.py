"""Reads a data set of `--pretrain-on`, in any form that DATA can have."""

from collections import defaultdict

from deepfoodie.datasets.options import DataOptions
from deepfoodie.datasets.reading import read_dataset
from deepfoodie.digests import fraction
from deepfoodie.errors import UserError


def read_classes(address: str, target: str | None = None) -> dict[str, list[str]]:
    """Photos by class, in a mixed order. Of several labels, the one named like the target."""
    dataset = read_dataset(address, DataOptions())
    names = [target] if target in dataset.label_names else dataset.label_names
    classes: dict[str, list[str]] = defaultdict(list)
    for dish in sorted(dataset.dishes, key=lambda dish: fraction(dish.id)):
        for name in names:
            for value in dish.labels.get(name, ()) if dish.photos else ():
                classes[f"{name}: {value}" if names[1:] else value] += dish.photos
    if len(classes) < 2:
        raise UserError(
            f"{address} has under two classes of photos to pre-train on. Give class folders, or a "
            "table with photos and labels. `deepfoodie inspect` shows how it was read."
        )
    return dict(sorted(classes.items()))
