"""The pretrained encoders as Keras models."""

from typing import Any

import keras

from deepfoodie.encoders.backbones import Backbone, SentenceEncoder
from deepfoodie.encoders.weights import hub_folder, unavailable
from deepfoodie.errors import UserError


def build_network(backbone: Backbone, pretrained: bool = True) -> keras.Model:
    """Pixels from 0 to 255 to a vector. Scaling is inside, so training and serving share it."""
    shape = (backbone.size, backbone.size, 3)
    pixels = keras.Input(shape, name="pixels")
    body = _body(backbone, shape, pretrained)
    scaled = _scaled(backbone, pixels)
    named = isinstance(body.input, dict)
    output = body({next(iter(body.input)): scaled} if named else scaled)
    return keras.Model(pixels, _pooled(output), name="backbone")


def build_sentence_network(encoder: SentenceEncoder) -> keras.Model:
    """One text's tokens, unpadded unless the row says otherwise, to a vector."""
    import keras_hub

    from deepfoodie.encoders.siglip import text_tower

    folder = hub_folder(encoder.source)
    if encoder.loader == "siglip":
        return text_tower(folder, encoder.max_tokens)
    tokens = keras.Input((None,), dtype="int32")
    states = keras_hub.models.BertBackbone.from_preset(str(folder))(
        {"token_ids": tokens, "segment_ids": tokens * 0, "padding_mask": tokens * 0 + 1}
    )
    return keras.Model(tokens, keras.ops.mean(states["sequence_output"], axis=1))


def _body(backbone: Backbone, shape: tuple[int, ...], pretrained: bool) -> keras.Model:
    match backbone.loader:
        case "siglip":
            from deepfoodie.encoders.siglip import vision_tower

            return vision_tower(hub_folder(backbone.source) if pretrained else None)
        case "keras-hub":
            return _from_keras_hub(backbone, shape, pretrained)
        case "applications":
            return _from_applications(backbone, shape, pretrained)
        case "scratch":
            return _small_cnn(shape)
    raise UserError(f"{backbone.name} can only be used frozen. Set training.depth=head.")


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


def _scaled(backbone: Backbone, pixels: Any) -> Any:
    scaling = backbone.scaling
    if scaling is None:
        import keras_hub

        size = (backbone.size, backbone.size)
        return keras_hub.layers.ImageConverter.from_preset(backbone.source, image_size=size)(pixels)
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
