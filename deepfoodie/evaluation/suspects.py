"""Dishes worth a second look: labels that the model doubts, and copies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from deepfoodie.digests import digest
from deepfoodie.evaluation.scores import winner_of
from deepfoodie.examples import Example
from deepfoodie.training.calibration import losses
from deepfoodie.training.data import TrainingData
from deepfoodie.training.outcome import Round

LISTED, IDS_A_SET = 50, 20
SURE = 0.8


def likely_mislabelled(scored: Round, data: TrainingData) -> list[dict[str, Any]]:
    """Test examples whose labels the winner finds less likely than the baseline does, and to
    which it is sure to give another label. The most surprising come first."""
    single, truth = data.target.kind == "single", data.truth[scored.rows]
    probabilities = scored.probabilities[winner_of(scored)]
    baseline = np.broadcast_to(scored.frequencies, truth.shape)
    surprise = losses(probabilities, truth, single) - losses(baseline, truth, single)
    others = np.where(truth, 0, probabilities)
    # A class that training never saw is not a wrong label.
    doubted = (surprise > 0) & (others.max(1) >= SURE) & (truth.any(1) | (not single))
    return [
        {
            "id": data.examples[scored.rows[place]].id,
            "suggested": data.target.labels[others[place].argmax()],
            "probability": round(float(others[place].max()), 4),
        }
        for place in sorted(np.flatnonzero(doubted), key=lambda place: -surprise[place])[:LISTED]
    ]


def duplicates(dishes: Sequence[Example]) -> dict[str, Any]:
    """Sets that cross splits come first, then those whose labels differ, then the largest."""
    marked: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for row, dish in enumerate(dishes):
        for mark in _marks(dish):
            marked[mark].append(row)
    sets: dict[tuple[int, ...], dict[str, Any]] = {}
    for (shared, _), rows in marked.items():
        if len(rows) > 1:
            copies = [dishes[row] for row in rows]
            labels = {frozenset(dish.labels) for dish in copies if dish.labels is not None}
            described = {
                "ids": [dish.id for dish in copies[:IDS_A_SET]],
                "dishes": len(copies),
                "across_splits": len({dish.split for dish in copies}) > 1,
                "labels_differ": len(labels) > 1,
                "shared": [],
            }
            if shared not in (own := sets.setdefault(tuple(rows), described)["shared"]):
                own.append(shared)
    first = sorted(
        sets.values(), key=lambda s: (not s["across_splits"], not s["labels_differ"], -s["dishes"])
    )
    return {
        "sets": len(sets),
        "dishes": len({row for rows in sets for row in rows}),
        "across_splits": sum(own["across_splits"] for own in first),
        "labels_differ": sum(own["labels_differ"] for own in first),
        "first": first[:LISTED],
    }


def _marks(dish: Example) -> Iterator[tuple[str, str]]:
    # Ingest gave near-copies of a photo one family, but a group is a family for another reason.
    if dish.group:
        yield from (("photo", key) for key in dict.fromkeys(dish.photos))
    elif dish.photos:
        yield "photo", dish.family
    # A title alone, such as "Pizza", is no recipe.
    if dish.lines or (dish.text and not dish.group):
        yield "recipe", digest(*sorted(map(str.lower, dish.lines)) or [dish.text.lower()])
