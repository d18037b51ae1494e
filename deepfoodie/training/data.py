"""The TFRecords' dishes, without their photos, as training sees them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from deepfoodie.datasets.dish import SPLITS
from deepfoodie.digests import fraction
from deepfoodie.errors import UserError
from deepfoodie.examples import Batch, Example, Vectors, by_group
from deepfoodie.preparation.targets import Target

ENOUGH_TO_VALIDATE = 200
"""With fewer validation examples, choices are made by cross-validation."""
FOLDS = 5
DISHES_A_VIEW = 16
"""Fewer views than that would change nothing, so none are encoded."""


@dataclass(frozen=True, eq=False)
class Split:
    """Rows of labelled examples."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    name: str = "main"

    @property
    def development(self) -> np.ndarray:
        return np.concatenate([self.train, self.validation])

    @property
    def is_small(self) -> bool:
        return (
            len(self.validation) < ENOUGH_TO_VALIDATE and len(self.train) < 20 * ENOUGH_TO_VALIDATE
        )


@dataclass
class TrainingData:
    target: Target
    dishes: list[Example]
    views: list[Example] = field(default_factory=list)
    """Augmented views, of which only those that were encoded matter on frozen features."""
    vectors: dict[str, Vectors] = field(default_factory=dict)
    records: str = ""
    """The folder of TFRecords."""
    files: Mapping[str, Sequence[Example]] = field(default_factory=dict)
    """What each of its files holds."""

    @cached_property
    def examples(self) -> list[Example]:
        """What labels belong to: the dishes, or their groups."""
        return by_group(self.dishes) if self.target.grouped else self.dishes

    @cached_property
    def batch(self) -> Batch:
        """The examples, then the views."""
        return Batch(self.examples + self.views, self.vectors)

    @cached_property
    def owners(self) -> np.ndarray:
        """For each view, the row of its dish."""
        rows = {example.id: row for row, example in enumerate(self.examples)}
        return np.array([rows[view.id] for view in self.views], int)

    @cached_property
    def truth(self) -> np.ndarray:
        """A row for each of `batch`. A label outside the vocabulary has no column."""
        columns = {label: column for column, label in enumerate(self.target.labels)}
        truth = np.zeros((len(self.batch.examples), len(columns)), bool)
        for row, example in enumerate(self.batch.examples):
            truth[row, [columns[label] for label in example.labels or () if label in columns]] = (
                True
            )
        return truth

    def with_views(self, rows: np.ndarray) -> np.ndarray:
        return np.concatenate(
            [rows, len(self.examples) + np.flatnonzero(np.isin(self.owners, rows))]
        )

    @cached_property
    def split(self) -> Split:
        def rows(side: str) -> np.ndarray:
            return np.flatnonzero([e.split == side and e.labels is not None for e in self.examples])

        sides = {side: rows(side) for side in SPLITS}
        if len(sides["train"]) < FOLDS or not all(map(len, sides.values())):
            sizes = ", ".join(f"{len(found)} for {side}" for side, found in sides.items())
            raise UserError(
                f"There are too few labelled examples to split: {sizes}. Add some, give a split "
                "column, or raise ingest.validation_share and ingest.test_share."
            )
        return Split(sides["train"], sides["validation"], sides["test"])

    def folds(self, split: Split) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Rows to fit on and rows to hold out, so that each training row is held out once."""
        families = [self.examples[row].family for row in split.train]
        order = sorted(set(families), key=lambda family: fraction("fold", family))
        fold_of = {family: place % FOLDS for place, family in enumerate(order)}
        folds = np.array([fold_of[family] for family in families])
        for fold in np.unique(folds):
            yield (
                np.concatenate([split.train[folds != fold], split.validation]),
                split.train[folds == fold],
            )


def load_data(records: str, view_budget: int = 0) -> TrainingData:
    from deepfoodie.preparation import shards, tfrecords

    target = shards.read_target(records)
    files: dict[str, list[Example]] = {}
    dishes: list[Example] = []
    views: list[Example] = []
    budget = 0 if target.grouped else view_budget
    for address in tfrecords.record_files(records):
        files[address] = kept = []
        for example in tfrecords.read_examples(address):
            if example.view:
                if example.labels is None or len(example.photos) > budget:
                    continue
                budget -= len(example.photos)
            (views if example.view else dishes).append(example)
            kept.append(example)
    if len(dishes) > DISHES_A_VIEW * view_budget:
        views = []
        files = {address: [e for e in kept if not e.view] for address, kept in files.items()}
    return TrainingData(target, dishes, views, records=records, files=files)


def first_of_each_family(examples: Sequence[Example], rows: Iterable[int]) -> list[int]:
    first: dict[str, int] = {}
    for row in rows:
        first.setdefault(examples[row].family, row)
    return list(first.values())
