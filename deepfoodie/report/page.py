"""From a run's findings to `report.html`. The words are in the templates."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from deepfoodie.clustering.outcome import Placement
from deepfoodie.evaluation.scores import picks, winner_of
from deepfoodie.report import charts, exhibits
from deepfoodie.report.rendering import render
from deepfoodie.training.data import TrainingData
from deepfoodie.training.outcome import Round

COPY_SETS, DISHES_A_SET = 8, 3
ENOUGH_TO_RANK, RANKED = 5, 20
"""A label with fewer test examples is easy or hard by luck, so it only fills a short list."""


def build_report(
    metrics: dict[str, Any],
    cleaning: dict[str, Any],
    data: TrainingData,
    scored: Round,
    placement: Placement,
    seed: int,
) -> bytes:
    """`cleaning` is the summary of CleanIngredients, and `scored` the main split."""
    samples = exhibits.cards(exhibits.sampled_ids(scored, data), scored, data)
    doubted = exhibits.cards((own["id"] for own in metrics["mislabelled"]), scored, data)
    typical = exhibits.typical_dishes(placement, data.dishes)
    by_id = {dish.id: dish for dish in data.dishes}
    copies = [
        {**own, "shown": [by_id[name] for name in own["ids"][:DISHES_A_SET]]}
        for own in metrics["duplicates"]["first"][:COPY_SETS]
    ]
    shown = [dish for dishes in typical + [own["shown"] for own in copies] for dish in dishes]
    keys = {key for card in samples + doubted for key in card.photos}
    keys |= {key for dish in shown for key in dish.photos[:1]}
    page = render(
        "report.html",
        m=metrics,
        winner=metrics["methods"][winner_of(scored)],
        noun="groups" if data.target.grouped else "dishes",
        validated=len(data.split.validation),
        tally=_tally(scored, data),
        combinations=_best_of_each_combination(metrics["methods"]),
        race=_race(metrics["race"]),
        ranked=_ranked_labels(metrics["labels"]),
        cleaning=cleaning,
        samples=samples,
        doubted=doubted,
        copies=copies,
        typical=typical,
        dish_map=exhibits.map_places(placement, seed),
        photos=exhibits.thumbnails(keys, data),
        charts=charts,
    )
    return page.encode(errors="replace")


def _tally(scored: Round, data: TrainingData) -> dict[str, float]:
    """The winner's precision and recall over all labels, which say in plain words what F1 is."""
    picked, truth = picks(scored, winner_of(scored)), data.truth[scored.rows]
    right = (picked & truth).sum()
    return {"precision": right / max(picked.sum(), 1), "recall": right / max(truth.sum(), 1)}


def _best_of_each_combination(methods: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """For each backbone and set of modalities, the saved method or else validation's best."""
    best: dict[tuple[str, ...], dict[str, Any]] = {}
    for method in sorted(methods, key=lambda method: not method["chosen"]):
        best.setdefault((method["backbone"], *method["modalities"]), method)
    return list(best.values())


def _race(heats: Sequence[dict[str, Any]]) -> dict[str, Any]:
    scores: defaultdict[str, dict[int, float]] = defaultdict(dict)
    leaders: dict[int, float] = {}
    for heat in heats:
        scores[heat["backbone"]][heat["dishes"]] = heat["score"]
        leaders[heat["dishes"]] = max(heat["score"], leaders.get(heat["dishes"], heat["score"]))
    last = {h["backbone"]: {**h, "gap": h["score"] - leaders[h["dishes"]]} for h in heats}
    finish = sorted(last.values(), key=lambda h: (h["dropped"], -h["dishes"], -h["score"]))
    return {
        "finish": finish,
        "rounds": len(leaders),
        "scores": {heat["backbone"]: scores[heat["backbone"]] for heat in finish},
    }


def _ranked_labels(labels: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Easiest first."""
    tested = [label for label in labels if label["test_dishes"]]
    enough = [label for label in tested if label["test_dishes"] >= ENOUGH_TO_RANK]
    return sorted(
        enough if len(enough) >= RANKED else tested,
        key=lambda label: (-label["f1"], -label["average_precision"]),
    )
