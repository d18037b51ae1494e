"""The pretrained encoders, a row each."""

from dataclasses import dataclass
from typing import Literal

from deepfoodie.errors import UserError

Channels = tuple[float, float, float]


@dataclass(frozen=True)
class Scaling:
    """A network takes (pixel - mean) / spread, for pixels from 0 to 255."""

    mean: Channels
    spread: Channels
    blue_first: bool = False


IMAGENET = Scaling((123.675, 116.28, 103.53), (58.395, 57.12, 57.375))
SIGNED = Scaling((127.5, 127.5, 127.5), (127.5, 127.5, 127.5))
CAFFE = Scaling((123.68, 116.779, 103.939), (1, 1, 1), blue_first=True)
UNSCALED = Scaling((0, 0, 0), (1, 1, 1))


@dataclass(frozen=True)
class Route:
    """A quicker way to run an encoder: int8, from the ranges in `data/`, and fewer tokens."""

    cost: float
    """The mAP that it loses on Epicurious, by `benchmarks/routes.py`. It must be under 0.01."""
    merged: tuple[int, ...] = ()
    """How many tokens each block merges, from the first."""


@dataclass(frozen=True)
class Backbone:
    name: str
    loader: Literal["keras-hub", "siglip", "applications", "onnx", "scratch", "sift"]
    source: str
    """A Hugging Face repository, a keras-hub preset, a class of keras.applications or a file."""
    gflops: float
    """The cost of one photo. Of two backbones that tie, the cheaper wins."""
    scaling: Scaling | None = IMAGENET
    """None takes it from the keras-hub preset."""
    size: int = 224
    crops: int = 1
    """With 7, the mean over the whole photo, its mirror image, its centre and its corners."""
    text_tower: str | None = None
    """The sentence encoder that shares this backbone's space."""
    route: Route | None = None


_EFFICIENTNETS = {1: (240, 1.4), 2: (260, 2), 3: (300, 3.6), 4: (380, 8.4), 5: (456, 20)}
_EFFICIENTNETS |= {6: (528, 38), 7: (600, 74)}

_ROWS = (
    Backbone("mobilenetv3", "keras-hub", "timm/mobilenetv3_large_100.ra_in1k", 0.4),
    Backbone("efficientnet-b0", "keras-hub", "timm/efficientnet_b0.ra_in1k", 0.8),
    Backbone("resnet18", "keras-hub", "timm/resnet18.a1_in1k", 3.6),
    Backbone("resnet50", "keras-hub", "timm/resnet50.a1_in1k", 8.2, route=Route(0.0001)),
    Backbone("vgg16", "keras-hub", "timm/vgg16.tv_in1k", 31),
    Backbone("vgg16-7crop", "keras-hub", "timm/vgg16.tv_in1k", 217, crops=7),
    Backbone("vit-base", "keras-hub", "google/vit-base-patch16-224", 35, SIGNED),
    Backbone(
        "dinov2-small",
        "keras-hub",
        "facebook/dinov2-small",
        12,
        route=Route(0.0023, (0,) * 5 + (24,) * 6),
    ),
    Backbone("dinov2-base", "keras-hub", "facebook/dinov2-base", 46),
    Backbone(
        "siglip-base",
        "siglip",
        "google/siglip-base-patch16-224",
        35,
        SIGNED,
        text_tower="siglip-text",
    ),
    Backbone(
        "siglip2-base",
        "siglip",
        "google/siglip2-base-patch16-224",
        35,
        SIGNED,
        text_tower="siglip2-text",
        route=Route(0.0041, (0,) * 8 + (48, 24)),
    ),
    Backbone(
        "siglip2-large",
        "siglip",
        "google/siglip2-large-patch16-256",
        162,
        SIGNED,
        256,
        text_tower="siglip2-large-text",
        route=Route(0.0047, (0,) * 12 + (64, 0, 48, 0, 32, 0, 24)),
    ),
    *(
        Backbone(f"efficientnet-b{n}", "applications", f"EfficientNetB{n}", gflops, UNSCALED, size)
        for n, (size, gflops) in _EFFICIENTNETS.items()
    ),
    Backbone("inception-v3", "applications", "InceptionV3", 11, SIGNED, 299),
    Backbone("inception-resnet-v2", "applications", "InceptionResNetV2", 26, SIGNED, 299),
    Backbone("xception", "applications", "Xception", 17, SIGNED, 299),
    Backbone("vgg19", "applications", "VGG19", 39, CAFFE),
    Backbone("resnet101", "applications", "ResNet101", 15, CAFFE),
    Backbone("sift", "sift", "keypoints", 0.5, UNSCALED, 256),
    Backbone("sift-dense", "sift", "grid", 0.2, UNSCALED, 256),
    Backbone("small-cnn", "scratch", "seeded random weights", 0.005, SIGNED, 32),
)
BACKBONES = {row.name: row for row in _ROWS}


@dataclass(frozen=True)
class SentenceEncoder:
    name: str
    loader: Literal["bert", "siglip"]
    source: str
    max_tokens: int
    padding: int | None = None
    """The token to pad with. SigLIP reads its answer off the last position of padded text."""
    route: Route | None = None


_SENTENCE_ROWS = (
    SentenceEncoder("minilm", "bert", "sentence-transformers/all-MiniLM-L6-v2", 128),
    SentenceEncoder("siglip-text", "siglip", "google/siglip-base-patch16-224", 64, 1),
    SentenceEncoder(
        "siglip2-text", "siglip", "google/siglip2-base-patch16-224", 64, 0, Route(-0.0064)
    ),
    SentenceEncoder(
        "siglip2-large-text", "siglip", "google/siglip2-large-patch16-256", 64, 0, Route(-0.0006)
    ),
)
SENTENCE_ENCODERS = {row.name: row for row in _SENTENCE_ROWS}


def find_backbone(name: str) -> Backbone:
    """A row of the table, `keras-hub:PRESET`, or the path of an ONNX file."""
    if name in BACKBONES:
        return BACKBONES[name]
    if name.startswith("keras-hub:"):
        return Backbone(name, "keras-hub", name.removeprefix("keras-hub:"), 30, scaling=None)
    if name.lower().endswith(".onnx"):
        return Backbone(name, "onnx", name, 30)
    raise UserError(
        f"There is no backbone {name!r}. Choose from {', '.join(BACKBONES)}, "
        "or give keras-hub:PRESET or an .onnx file."
    )
