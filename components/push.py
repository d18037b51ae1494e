"""Writes the run's folder: the bundle, the report and the tables."""

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import (
    Examples,
    HyperParameters,
    Model,
    ModelEvaluation,
    PushedModel,
)

from components.step import running

SECTIONS = ("seed", "data", "ingest", "ingredients", "methods", "encoding", "training")


@component
def Push(
    cleaned: InputArtifact[Examples],
    records: InputArtifact[Examples],
    plan: InputArtifact[HyperParameters],
    features: InputArtifact[Examples],
    tuned_features: InputArtifact[Examples],
    model: InputArtifact[Model],
    space: InputArtifact[Model],
    evaluation: InputArtifact[ModelEvaluation],
    result: OutputArtifact[PushedModel],
    settings: Parameter[str],
    fingerprint: Parameter[str],
) -> None:
    from deepfoodie import storage
    from deepfoodie.clustering.outcome import read_placement
    from deepfoodie.serving.packaging import package
    from deepfoodie.training.features import load_with_features
    from deepfoodie.training.outcome import read_models, refit
    from deepfoodie.training.planning import Plan

    inputs = (cleaned, records, plan, features, tuned_features, model, space, evaluation)
    with (
        running("Push", settings, result, *inputs) as config,
        storage.local_output(result.uri) as folder,
    ):
        encoded = [features.uri, tuned_features.uri]
        data, models = load_with_features(records.uri, encoded, config), read_models(model.uri)
        storage.copy_folder(evaluation.uri, str(folder))
        if storage.read_json(str(folder / "metrics.json"))["refitted"]:
            refit(models, Plan.read(plan.uri), data, config)
        package(
            models, read_placement(space.uri), data, cleaned.uri, encoded, config, folder / "model"
        )
