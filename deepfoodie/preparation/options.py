"""Settings of the steps from Ingest to Augment."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from deepfoodie.options import Options, split_commas

Modality = Literal["photo", "title", "ingredients", "text"]
MODALITIES: tuple[Modality, ...] = ("photo", "title", "ingredients", "text")


class TargetOptions(Options):
    name: str | None = None
    """What to learn: `ingredients`, or a label of the data. The same as `--target`."""
    modalities: Annotated[tuple[Modality, ...], BeforeValidator(split_commas)] = MODALITIES
    """What a model may read, where the data has it."""
    absence_tags: bool = False
    """Keeps tags such as "Peanut Free" in the target, though a photo cannot show them."""


class IngestOptions(Options):
    validation_share: float = Field(0.1, gt=0, le=0.4)
    """Of the dishes, when the data has no validation split."""
    test_share: float = Field(0.1, gt=0, le=0.4)
    """Of the dishes, when the data has no labelled test split."""
    photo_size: int = Field(256, ge=32, le=1024)
    """The longest that a stored photo's shorter side is. A larger backbone raises it."""


class VocabularyOptions(Options):
    min_dishes: int = Field(5, ge=1)
    """How many training dishes an ingredient or a tag needs. A class needs one."""
    max_size: int = Field(1000, ge=2)
    """The most ingredients or tags to learn, commonest first."""


class AugmentOptions(Options):
    views: int = Field(1, ge=0, le=32)
    """Augmented views of each training photo in the TFRecords. Groups get none."""
