"""Sharded TFRecords, with augmented views of the training photos."""

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import (
    Examples,
    TransformGraph,
)

from components.step import running

SECTIONS = ("seed", "beam", "augment")


@component
def Augment(
    dishes: InputArtifact[Examples],
    cleaned: InputArtifact[Examples],
    vocabulary: InputArtifact[TransformGraph],
    records: OutputArtifact[Examples],
    settings: Parameter[str],
    fingerprint: Parameter[str],
) -> None:
    from beam_jobs.augment import write_dataset

    with running("Augment", settings, records, dishes, cleaned, vocabulary) as config:
        write_dataset(cleaned.uri, dishes.uri, vocabulary.uri, records.uri, config)
