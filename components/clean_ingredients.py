"""Raw lines to canonical ingredients and allergens."""

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import (
    Examples,
)

from components.step import running

SECTIONS = ("beam", "ingredients")


@component
def CleanIngredients(
    dishes: InputArtifact[Examples],
    cleaned: OutputArtifact[Examples],
    settings: Parameter[str],
    fingerprint: Parameter[str],
) -> None:
    from beam_jobs.clean import clean

    with running("CleanIngredients", settings, cleaned, dishes) as config:
        clean(dishes.uri, cleaned.uri, config)
