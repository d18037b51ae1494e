"""Frozen features for a plan's encoders or, given the model, for its fine-tuned ones."""

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import (
    Examples,
    HyperParameters,
    Model,
)

from components.step import running

SECTIONS = ("cache", "beam", "encoding")


@component
def Encode(
    records: InputArtifact[Examples],
    plan: InputArtifact[HyperParameters],
    features: OutputArtifact[Examples],
    settings: Parameter[str],
    fingerprint: Parameter[str],
    model: InputArtifact[Model] = None,
) -> None:
    from beam_jobs.encode import encode_planned, encode_tuned

    with running(
        "Reencode" if model else "Encode", settings, features, records, plan, model
    ) as config:
        if model:
            encode_tuned(records.uri, model.uri, features.uri, config)
        else:
            encode_planned(records.uri, plan.uri, features.uri, config)
