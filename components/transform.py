"""The target's vocabulary, from the training split."""

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import (
    Examples,
    TransformGraph,
)

from components.step import running

SECTIONS = ("beam", "vocabulary")


@component
def Transform(
    cleaned: InputArtifact[Examples],
    vocabulary: OutputArtifact[TransformGraph],
    settings: Parameter[str],
    fingerprint: Parameter[str],
) -> None:
    from beam_jobs.transform import build_vocabulary

    with running("Transform", settings, vocabulary, cleaned) as config:
        build_vocabulary(cleaned.uri, vocabulary.uri, config)
