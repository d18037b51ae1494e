"""Races the backbones, and lists the methods to train."""

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import (
    Examples,
    HyperParameters,
)

from components.step import running

SECTIONS = ("preset", "seed", "cache", "selection", "methods", "encoding")


@component
def SelectBackbone(
    records: InputArtifact[Examples],
    plan: OutputArtifact[HyperParameters],
    settings: Parameter[str],
    fingerprint: Parameter[str],
) -> None:
    from deepfoodie.preparation.shards import write_summary
    from deepfoodie.training.data import load_data
    from deepfoodie.training.planning import make_plan
    from deepfoodie.training.selection import select_backbone

    with running("SelectBackbone", settings, plan, records) as config:
        data = load_data(records.uri)
        backbone, heats = select_backbone(data, config)
        make_plan(data.target, backbone, config).write(plan.uri)
        write_summary(plan.uri, {"race": list(map(vars, heats))})
