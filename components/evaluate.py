"""Scores on the test split, which decided nothing, and the report."""

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import (
    Examples,
    HyperParameters,
    Model,
    ModelEvaluation,
)

from components.step import running

SECTIONS = ("seed", "drawn", "ingredients")


@component
def Evaluate(
    dishes: InputArtifact[Examples],
    cleaned: InputArtifact[Examples],
    records: InputArtifact[Examples],
    plan: InputArtifact[HyperParameters],
    model: InputArtifact[Model],
    space: InputArtifact[Model],
    evaluation: OutputArtifact[ModelEvaluation],
    settings: Parameter[str],
    fingerprint: Parameter[str],
) -> None:
    from deepfoodie.clustering.outcome import read_placement
    from deepfoodie.evaluation.findings import Findings, write_findings
    from deepfoodie.training.data import load_data
    from deepfoodie.training.outcome import read_rounds

    inputs = (dishes, cleaned, records, plan, model, space)
    with running("Evaluate", settings, evaluation, *inputs) as config:
        data, rounds, placement = (
            load_data(records.uri),
            read_rounds(model.uri),
            read_placement(space.uri),
        )
        findings = Findings(data, dishes.uri, cleaned.uri, plan.uri, rounds, placement, config)
        write_findings(findings, evaluation.uri)
