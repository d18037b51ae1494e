"""What a run learns, and from what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from deepfoodie.datasets.dish import Dataset, Dish
from deepfoodie.errors import UserError
from deepfoodie.preparation.options import MODALITIES, Modality, TargetOptions

INGREDIENTS = "ingredients"
MIN_LABELLED = 10
_CLAIMS_ABSENCE = re.compile(
    r"[\s_-]free\b|^free[\s_-](of|from)\b|^(without|non)[\s_-]"
    r"|^no[\s_-](?!cook|bake|churn|knead)|\b(gluten|dairy|nut|sugar|egg|soy)free\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Target:
    name: str
    kind: Literal["single", "multi"]
    """One label a dish, or several."""
    modalities: Sequence[Modality]
    grouped: bool = False
    labels: Sequence[str] = ()
    """The vocabulary, once Transform has built it."""
    left_out: Sequence[str] = ()
    """Tags that claim an absence."""

    def values(self, dish: Dish) -> tuple[str, ...] | None:
        """None for an unlabelled dish, and for ingredients, which cleaning fills in."""
        values = dish.labels.get(self.name)
        if values is None or self.name == INGREDIENTS:
            return None
        tidy = dict.fromkeys(" ".join(value.split()) for value in values)
        kept = tuple(value for value in tidy if value and value not in self.left_out)
        return kept if kept or self.kind == "multi" else None

    def is_labelled(self, dish: Dish) -> bool:
        if self.name == INGREDIENTS:
            return bool(dish.ingredients)
        return self.values(dish) is not None


def has(dish: Dish, modality: Modality) -> bool:
    return bool(dish.photos if modality == "photo" else getattr(dish, modality))


def choose_target(dataset: Dataset, options: TargetOptions, side_labels: bool = False) -> Target:
    name = _name(dataset, options.name, side_labels)
    if name == INGREDIENTS:
        labelled = [dish for dish in dataset.dishes if dish.ingredients]
        # Lists, descriptions and instructions spell out the answer.
        allowed: list[Modality] = [m for m in options.modalities if m in ("photo", "title")]
        given: list[tuple[str, ...]] = []
    else:
        labelled = [dish for dish in dataset.dishes if name in dish.labels]
        allowed, given = list(options.modalities), [dish.labels[name] for dish in labelled]
    grouped = any(dish.group for dish in labelled)
    if (count := len({dish.group or dish.id for dish in labelled})) < MIN_LABELLED:
        raise UserError(
            f"Only {count} {'groups' if grouped else 'dishes'} have {name}, and a run needs "
            f"{MIN_LABELLED}. `deepfoodie inspect` shows how the data was read."
        )
    # A modality that next to no dish has cannot be learned from.
    enough = max(MIN_LABELLED / 2, len(labelled) / 50)
    modalities = [
        m for m in MODALITIES if m in allowed and sum(has(d, m) for d in labelled) >= enough
    ]
    if not modalities:
        raise UserError(
            f"There is nothing to learn {name} from: the dishes have no {' or '.join(allowed)}. "
            "`deepfoodie inspect` shows how the data was read."
        )
    values = {" ".join(value.split()) for labels in given for value in labels}
    several = name == INGREDIENTS or any(len(set(labels)) > 1 for labels in given)
    if name != INGREDIENTS and len(values) < 2:
        raise UserError(
            f"Every dish has the same {name}, {min(values, default='')!r}: a model needs two."
        )
    left_out = (
        sorted(filter(_CLAIMS_ABSENCE.search, values))
        if several and not options.absence_tags
        else []
    )
    return Target(name, "multi" if several else "single", modalities, grouped, left_out=left_out)


def _name(dataset: Dataset, asked: str | None, side_labels: bool) -> str:
    labels = dataset.label_names
    choices = labels + [INGREDIENTS] * any(dish.ingredients for dish in dataset.dishes)
    if asked is not None:
        if asked.strip().lower() in choices:
            return asked.strip().lower()
        raise UserError(
            f"The data has no target {asked!r}. It has: {', '.join(choices) or 'none'}."
        )
    if not side_labels and any(dish.photos and dish.ingredients for dish in dataset.dishes):
        return INGREDIENTS
    if len(labels) == 1:
        return labels[0]
    if choices:
        raise UserError(f"Say what to learn with --target. The choices are: {', '.join(choices)}.")
    raise UserError(
        "The data has no ingredient lists and no labels, so there is nothing to learn. "
        "Add labels with --labels, or name their column with --target."
    )
