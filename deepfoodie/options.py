"""What every section of the config shares."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict


def split_commas(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return value


Names = Annotated[tuple[str, ...], BeforeValidator(split_commas)]
"""A list, which the command line writes with commas."""


class Options(BaseModel):
    """A section of the config. Each field's docstring is its entry in the reference."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
