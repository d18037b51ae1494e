"""`predict` and `embed`, for the command line, the server and Python alike."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from deepfoodie import progress
from deepfoodie.clustering.space import WIDTH
from deepfoodie.datasets.dish import Dish
from deepfoodie.errors import UserError
from deepfoodie.examples import Batch, Example, by_group
from deepfoodie.ingredients.lexicon import built_in_lexicon
from deepfoodie.photos.decoding import read_photo
from deepfoodie.preparation.options import MODALITIES, Modality
from deepfoodie.preparation.targets import INGREDIENTS
from deepfoodie.serving.bundle import Bundle
from deepfoodie.serving.preparing import Prepared, Preparer, in_chunks
from deepfoodie.training.calibration import chosen
from deepfoodie.training.model import Model, model_for

if TYPE_CHECKING:
    from deepfoodie.search.filters import Words
    from deepfoodie.search.queries import Search
    from deepfoodie.search.searcher import Match

Input = str | os.PathLike[str] | Dish
Inputs = Input | Iterable[Input]
"""Dishes, or paths of photos, of folders, or of anything that a run can train on."""
Use = str | Iterable[str] | None
Read = Callable[[str], bytes]
EVIDENCE = 3


@dataclass(frozen=True)
class Prediction:
    id: str
    labels: list[str] = field(default_factory=list)
    """The chosen ones, best first."""
    scores: dict[str, float] = field(default_factory=dict)
    """Every label's probability, best first."""
    likely_allergens: dict[str, list[str]] = field(default_factory=dict)
    """When ingredients are the target, the groups that chosen ones carry. Others may be there."""
    cluster: int | None = None
    cluster_name: str | None = None
    used: list[str] = field(default_factory=list)
    """The modalities that the answer rests on. None means that there is no answer."""
    gates: dict[str, float] = field(default_factory=dict)
    """How far a gated model leaned on each modality."""
    evidence: dict[str, list[str]] = field(default_factory=dict)
    """With several photos, those that most support each chosen label."""
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Embeddings:
    ids: list[str]
    vectors: np.ndarray
    """Of unit length."""
    model_id: str
    skipped: dict[str, str]
    """Dishes that had nothing to embed, with the reason."""


