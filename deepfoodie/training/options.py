"""Settings of the steps from SelectBackbone to FineTune."""

from typing import Literal

from pydantic import Field, field_validator

from deepfoodie.encoders.backbones import find_backbone
from deepfoodie.errors import UserError
from deepfoodie.options import Names, Options
from deepfoodie.training.methods import METHODS, Depth, Loss

SMALL_BACKBONES = ("mobilenetv3", "resnet18")
FAST_BACKBONES = ("mobilenetv3", "efficientnet-b0", "dinov2-small")
USUAL_BACKBONES = ("efficientnet-b0", "resnet18", "resnet50", "dinov2-small", "siglip2-base")
LARGE_BACKBONES = ("vgg16", "vit-base", "dinov2-base", "siglip-base", "siglip2-large")
ALL_BACKBONES = (*USUAL_BACKBONES, "mobilenetv3", *LARGE_BACKBONES)


class SelectionOptions(Options):
    candidates: Names = Field(USUAL_BACKBONES, min_length=1)
    """The preset's backbones to race."""
    backbones: Names | None = None
    """The backbones to race instead, and to cross `compare` with. The same as `--backbones`."""
    first_round: int = Field(160, ge=16)
    """Dishes in the race's first round. Each round has twice as many as the last."""
    last_round: int = Field(1280, ge=16)
    """The most dishes that a round has."""

    @field_validator("candidates", "backbones")
    @classmethod
    def _exist(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        try:
            return tuple(dict.fromkeys(find_backbone(name).name for name in names or ())) or None
        except UserError as error:
            raise ValueError(str(error)) from None


class MethodOptions(Options):
    compare: Names = ()
    """Methods to train beside the preset's, or `all`. The same as `--compare`."""
    defaults: bool = True
    """False trains only the methods of `compare`."""
    sentences: Literal["minilm"] | None = "minilm"
    """The pretrained encoder of titles and text, or `null` for none."""
    glove: str | None = None
    """GloVe vectors in Stanford's text format, gzipped or not."""
    onnx: str | None = None
    """The ONNX file for `alexnet-ovr`."""
    seven_crops: bool = False
    """VGG16 averages seven crops of each photo."""
    depth: Depth = "head"
    """How much of the winning backbone to fine-tune."""
    loss: Loss = "plain"
    """A loss to try beside the plain one. It is kept where it helps on validation."""
    pretrain_on: Names = ()
    """Related data sets to fine-tune on first. The same as `--pretrain-on`."""
    pretrain_classes: int = Field(30, ge=2)
    """How many of their classes to use, closest to the data first."""

    @field_validator("compare")
    @classmethod
    def _exist(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := [name for name in names if name not in METHODS and name != "all"]:
            raise ValueError(
                f"There is no method {unknown[0]!r}. Choose from {', '.join(METHODS)}, or all."
            )
        return names


class EncodingOptions(Options):
    view_budget: int = Field(256, ge=0)
    """The most augmented photos to encode for training on frozen features. A set with over 16
    times as many dishes gets none."""
    exact: bool = False
    """Runs every encoder whole and in floating point, not by its quicker int8 route."""


class TrainingOptions(Options):
    epochs: int | None = Field(None, ge=1)
    """The most passes over the data, in place of each network's own."""
    batch: int | None = Field(None, ge=1)
    """Dishes a step, in place of each network's own."""
    learning_rate: float | None = Field(None, gt=0)
    """The peak rate, in place of each network's own."""
    loss_weight: float | None = Field(None, gt=0)
    """The weight of a center loss beside the cross-entropy, in place of its own."""
    weights: Literal["pretrained", "none"] = "pretrained"
    """What fine-tuning starts from. With `none`, it trains the whole network from scratch."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """Of fine-tuning. `auto` takes bfloat16 where the device has it."""
