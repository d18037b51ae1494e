"""The one graph. Its shape never depends on the data."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

from components import (
    augment,
    clean_ingredients,
    cluster,
    encode,
    evaluate,
    fine_tune,
    ingest,
    push,
    select_backbone,
    transform,
)
from deepfoodie.config import Config


def build_steps(
    data: Any, config: Config, fingerprints: Mapping[str, str] | None = None
) -> list[Any]:
    """The components in order. A step is cached for as long as its fingerprint stays the same."""
    config = config.with_room_for_backbones()
    steps = []

    def add(module: ModuleType, kind: str, name: str | None = None, **inputs: Any) -> Any:
        fingerprint = (fingerprints or {}).get(name or kind, "")
        step = getattr(module, kind)(
            **inputs, settings=config.part(*module.SECTIONS), fingerprint=fingerprint
        )
        steps.append(step.with_id(name or kind))
        (output,) = step.outputs.values()
        return output

    dishes = add(ingest, "Ingest", data=data)
    cleaned = add(clean_ingredients, "CleanIngredients", dishes=dishes)
    vocabulary = add(transform, "Transform", cleaned=cleaned)
    records = add(augment, "Augment", dishes=dishes, cleaned=cleaned, vocabulary=vocabulary)
    planned = {"records": records, "plan": add(select_backbone, "SelectBackbone", records=records)}
    features = add(encode, "Encode", **planned)
    model = add(fine_tune, "FineTune", **planned, features=features)
    tuned_features = add(encode, "Encode", "Reencode", **planned, model=model)
    trained = {**planned, "features": features, "tuned_features": tuned_features, "model": model}
    space = add(cluster, "Cluster", **trained)
    evaluation = add(
        evaluate, "Evaluate", **planned, dishes=dishes, cleaned=cleaned, model=model, space=space
    )
    add(push, "Push", **trained, cleaned=cleaned, space=space, evaluation=evaluation)
    return steps
