"""Reads the dishes, stores their photos and splits them."""

from tfx.dsl.component.experimental.annotations import OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import (
    Examples,
)

from components.step import running

SECTIONS = ("seed", "beam", "data", "target", "ingest")


@component
def Ingest(
    dishes: OutputArtifact[Examples],
    data: Parameter[str],
    settings: Parameter[str],
    fingerprint: Parameter[str],
) -> None:
    from beam_jobs.ingest import ingest

    with running("Ingest", settings, dishes) as config:
        ingest(data, dishes.uri, config)
