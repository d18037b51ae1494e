"""The contrastive space on the frozen winner, and named clusters in it."""

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import (
    Examples,
    HyperParameters,
    Model,
)

from components.step import running

SECTIONS = ("seed", "encoding", "clustering")


@component
def Cluster(
    records: InputArtifact[Examples],
    plan: InputArtifact[HyperParameters],
    features: InputArtifact[Examples],
    tuned_features: InputArtifact[Examples],
    model: InputArtifact[Model],
    space: OutputArtifact[Model],
    settings: Parameter[str],
    fingerprint: Parameter[str],
) -> None:
    from deepfoodie.clustering.outcome import build_space
    from deepfoodie.storage import local_output
    from deepfoodie.training.features import load_with_features
    from deepfoodie.training.outcome import read_models
    from deepfoodie.training.planning import Plan

    inputs = (records, plan, features, tuned_features, model)
    with running("Cluster", settings, space, *inputs) as config, local_output(space.uri) as folder:
        data = load_with_features(records.uri, [features.uri, tuned_features.uri], config)
        build_space(Plan.read(plan.uri), read_models(model.uri), data, config, folder)
