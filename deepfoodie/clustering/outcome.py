"""Cluster's work and its artifact: the space, and every dish's place in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from deepfoodie import archive, progress, storage
from deepfoodie.clustering.clusters import cluster_names, distinctive, find_centres
from deepfoodie.clustering.space import Space
from deepfoodie.config import Config
from deepfoodie.examples import Batch, Example
from deepfoodie.preparation.options import MODALITIES
from deepfoodie.preparation.targets import INGREDIENTS
from deepfoodie.training.data import TrainingData
from deepfoodie.training.methods import PROSE
from deepfoodie.training.model import Model
from deepfoodie.training.planning import Plan
from deepfoodie.training.readers import FrozenReader, Reader, fit_reader

CHUNK, MAX_JUDGED = 4096, 3000


def build_space(
    plan: Plan, models: Sequence[Model], data: TrainingData, config: Config, output: Path
) -> None:
    from deepfoodie.clustering.towers import fit_towers

    towers, curves = fit_towers(
        _readers(plan, models, data, config.seed), data, config.clustering, config.seed
    )
    progress.begin("Clustering")
    space = Space(towers, np.zeros(0), np.zeros(0), [])
    vectors = _embed(space, data.dishes, data)
    placed = _embed(space, data.examples, data) if data.target.grouped else vectors
    # The judged dishes are placed without their answer, as `predict` would place them. Validation
    # alone is often too small to tell one count from the next.
    judged = np.concatenate([data.split.validation, data.split.train])[:MAX_JUDGED]
    blind = replace(space, towers=[t for t in towers if t.modality in data.target.modalities][:1])
    space.centres, space.offsets, coherence = find_centres(
        placed[data.split.train],
        blind.embed(data.batch.take(judged)),
        data.truth[judged],
        config.clustering,
        config.seed,
    )
    clusters = space.assign(vectors)
    terms = distinctive([_terms(dish, data) for dish in data.dishes], clusters, len(space.centres))
    space.names = cluster_names(terms)
    sizes = np.bincount(clusters, minlength=len(terms)).tolist()
    described = [
        {"cluster": number, "name": name, "dishes": sizes[number], "distinctive": terms[number]}
        for number, name in enumerate(space.names)
    ]
    archive.save(space, output / "space")
    np.savez(output / "dishes.npz", vectors=vectors, clusters=clusters)
    summary = {"clusters": described, "curves": curves, "coherence_by_count": coherence}
    storage.write_json(str(output / "summary.json"), summary)


def _readers(
    plan: Plan, models: Sequence[Model], data: TrainingData, seed: int
) -> list[list[Reader]]:
    train = data.batch.take(data.split.train)
    used = [reader for model in models for member in model.members for reader in member.readers]
    backbones = [r.encoder for r in used if isinstance(r, FrozenReader) and r.modality == "photo"]
    found = []
    for modality in MODALITIES:
        is_answer = modality == "ingredients" and data.target.name == INGREDIENTS
        if (modality in data.target.modalities or is_answer) and any(
            e.has(modality) for e in train.examples
        ):
            encoders = backbones[:1] if modality == "photo" else ["tfidf"]
            if modality in PROSE and plan.sentences:
                encoders.append(plan.sentences)
            found.append([fit_reader(train, modality, encoder, seed=seed) for encoder in encoders])
    return list(filter(None, found))


def _embed(space: Space, examples: Sequence[Example], data: TrainingData) -> np.ndarray:
    chunks = (examples[start : start + CHUNK] for start in range(0, len(examples), CHUNK))
    return np.vstack([space.embed(Batch(chunk, data.vectors)) for chunk in chunks])


def _terms(dish: Example, data: TrainingData) -> Sequence[str]:
    labels = () if data.target.name == INGREDIENTS else dish.labels or ()
    return list(dict.fromkeys([*(label.replace("_", " ") for label in labels), *dish.foods]))


@dataclass(frozen=True)
class Placement:
    space: Space
    vectors: np.ndarray
    """A row for each of TrainingData's dishes."""
    clusters: np.ndarray
    summary: dict[str, Any]


def read_placement(folder: str) -> Placement:
    with storage.local_copy(folder) as local, np.load(local / "dishes.npz") as dishes:
        summary = storage.read_json(str(local / "summary.json"))
        return Placement(
            archive.load(local / "space"), dishes["vectors"], dishes["clusters"], summary
        )
