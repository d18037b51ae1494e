"""SigLIP's Hugging Face weights in keras-hub's layers, for which keras-hub has no converter."""

from pathlib import Path
from typing import Any

import keras
import keras_hub
import numpy as np
from safetensors import safe_open

from deepfoodie.encoders.weights import hub_folder

SIZES = {
    "base": {"hidden_dim": 768, "num_layers": 12, "num_heads": 12, "intermediate_dim": 3072},
    "large": {"hidden_dim": 1024, "num_layers": 24, "num_heads": 16, "intermediate_dim": 4096},
}
"""By the word in a repository's name, as in google/siglip2-base-patch16-224."""


class _Checkpoint:
    def __init__(self, folder: Path, prefix: str) -> None:
        self.file = safe_open(folder / "model.safetensors", "numpy")
        self.prefix = prefix

    def __getitem__(self, name: str) -> np.ndarray:
        return self.file.get_tensor(f"{self.prefix}.{name}")

    def dense(self, layer: Any, name: str) -> None:
        _set_dense(layer, self[f"{name}.weight"], self[f"{name}.bias"])

    def norm(self, layer: Any, name: str) -> None:
        layer.set_weights([self[f"{name}.weight"], self[f"{name}.bias"]])

    def mlp(self, layer: Any, name: str) -> None:
        self.dense(layer.fc1, f"{name}.fc1")
        self.dense(layer.fc2, f"{name}.fc2")

    def blocks(self, layers: list[Any]) -> None:
        for number, block in enumerate(layers):
            name = f"encoder.layers.{number}"
            for layer, part in zip(
                _projections(block.self_attn), ("q", "k", "v", "out"), strict=True
            ):
                self.dense(layer, f"{name}.self_attn.{part}_proj")
            self.norm(block.layer_norm1, f"{name}.layer_norm1")
            self.norm(block.layer_norm2, f"{name}.layer_norm2")
            self.mlp(block.mlp, f"{name}.mlp")


def _set_dense(layer: Any, weight: np.ndarray, bias: np.ndarray) -> None:
    layer.set_weights([weight.T.reshape(layer.kernel.shape), bias.reshape(layer.bias.shape)])


def _projections(attention: Any) -> list[Any]:
    return [
        attention.query_dense,
        attention.key_dense,
        attention.value_dense,
        attention.output_dense,
    ]


def _size(source: str) -> dict[str, int]:
    return SIZES[source.split("-")[1]]


def vision_tower(source: str, shape: tuple[int, ...], pretrained: bool) -> Any:
    tower = keras_hub.models.SigLIPVisionEncoder(16, image_shape=shape, **_size(source))
    if not pretrained:
        return tower
    saved = _Checkpoint(hub_folder(source), "vision_model")
    patches = saved["embeddings.patch_embedding.weight"].transpose(2, 3, 1, 0)
    tower.embedding.patch_embedding.set_weights([patches, saved["embeddings.patch_embedding.bias"]])
    tower.embedding.position_embedding.set_weights([saved["embeddings.position_embedding.weight"]])
    saved.blocks(tower.encoder_layers)
    saved.norm(tower.post_layer_norm, "post_layernorm")
    *inner, outer = _projections(tower.head.attention)
    packed = (np.split(saved[f"head.attention.in_proj_{part}"], 3) for part in ("weight", "bias"))
    for layer, weight, bias in zip(inner, *packed, strict=True):
        _set_dense(layer, weight, bias)
    saved.dense(outer, "head.attention.out_proj")
    saved.norm(tower.head.layer_norm, "head.layernorm")
    saved.mlp(tower.head.mlp, "head.mlp")
    tower.head.probe.assign(saved["head.probe"])
    return tower


def text_tower(source: str, length: int) -> keras.Model:
    """From token vectors to a text's vector. The token table is too large to go in the graph."""
    width = _size(source)["hidden_dim"]
    tower = keras_hub.models.SigLIPTextEncoder(1, width, **_size(source))
    saved = _Checkpoint(hub_folder(source), "text_model")
    saved.blocks(tower.encoder_layers)
    saved.norm(tower.post_layer_norm, "final_layer_norm")
    saved.dense(tower.head, "head")
    tokens = keras.Input((length, width))
    states = tokens + saved["embeddings.position_embedding.weight"][None, :length]
    for block in tower.encoder_layers:
        states = block(states)
    return keras.Model(tokens, tower.head(tower.post_layer_norm(states)[:, -1]))


def token_table(folder: Path) -> np.ndarray:
    table = _Checkpoint(folder, "text_model")["embeddings.token_embedding.weight"]
    return table.astype(np.float16)
