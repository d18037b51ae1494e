"""FineTune's work and its artifact: every method's predictions, and the winners' models."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from deepfoodie import archive, progress, storage
from deepfoodie.config import Config
from deepfoodie.training.calibration import best_threshold, label_frequencies
from deepfoodie.training.contest import Entrant, hold_contest, winners
from deepfoodie.training.data import Split, TrainingData
from deepfoodie.training.features import encoder_address
from deepfoodie.training.fitting import Workbench
from deepfoodie.training.heads import HEADS
from deepfoodie.training.model import Model, frozen_encoders
from deepfoodie.training.network_head import NetworkHead
from deepfoodie.training.planning import Plan
from deepfoodie.training.repeats import repeated_splits


def train_all(plan: Plan, data: TrainingData, config: Config, output: Path) -> None:
    splits = [data.split, *repeated_splits(data, config.evaluation, config.seed)]
    progress.begin("Training", len(splits) * len(plan.methods))
    rounds = []
    for number, split in enumerate(splits):
        entrants = hold_contest(plan.methods, Workbench(data, split, config))
        best = winners(entrants)
        if split is data.split:
            archive.save([entrant.model for entrant in best], output / "models")
            _keep_tuned_encoders(best, output)
        predictions = [entrant.test_probabilities for entrant in entrants]
        np.savez(
            output / f"predictions-{number}.npz",
            split.test,
            _frequencies(data, split),
            *predictions,
        )
        methods = [_describe(entrant, entrant in best, data, split) for entrant in entrants]
        rounds.append(
            {
                "split": split.name,
                "baseline_threshold": _baseline_threshold(data, split),
                "methods": methods,
                "domains": next((f.domains for e in entrants for f in e.fitted if f.domains), []),
            }
        )
    storage.write_json(str(output / "rounds.json"), rounds)


def _keep_tuned_encoders(best: list[Entrant], output: Path) -> None:
    tuned = {f.encoder: f.member for entrant in best for f in entrant.fitted if f.encoder}
    for address, member in tuned.items():
        ((_, name),) = frozen_encoders(member.readers)
        storage.link_folder(address, encoder_address(str(output), name))


def _frequencies(data: TrainingData, split: Split) -> np.ndarray:
    frequencies = label_frequencies(data.truth[split.development])
    return frequencies / frequencies.sum() if data.target.kind == "single" else frequencies


def _baseline_threshold(data: TrainingData, split: Split) -> float | None:
    if data.target.kind == "single":
        return None
    truth = data.truth[split.development[:4096]]
    return best_threshold(np.broadcast_to(_frequencies(data, split), truth.shape), truth)


def _describe(entrant: Entrant, won: bool, data: TrainingData, split: Split) -> dict[str, Any]:
    model, first = entrant.model, entrant.fitted[0]
    alone, head = entrant.name != "blend", first.member.head
    gates = model.gates(data.batch.take(split.test)) if alone else {}
    return {
        "id": model.name,
        "name": entrant.name,
        "about": first.method.about if alone else "A blend, weighted on validation",
        "modalities": entrant.reads,
        "backbone": first.method.backbone
        if alone and "photo" in entrant.reads
        else next(iter(entrant.backbones), None),
        "members": [member.method for member in model.members],
        "validation_loss": float(entrant.held_losses.mean()),
        "validation_dishes": len(entrant.held_losses),
        "threshold": model.threshold,
        "seconds": round(sum(one.seconds for one in entrant.fitted), 2),
        "exportable": entrant.exportable,
        "chosen": won,
        "curves": head.curves if alone and isinstance(head, NetworkHead) else None,
        "gates": {modality: float(shares.mean()) for modality, shares in gates.items()} or None,
    }


@dataclass(frozen=True)
class Round:
    """What every method said about one split's test dishes."""

    name: str
    rows: np.ndarray
    frequencies: np.ndarray
    baseline_threshold: float | None
    methods: list[dict[str, Any]]
    """Best on validation first."""
    probabilities: list[np.ndarray]
    domains: Sequence[dict[str, Any]] = ()
    """The data sets of `--pretrain-on`, closest first."""


def read_rounds(folder: str) -> list[Round]:
    """The main split, then the repeated ones."""
    rounds = []
    for number, saved in enumerate(storage.read_json(storage.join(folder, "rounds.json"))):
        with storage.local_copy(storage.join(folder, f"predictions-{number}.npz")) as file:
            rows, frequencies, *rest = np.load(file).values()
        rounds.append(
            Round(
                saved["split"],
                rows,
                frequencies,
                saved["baseline_threshold"],
                saved["methods"],
                rest,
                saved.get("domains", []),
            )
        )
    return rounds


def read_models(folder: str) -> list[Model]:
    with storage.local_copy(folder) as local:
        return archive.load(local / "models")


def refit(models: list[Model], plan: Plan, data: TrainingData, config: Config) -> None:
    """Fits the cheap members again with the test split too, now that it has been scored."""
    bench, methods = (
        Workbench(data, data.split, config),
        {method.id: method for method in plan.methods},
    )
    rows = np.concatenate([data.split.development, data.split.test])
    members = list(dict.fromkeys(member for model in models for member in model.members))
    progress.begin("Refitting on every labelled dish", len(members))
    for member in members:
        method = methods[member.method]
        if HEADS[method.head].cheap:
            member.head = bench.fit_head(method, member.readers, rows)
        progress.advance()
