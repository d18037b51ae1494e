"""Trains every method of the plan, and picks the winners on validation."""

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import (
    Examples,
    HyperParameters,
    Model,
)

from components.step import running

SECTIONS = ("seed", "cache", "methods", "encoding", "training", "evaluation")


@component
def FineTune(
    records: InputArtifact[Examples],
    plan: InputArtifact[HyperParameters],
    features: InputArtifact[Examples],
    model: OutputArtifact[Model],
    settings: Parameter[str],
    fingerprint: Parameter[str],
) -> None:
    from deepfoodie.storage import local_output
    from deepfoodie.training.features import load_with_features
    from deepfoodie.training.outcome import train_all
    from deepfoodie.training.planning import Plan

    with (
        running("FineTune", settings, model, records, plan, features) as config,
        local_output(model.uri) as folder,
    ):
        train_all(
            Plan.read(plan.uri),
            load_with_features(records.uri, [features.uri], config),
            config,
            folder,
        )
