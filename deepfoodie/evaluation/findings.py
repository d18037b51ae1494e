"""Evaluate's work: `metrics.json`, `dishes.csv` and the report."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from deepfoodie import storage
from deepfoodie.clustering.outcome import Placement
from deepfoodie.config import Config
from deepfoodie.evaluation import scores
from deepfoodie.evaluation.caveats import find_leaks, label_notes
from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS
from deepfoodie.preparation import shards
from deepfoodie.report.rendering import render
from deepfoodie.spreadsheet import write_csv
from deepfoodie.training.data import TrainingData
from deepfoodie.training.outcome import Round
from deepfoodie.training.planning import Plan

FORMAT_VERSION = 1


@dataclass
class Findings:
    """All that the steps before Evaluate found."""

    data: TrainingData
    ingested: str
    cleaned: str
    selected: str
    """The addresses of those three steps' artifacts."""
    rounds: list[Round]
    placement: Placement
    config: Config

    @cached_property
    def metrics(self) -> dict[str, Any]:
        data, (main, *repeats), plan = self.data, self.rounds, Plan.read(self.selected)
        ingest, winner = shards.read_summary(self.ingested), scores.winner_of(main)
        return {
            "format_version": FORMAT_VERSION,
            "drawn": self.config.drawn,
            "target": asdict(data.target),
            "data": ingest,
            "ingredients": self._ingredients(),
            "backbone": plan.backbone,
            **shards.read_summary(self.selected),
            **scores.score_methods(main, data, self.config.seed),
            "cross_validated": data.split.is_small,
            "refitted": "test" not in ingest["given_splits"],
            "passed_over": plan.passed_over,
            "domains": list(main.domains),
            "repeats": scores.score_repeats(repeats, data),
            "labels": scores.score_labels(main, winner, data),
            "confusions": scores.confusions(main, winner, data),
            "leaks": list(find_leaks(data)),
            "notes": list(label_notes(data)),
            "clustering": self.placement.summary,
        }

    def _ingredients(self) -> dict[str, Any] | None:
        cleaning = shards.read_summary(self.cleaned)
        if not cleaning["listed_dishes"]:
            return None
        lines, dishes = cleaning["food_lines"], len(self.data.dishes)
        covered = sum(lines.get(label, 0) for label in self.data.target.labels)
        is_target = self.data.target.name == "ingredients"
        return {
            "foods": len(lines),
            "vocabulary_coverage": covered / max(sum(lines.values()), 1) if is_target else None,
            "unknown_share": (cleaning["unknown_dishes"] + dishes - cleaning["listed_dishes"])
            / dishes,
            "unknown_foods": cleaning["unknown_foods"],
        }


def write_findings(findings: Findings, output: str) -> None:
    storage.write_json(storage.join(output, "metrics.json"), findings.metrics)
    storage.copy_file(
        *(storage.join(folder, "rejected.csv") for folder in (findings.ingested, output))
    )
    _write_dishes(findings, storage.join(output, "dishes.csv"))
    report = render("report.html", m=findings.metrics)
    storage.write_bytes(storage.join(output, "report.html"), report.encode(errors="replace"))


def _write_dishes(findings: Findings, address: str) -> None:
    placement = findings.placement
    clusters = dict(
        zip((dish.id for dish in findings.data.dishes), placement.clusters.tolist(), strict=True)
    )
    header = [
        "id",
        "title",
        "group",
        "split",
        "labels",
        "ingredients",
        "allergens",
        "cluster",
        "cluster_name",
    ]
    header += [column for group in ALLERGEN_GROUPS for column in (group, f"{group} evidence")]
    rows = {}
    for dish in shards.read_shards(findings.cleaned):
        cluster = clusters[dish.id]
        lists = ["; ".join(items or ()) for items in (dish.labels, dish.foods, dish.allergens)]
        states = [cell for group in ALLERGEN_GROUPS for cell in dish.allergen_state(group)]
        name = placement.space.names[cluster]
        rows[dish.row] = [
            dish.id,
            dish.title,
            dish.group,
            dish.split,
            *lists,
            cluster,
            name,
            *states,
        ]
    write_csv(address, header, (rows[row] for row in sorted(rows)))
