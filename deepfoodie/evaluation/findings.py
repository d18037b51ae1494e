"""Evaluate's work: `metrics.json`, `dishes.csv` and the report."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from deepfoodie import progress, storage
from deepfoodie.clustering.outcome import Placement
from deepfoodie.config import Config
from deepfoodie.digests import digest
from deepfoodie.evaluation import scores
from deepfoodie.evaluation.allergens import allergen_recall
from deepfoodie.evaluation.caveats import find_leaks, label_notes
from deepfoodie.evaluation.dish_table import write_dish_table
from deepfoodie.evaluation.mentions import Mention, unlisted_mentions
from deepfoodie.evaluation.suspects import LISTED, duplicates, likely_mislabelled
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.preparation import shards
from deepfoodie.report.page import build_report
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
            "test_digest": self._test_digest(),
            "cross_validated": data.split.is_small,
            "refitted": "test" not in ingest["given_splits"],
            "passed_over": plan.passed_over,
            "domains": list(main.domains),
            "repeats": scores.score_repeats(repeats, data),
            "labels": scores.score_labels(main, winner, data),
            "confusions": scores.confusions(main, winner, data),
            "allergens": self._allergens(),
            "mislabelled": likely_mislabelled(main, data),
            "duplicates": duplicates(data.dishes),
            "leaks": list(find_leaks(data)),
            "notes": list(label_notes(data)),
            "clustering": self.placement.summary,
        }

    @cached_property
    def cleaner(self) -> Cleaner:
        return Cleaner(self.config.ingredients)

    @cached_property
    def mentions(self) -> list[Mention]:
        return list(unlisted_mentions(shards.read_shards(self.cleaned), self.cleaner))

    def _test_digest(self) -> str:
        """The same for two runs that were scored on the same examples with the same labels."""
        tested = (self.data.examples[row] for row in self.rounds[0].rows)
        marks = (
            digest(e.id, e.title, e.text, *e.lines, *e.photos, *sorted(e.labels or ()))
            for e in tested
        )
        return digest(*sorted(marks))

    def _allergens(self) -> dict[str, Any] | None:
        if not any(dish.lines for dish in self.data.dishes):
            return None
        dishes, mentions = shards.read_shards(self.cleaned), self.mentions
        # A food of one group, such as flour, is a plainer case than cake, which may hold five.
        plainest = sorted(
            mentions, key=lambda own: (len(self.cleaner.allergens_of(own.food)), len(own.clause))
        )
        return {
            "from_photo": allergen_recall(self.rounds[0], self.data, dishes, self.cleaner),
            "review": {
                "read": sum(bool(dish.lines and dish.text) for dish in self.data.dishes),
                "dishes": len({own.id for own in mentions}),
                "by_group": dict(Counter(g for own in mentions for g in own.groups).most_common()),
                "first": list(map(asdict, plainest[:LISTED])),
            },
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
    write_dish_table(
        storage.join(output, "dishes.csv"),
        shards.read_shards(findings.cleaned),
        findings.data.dishes,
        findings.placement,
        findings.mentions,
    )
    progress.begin("Writing the report")
    report = build_report(
        findings.metrics,
        shards.read_summary(findings.cleaned),
        findings.data,
        findings.rounds[0],
        findings.placement,
        findings.config.seed,
    )
    storage.write_bytes(storage.join(output, "report.html"), report)