class Predictor:
    """Thread-safe. With `bulk`, many photos are encoded in parallel, through the feature store."""

    def __init__(self, bundle: Bundle, bulk: bool = True) -> None:
        self.bundle, self.preparer = bundle, Preparer(bundle, bulk)

    @property
    def model_id(self) -> str:
        return self.bundle.model_id

    def predict(self, inputs: Inputs, use: Use = None, read: Read = read_photo) -> list[Prediction]:
        """A record a dish, or a group when labels belong to groups."""
        return list(self.predict_each(inputs, use, read))

    def predict_each(
        self, inputs: Inputs, use: Use = None, read: Read = read_photo
    ) -> Iterator[Prediction]:
        readable = {modality for model in self.bundle.models for modality in model.modalities}
        for examples, prepared, problems in self._chunks(inputs, _usable(use, readable), read):
            routes: dict[Model | None, list[int]] = defaultdict(list)
            for row, example in enumerate(examples):
                routes[model_for(self.bundle.models, example.modalities)].append(row)
            encoders = [
                *self.bundle.space.encoders,
                *(e for model in routes if model for e in model.encoders),
            ]
            batch = self.preparer.encode(examples, prepared.photos, dict.fromkeys(encoders))
            clusters = self.bundle.space.assign(self.bundle.space.embed(batch)).tolist()
            answers: dict[int, Prediction] = {}
            for model, rows in routes.items():
                if model:
                    answers |= dict(
                        zip(rows, self._answers(model, batch.take(rows), prepared), strict=True)
                    )
            for row, (example, cluster) in enumerate(zip(examples, clusters, strict=True)):
                if row in answers:
                    name = self.bundle.space.names[cluster]
                    yield replace(
                        answers[row], cluster=cluster, cluster_name=name, problems=problems[row]
                    )
                else:
                    yield Prediction(example.id, problems=problems[row])

    def embed(self, inputs: Inputs, use: Use = None, read: Read = read_photo) -> Embeddings:
        space, ids, vectors = self.bundle.space, [], [np.zeros((0, WIDTH), np.float32)]
        skipped: dict[str, str] = {}
        for examples, prepared, problems in self._chunks(
            inputs, _usable(use, space.modalities), read
        ):
            placed = [example for example in examples if example.modalities]
            skipped |= {
                e.id: "; ".join(own)
                for e, own in zip(examples, problems, strict=True)
                if not e.modalities
            }
            ids += [example.id for example in placed]
            vectors.append(self.preparer.embed(placed, prepared.photos))
        return Embeddings(ids, np.vstack(vectors), self.model_id, skipped)

    def similar(
        self,
        photo: str | os.PathLike[str] | bytes | None = None,
        *,
        id: str | None = None,
        ingredients: "Words" = (),
        text: str = "",
        cluster: int | None = None,
        with_: "Words" = (),
        without: "Words" = (),
        k: int = 10,
    ) -> list["Match"]:
        """The catalogue's nearest dishes to all that is given, nearest first."""
        from deepfoodie.search.queries import Query

        query = Query(photo, id, ingredients, text, cluster, with_, without, k)
        return self.search.find(query).matches

    def similar_to_all(
        self, *, with_: "Words" = (), without: "Words" = (), k: int = 10
    ) -> Iterator[tuple[str, list["Match"]]]:
        """Every dish's id with its neighbours. The filters apply to the neighbours."""
        return self.search.find_all(with_, without, k)

    @cached_property
    def search(self) -> "Search":
        """Loads the catalogue and FAISS, which `predict` and `embed` do without."""
        from deepfoodie.search.queries import Search

        return Search(self.preparer)

    def read_dishes(self, inputs: Inputs) -> tuple[list[Dish], dict[str, list[str]]]:
        """The dishes, and by id what the reader could not use."""
        given = [inputs] if isinstance(inputs, str | os.PathLike | Dish) else list(inputs)
        dishes = [item for item in given if isinstance(item, Dish)]
        problems: dict[str, list[str]] = defaultdict(list)
        if addresses := [os.fspath(item) for item in given if not isinstance(item, Dish)]:
            from deepfoodie.datasets.reading import read_inputs

            dataset = read_inputs(addresses, self.bundle.data_options)
            for rejection in dataset.rejected:
                problems[rejection.id].append(rejection.reason)
            dishes += dataset.dishes
            # A row that is nothing but a fault still gets its record.
            kept = {dish.id for dish in dishes}
            dishes += [Dish(name) for name in problems if name not in kept]
        return dishes, problems

    def _chunks(
        self, inputs: Inputs, use: Sequence[Modality], read: Read
    ) -> Iterator[tuple[list[Example], Prepared, list[list[str]]]]:
        dishes, problems = self.read_dishes(inputs)
        grouped = self.bundle.target.grouped
        units: dict[object, list[Dish]] = defaultdict(list)
        for number, dish in enumerate(dishes):
            units[(dish.group or number) if grouped else number].append(dish)
        progress.begin("Reading dishes", len(dishes))
        for chunk in in_chunks(units.values()):
            prepared = self.preparer.prepare([dish for unit in chunk for dish in unit], use, read)
            for name, problem in prepared.problems:
                problems[name].append(problem)
            own = iter(prepared.examples)
            examples = [
                by_group([next(own) for _ in unit])[0] if grouped else next(own) for unit in chunk
            ]
            found = [
                [problem for dish in unit for problem in problems.get(dish.id, ())]
                for unit in chunk
            ]
            nothing = [f"it has no {' or '.join(use)}"]
            yield (
                examples,
                prepared,
                [f or nothing * (not e.modalities) for e, f in zip(examples, found, strict=True)],
            )
            progress.advance(sum(map(len, chunk)))

    def _answers(self, model: Model, batch: Batch, prepared: Prepared) -> Iterator[Prediction]:
        names, probabilities = self.bundle.target.labels, model.predict_proba(batch)
        picked, gates = chosen(probabilities, model.threshold), model.gates(batch)
        for row, example in enumerate(batch.examples):
            order = np.argsort(-probabilities[row], kind="stable")
            scores = probabilities[row, order].astype(float).round(6).tolist()
            columns = self._most_exact(order[picked[row, order]].tolist())
            yield Prediction(
                example.id,
                labels := [names[column] for column in columns],
                dict(zip([names[column] for column in order.tolist()], scores, strict=True)),
                self._likely_allergens(labels),
                used=[modality for modality in model.modalities if example.has(modality)],
                gates={
                    modality: round(float(shares[row]), 4) for modality, shares in gates.items()
                },
                evidence=self._evidence(example, columns, batch, prepared),
            )

    def _most_exact(self, columns: list[int]) -> list[int]:
        """Beside parmesan, cheese goes without saying."""
        names = self.bundle.target.labels
        if self.bundle.target.name != INGREDIENTS:
            return columns
        implied = built_in_lexicon().families(names[column] for column in columns)
        return [column for column in columns if names[column] not in implied]

    def _likely_allergens(self, labels: list[str]) -> dict[str, list[str]]:
        carriers: dict[str, list[str]] = {}
        for food in labels if self.bundle.target.name == INGREDIENTS else ():
            for group in self.preparer.cleaner.allergens_of(food):
                carriers.setdefault(group, []).append(food)
        return carriers

    def _evidence(
        self, example: Example, columns: list[int], batch: Batch, prepared: Prepared
    ) -> dict[str, list[str]]:
        model = model_for(self.bundle.models, ["photo"])
        if (
            len(example.photos) < 2
            or not model
            or any(name not in batch.vectors for _, name in model.encoders)
        ):
            return {}
        alone = model.predict_proba(
            Batch([Example(key, photos=(key,)) for key in example.photos], batch.vectors)
        )
        return {
            self.bundle.target.labels[column]: [
                prepared.addresses[example.photos[place]]
                for place in np.argsort(-alone[:, column])[:EVIDENCE]
            ]
            for column in columns
        }


def _usable(use: Use, readable: Iterable[Modality]) -> list[Modality]:
    have = sorted(set(readable), key=MODALITIES.index)
    if use is None:
        return have
    asked = [name.strip().lower() for name in (use.split(",") if isinstance(use, str) else use)]
    if unknown := [name for name in asked if name not in MODALITIES]:
        raise UserError(
            f"There is no modality {unknown[0]!r}. Choose from {', '.join(MODALITIES)}."
        )
    if not set(asked) & set(have):
        raise UserError(
            f"This model cannot use {', '.join(asked)} here. It reads {', '.join(have)}."
        )
    return [modality for modality in have if modality in asked]
