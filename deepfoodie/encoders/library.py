"""Encoders by name, converted on first use and kept in the cache."""

import gc
import json
import platform
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov

from deepfoodie import progress, storage
from deepfoodie.cache import building, cache_folder
from deepfoodie.digests import digest
from deepfoodie.encoders.backbones import (
    SENTENCE_ENCODERS,
    Backbone,
    SentenceEncoder,
    find_backbone,
)
from deepfoodie.encoders.frozen import DESCRIPTION, GRAPH, WEIGHTS, FrozenEncoder, probe_photo
from deepfoodie.encoders.merging import merge_tokens
from deepfoodie.encoders.quantizing import quantize
from deepfoodie.encoders.weights import hub_folder, users_files_digest
from deepfoodie.errors import UserError
from deepfoodie.manifests import is_whole, write_manifest
from deepfoodie.photos.resizing import pixels

_CONVERTING = ("conversion.py", "library.py", "networks.py", "sift.py", "siglip.py")
_REWRITING = ("merging.py", "quantizing.py")


def load_encoder(name: str, exact: bool = False) -> FrozenEncoder:
    """By its row's quicker route if it has one, unless `exact`."""
    row = SENTENCE_ENCODERS.get(name) or find_backbone(name)
    key = digest(repr(replace(row, route=None)), users_files_digest(name), _digest(_CONVERTING))
    # On other processors OpenVINO has no such int8 kernels.
    if exact or not row.route or platform.machine().lower() not in ("x86_64", "amd64"):
        return _kept(name, key, lambda folder: _convert(row, folder))
    merged = row.route.merged
    key = digest(key, repr(merged), _digest([*_REWRITING, ranges_file(name)]))
    return _kept(name, key, lambda folder: _rewrite(load_encoder(name, True), merged, folder))


def ranges_file(name: str) -> Path:
    return Path(__file__).with_name("data") / f"{name}.npz"


def file_name(name: str) -> str:
    """A user's backbone is named by a path or an address."""
    safe = re.sub(r"[^\w.+-]", "_", name)[-60:]
    return safe if safe == name else f"{safe}-{digest(name)[:8]}"


def save_photo_encoder(network: Any, backbone: Backbone, name: str, folder: Path) -> None:
    """Writes a Keras backbone, pretrained or fine-tuned, as a FrozenEncoder's folder."""
    from deepfoodie.encoders.conversion import export_graph

    size = network.input.shape[1]
    export_graph(network, [pixels(probe_photo(), size)], folder / GRAPH)
    _describe(folder, name=name, kind="photo", size=size, crops=backbone.crops)


def _digest(files: Iterable[str | Path]) -> str:
    return digest(*((Path(__file__).parent / file).read_bytes() for file in files))


def _kept(name: str, key: str, build: Callable[[Path], None]) -> FrozenEncoder:
    folder = cache_folder("converted", f"{file_name(name)}-{key}")
    if folder.exists() and not is_whole(str(folder), check_content=True):
        shutil.rmtree(folder)
    if not folder.exists():
        progress.begin(f"Preparing {name}, once")
        with building(folder) as scratch:
            scratch.mkdir()
            build(scratch)
            write_manifest(str(scratch), with_content=True)
        gc.collect()
    return FrozenEncoder(folder)


def _rewrite(exact: FrozenEncoder, merged: Sequence[int], folder: Path) -> None:
    storage.link_folder(str(exact.folder), str(folder))
    for name in (GRAPH, WEIGHTS, DESCRIPTION):
        (folder / name).unlink()
    graph = ov.Core().read_model(exact.folder / GRAPH)
    if merged:
        merge_tokens(graph, merged)
    quantize(graph, dict(np.load(ranges_file(exact.name))))
    ov.save_model(graph, folder / GRAPH, compress_to_fp16=False)
    _describe(folder, **exact.description, int8=True, merged=merged)


def _convert(row: Backbone | SentenceEncoder, folder: Path) -> None:
    if isinstance(row, SentenceEncoder):
        _convert_sentence_encoder(row, folder)
    elif row.loader == "sift":
        _describe(
            folder, name=row.name, kind="sift", size=row.size, crops=1, dense=row.source == "grid"
        )
    elif row.loader == "onnx":
        _convert_onnx(row, folder)
    else:
        from deepfoodie.encoders.networks import build_network

        save_photo_encoder(build_network(row), row, row.name, folder)


def _convert_sentence_encoder(row: SentenceEncoder, folder: Path) -> None:
    from deepfoodie.encoders.conversion import export_graph
    from deepfoodie.encoders.networks import build_sentence_network
    from deepfoodie.encoders.siglip import token_table

    source = hub_folder(row.source, "tokenizer.json")
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    if row.loader == "siglip":
        np.save(folder / "tokens.npy", token_table(source))
    _describe(folder, name=row.name, kind="text", max_tokens=row.max_tokens, padding=row.padding)
    probe = FrozenEncoder(folder).inputs("2 eggs")
    export_graph(build_sentence_network(row), [probe], folder / GRAPH)
    _describe(folder, name=row.name, kind="text", max_tokens=row.max_tokens, padding=row.padding)


def _convert_onnx(row: Backbone, folder: Path) -> None:
    """The file takes one RGB image, scaled as torchvision does; its first output is the vector."""
    try:
        with storage.local_copy(row.source) as file:
            graph = ov.Core().read_model(file)
    except RuntimeError as error:
        raise UserError(f"{row.source} is not an ONNX model that OpenVINO can read.") from error
    shapes = [given.partial_shape for given in graph.inputs]
    sides = [side.get_length() if side.is_static else None for shape in shapes for side in shape][
        1:
    ]
    is_square = sides[1:2] in (sides[:1], sides[2:])
    if len(shapes) != 1 or len(sides) != 3 or 3 not in (sides[0], sides[2]) or not is_square:
        takes = ", ".join(map(str, shapes))
        raise UserError(f"{row.source} must take one batch of square RGB images, not {takes}.")
    size, channels_first = sides[1] or row.size, sides[0] == 3
    graph = ov.Model(graph.get_results()[:1], graph.get_parameters())
    graph.reshape([1, 3, size, size] if channels_first else [1, size, size, 3])
    steps = ov.preprocess.PrePostProcessor(graph)
    steps.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    steps.input().model().set_layout(ov.Layout("NCHW" if channels_first else "NHWC"))
    assert row.scaling
    scaling = steps.input().preprocess().convert_element_type(ov.Type.f32)
    scaling.mean(list(row.scaling.mean)).scale(list(row.scaling.spread))
    ov.save_model(steps.build(), folder / GRAPH)
    _describe(folder, name=row.name, kind="photo", size=size, crops=1)


def _describe(folder: Path, **description: Any) -> None:
    # The graph's own file is left out: its layers' names vary from one conversion to the next.
    weights = folder / WEIGHTS
    content = storage.digest(str(weights)) if weights.exists() else ""
    description["digest"] = digest(content, json.dumps(description))
    (folder / DESCRIPTION).write_text(json.dumps(description), encoding="utf-8")
