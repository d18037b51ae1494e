"""How much of each allergen group a photo finds."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.stats import binomtest

from deepfoodie.evaluation.scores import picks
from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.preparation.shards import StoredDish
from deepfoodie.preparation.targets import INGREDIENTS
from deepfoodie.training.data import TrainingData
from deepfoodie.training.outcome import Round


def allergen_recall(
    scored: Round, data: TrainingData, dishes: Iterable[StoredDish], cleaner: Cleaner
) -> dict[str, Any] | None:
    """The truth is the recipe's own lines, so a food too rare for the vocabulary is a miss."""
    saved = {tuple(m["modalities"]): n for n, m in enumerate(scored.methods) if m["chosen"]}
    place = saved.get(("photo",))
    if place is None or data.target.name != INGREDIENTS:
        return None
    holds: defaultdict[str, set[str]] = defaultdict(set)
    for dish in dishes:
        if dish.split == "test":
            holds[(data.target.grouped and dish.group) or dish.id].update(dish.allergens)
    seen = [bool(data.examples[row].photos) for row in scored.rows]
    truth = _table(holds[data.examples[row].id] for row in scored.rows)[seen]
    said = picks(scored, place)[seen] @ _table(map(cleaner.allergens_of, data.target.labels))
    counts = (table.sum(0).tolist() for table in (truth, said, truth & said))
    groups = [
        {
            "group": group,
            "dishes": true,
            "found": right,
            "recall": _share(right, true),
            "precision": _share(right, named),
        }
        for group, true, named, right in zip(ALLERGEN_GROUPS, *counts, strict=True)
    ]
    return {"method": scored.methods[place]["id"], "test_dishes": len(truth), "groups": groups}


def _table(rows: Iterable[Iterable[str]]) -> np.ndarray:
    return np.array([[group in own for group in ALLERGEN_GROUPS] for own in map(set, rows)])


def _share(part: int, whole: int) -> dict[str, float] | None:
    """Wilson's interval, which stays wide for three of three, where a bootstrap's would not."""
    if not whole:
        return None
    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return {"value": round(part / whole, 5), "low": round(low, 5), "high": round(high, 5)}
