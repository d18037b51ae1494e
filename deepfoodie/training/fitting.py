"""`fit(method, data, split)`: the one way that any method is trained."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from deepfoodie.config import Config
from deepfoodie.encoders.backbones import find_backbone
from deepfoodie.examples import Batch, Example, Vectors, label_sentence
from deepfoodie.preparation.options import Modality
from deepfoodie.training.data import Split, TrainingData
from deepfoodie.training.heads import HEADS
from deepfoodie.training.methods import FROZEN_HEAD, Method, Recipe
from deepfoodie.training.model import Member, presence
from deepfoodie.training.pooling import unit
from deepfoodie.training.problem import Head, Inputs, Problem
from deepfoodie.training.readers import Block, Reader, fit_reader


@dataclass(eq=False)
class Fitted:
    method: Method
    member: Member
    held_rows: np.ndarray
    """The validation rows, then the training rows too if it was cross-validated."""
    held_scores: np.ndarray
    """From heads that did not see those rows."""
    test_scores: np.ndarray
    seconds: float
    encoder: str | None = None
    """The address of its fine-tuned encoder."""
    domains: Sequence[dict[str, Any]] = ()
    """The data sets that it could pre-train on, closest first."""


class Workbench:
    """The data under one split, with the readers and blocks that its methods share."""

    def __init__(self, data: TrainingData, split: Split, config: Config) -> None:
        self.data, self.split, self.config = data, split, config
        self._readers: dict[tuple[Modality, str, str], Reader] = {}
        self._blocks: dict[Reader, Block] = {}

    def readers(self, method: Method) -> list[Reader]:
        wanted: list[tuple[Modality, str, str]] = []
        for modality in method.reads:
            if modality == "photo":
                wanted.append((modality, method.backbone, method.pooling))
            else:
                wanted += [(modality, encoder, "mean") for encoder in method.text]
        for key in wanted:
            if key not in self._readers:
                self._readers[key] = fit_reader(
                    self.data.batch.take(self.split.train),
                    *key,
                    seed=self.config.seed,
                    glove=self.config.methods.glove,
                    classes=int(np.clip(len(self.data.target.labels), 16, 256)),
                )
        return [self._readers[key] for key in wanted]

    def inputs(self, readers: Sequence[Reader], rows: np.ndarray) -> Inputs:
        for reader in readers:
            if reader not in self._blocks:
                self._blocks[reader] = reader.read(self.data.batch)
        blocks = [self._blocks[reader][rows] for reader in readers]
        return Inputs(
            blocks, presence(self.data.batch.take(rows), readers).reshape(-1, len(readers))
        )

    def problem(self, method: Method, readers: Sequence[Reader], rows: np.ndarray) -> Problem:
        """Leaves out the rows that have nothing for the method to read, or a class it lacks."""
        data, single = self.data, self.data.target.kind == "single"
        taught_by_titles = "titles" in method.needs
        if method.reads == ("photo",) and not taught_by_titles:
            rows = data.with_views(rows)
        usable = presence(data.batch.take(rows), readers).any(1) | taught_by_titles
        usable &= data.truth[rows].any(1) | (not single)
        rows = rows[usable] if usable.any() else rows
        return Problem(
            self.inputs(readers, rows),
            data.truth[rows],
            single,
            readers=readers,
            recipe=self.recipe(method),
            seed=self.config.seed,
            label_vectors=self._names(method, readers[0]) if method.head == "label-names" else None,
            titles=self._titles(method, rows) if taught_by_titles else None,
        )

    def recipe(self, method: Method) -> Recipe:
        given = self.config.training.model_dump(
            include={"epochs", "batch", "learning_rate", "loss_weight"}, exclude_none=True
        )
        if method.name == FROZEN_HEAD:  # the settings are for the fine-tuning that follows it
            return method.recipe
        return replace(method.recipe, **given)

    def fit_head(self, method: Method, readers: Sequence[Reader], rows: np.ndarray) -> Head:
        problem = self.problem(method, readers, rows)
        if not HEADS[method.head].cheap:
            problem = replace(problem, held=self.problem(method, readers, self.split.validation))
        return HEADS[method.head].fit(problem)

    def _text_tower(self, method: Method) -> Vectors:
        return self.data.vectors[str(find_backbone(method.backbone).text_tower)]

    def _titles(self, method: Method, rows: np.ndarray) -> np.ndarray:
        tower = self._text_tower(method)
        none = 0 * next(iter(tower.values()))
        keys = (example.sentence("title")[0] for example in self.data.batch.take(rows).examples)
        return np.array([tower.get(key, none) for key in keys])

    def _names(self, method: Method, reader: Reader) -> Any:
        labels = self.data.target.labels
        if reader.modality == "photo":
            tower = self._text_tower(method)
            return unit(np.array([tower[label_sentence(label)[0]] for label in labels]))
        names = [label.replace("_", " ") for label in labels]
        return reader.read(Batch([Example("", title=name, text=name) for name in names], {}))


def fit(method: Method, bench: Workbench) -> Fitted:
    started, split, cheap = time.perf_counter(), bench.split, HEADS[method.head].cheap
    if method.is_deep:
        return _fit_deep(method, bench)
    readers = bench.readers(method)
    folds = [(split.train, split.validation)]
    if cheap and split.is_small:
        folds += bench.data.folds(split)
    held_scores = []
    for rows, held in folds:
        head = bench.fit_head(method, readers, rows)
        held_scores.append(head.scores(bench.inputs(readers, held)))
    if cheap:
        head = bench.fit_head(method, readers, split.development)
    return Fitted(
        method,
        Member(method.id, readers, head),
        np.concatenate([held for _, held in folds]),
        np.vstack(held_scores),
        head.scores(bench.inputs(readers, split.test)),
        time.perf_counter() - started,
    )


def _fit_deep(method: Method, bench: Workbench) -> Fitted:
    from deepfoodie.training.finetuning import fine_tune
    from deepfoodie.training.pretraining import pretrain

    started, split = time.perf_counter(), bench.split
    earlier, domains = pretrain(method, bench) if method.recipe.pretrained else (None, [])
    result = fine_tune(method, bench, earlier)
    member = result.member()
    held, test = (
        member.head.scores(member.inputs(result.batch(bench.data, rows, bench.config.cache), {}))
        for rows in (split.validation, split.test)
    )
    if bench.config.training.weights == "none":
        method = replace(method, about=f"{method.about} (from scratch)")
    seconds = time.perf_counter() - started
    return Fitted(method, member, split.validation, held, test, seconds, result.encoder, domains)
