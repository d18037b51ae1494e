"""The pretrained encoders as Keras models."""

from dataclasses import replace
from typing import Any

import keras
import numpy as np

from deepfoodie.encoders.backbones import Backbone, Scaling, SentenceEncoder
from deepfoodie.encoders.weights import hub_folder, unavailable
from deepfoodie.errors import UserError


def build_network(backbone: Backbone, pretrained: bool = True) -> keras.Model:
    """Pixels from 0 to 255 to a vector. Scaling is inside, so training and serving share it."""
    body = _body(backbone, (backbone.size, backbone.size, 3), pretrained)
    if backbone.scaling is None:
        backbone = _as_the_preset_says(backbone, body)
    assert backbone.scaling
    pixels = keras.Input((backbone.size, backbone.size, 3), name="pixels")
    scaled = _scaled(backbone.scaling, pixels)
    named = isinstance(body.input, dict)
    output = body({next(iter(body.input)): scaled} if named else scaled)
    return keras.Model(pixels, _pooled(output), name="backbone")


def build_sentence_network(encoder: SentenceEncoder) -> keras.Model:
    """One text's tokens, unpadded unless the row says otherwise, to a vector."""
    import keras_hub

    from deepfoodie.encoders.siglip import text_tower

    if encoder.loader == "siglip":
        return text_tower(encoder.source, encoder.max_tokens)
    tokens = keras.Input((None,), dtype="int32")
    states = keras_hub.models.BertBackbone.from_preset(str(hub_folder(encoder.source)))(
        {"token_ids": tokens, "segment_ids": tokens * 0, "padding_mask": tokens * 0 + 1}
    )
    return keras.Model(tokens, keras.ops.mean(states["sequence_output"], axis=1))


def _body(backbone: Backbone, shape: tuple[int, ...], pretrained: bool) -> keras.Model:
    match backbone.loader:
        case "siglip":
            from deepfoodie.encoders.siglip import vision_tower

            return vision_tower(backbone.source, shape, pretrained)
        case "keras-hub":
            return _from_keras_hub(backbone, shape, pretrained)
        case "applications":
            return _from_applications(backbone, shape, pretrained)
        case "scratch":
            return _small_cnn(shape)
    raise UserError(f"{backbone.name} can only be used frozen. Leave methods.depth at head.")


def _from_keras_hub(backbone: Backbone, shape: tuple[int, ...], pretrained: bool) -> keras.Model:
    import keras_hub

    preset = backbone.source if backbone.scaling is None else str(hub_folder(backbone.source))
    # Transformers fix their position table when built; convolutional nets take any size.
    options = {"image_shape": shape} if "dinov2" in backbone.source else {}
    try:
        return keras_hub.models.Backbone.from_preset(preset, load_weights=pretrained, **options)
    except Exception as error:
        raise unavailable(backbone.source, error) from error


def _from_applications(backbone: Backbone, shape: tuple[int, ...], pretrained: bool) -> keras.Model:
    build = getattr(keras.applications, backbone.source)
    try:
        return build(
            include_top=False, input_shape=shape, weights="imagenet" if pretrained else None
        )
    except Exception as error:
        raise unavailable(backbone.name, error) from error


def _small_cnn(shape: tuple[int, ...]) -> keras.Model:
    maps = pixels = keras.Input(shape)
    for seed, width in enumerate((32, 64, 128)):
        start = keras.initializers.HeNormal(seed)
        maps = keras.layers.Conv2D(width, 3, 2, "same", kernel_initializer=start)(maps)
        maps = keras.layers.ReLU()(keras.layers.BatchNormalization(momentum=0.9)(maps))
    return keras.Model(pixels, maps, name="small_cnn")


def _as_the_preset_says(backbone: Backbone, body: keras.Model) -> Backbone:
    """With the preset's own size and scaling."""
    import keras_hub

    shapes = [part.shape for part in body.inputs]
    if len(shapes) > 1 or len(shapes[0]) != 4 or len(body.outputs) > 1:
        raise UserError(f"{backbone.source} is not a backbone from one photo to one output.")
    try:
        converter = keras_hub.layers.ImageConverter.from_preset(backbone.source)
    except (FileNotFoundError, ValueError):
        converter = None
    if converter is None:
        raise UserError(
            f"{backbone.source} has no image converter, so its scaling of pixels is unknown. Save "
            "the backbone and a converter into one folder with `save_to_preset`, and name that."
        )
    scale = np.broadcast_to(1 if converter.scale is None else converter.scale, 3)
    offset = np.broadcast_to(0 if converter.offset is None else converter.offset, 3)
    scaling = Scaling(tuple((-offset / scale).tolist()), tuple((1 / scale).tolist()))
    size = shapes[0][1] or (converter.image_size or [backbone.size])[0]
    return replace(backbone, scaling=scaling, size=size)


def _scaled(scaling: Scaling, pixels: Any) -> Any:
    scaled = keras.layers.Rescaling(
        [1 / spread for spread in scaling.spread],
        [-mean / spread for mean, spread in zip(scaling.mean, scaling.spread, strict=True)],
    )(pixels)
    return keras.ops.flip(scaled, axis=-1) if scaling.blue_first else scaled


def _pooled(output: Any) -> Any:
    if len(output.shape) == 4:
        return keras.layers.GlobalAveragePooling2D()(output)
    # A transformer's class token comes first.
    return output[:, 0] if len(output.shape) == 3 else output
