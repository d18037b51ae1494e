from dataclasses import replace

import keras
import keras_hub
import numpy as np
import openvino as ov
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepfoodie.encoders import library
from deepfoodie.encoders.backbones import BACKBONES, SENTENCE_ENCODERS, Route
from deepfoodie.encoders.conversion import export_graph
from deepfoodie.encoders.frozen import GRAPH, probe_photo
from deepfoodie.encoders.merging import merge_tokens
from deepfoodie.encoders.quantizing import measure_ranges, quantize, whole_numbers
from deepfoodie.photos.augmenting import augment

CHANCE = np.random.default_rng(0)
TOKENS = CHANCE.normal(size=(24, 1, 33, 32)).astype(np.float32)


@pytest.fixture(scope="module")
def transformer(tmp_path_factory):
    """Reads a fresh graph from tokens to the first one's last state."""
    keras.utils.set_random_seed(0)
    states = tokens = keras.Input((33, 32))
    for _ in range(3):
        gelu = lambda x: keras.ops.gelu(x, approximate=True)  # noqa: E731
        states = keras_hub.layers.TransformerEncoder(64, 2, 0, gelu, normalize_first=True)(states)
    file = tmp_path_factory.mktemp("transformer") / GRAPH
    export_graph(keras.Model(tokens, states[:, 0]), [TOKENS[0]], file)
    return lambda: ov.Core().read_model(file)


def answers(graph, inputs):
    run = ov.compile_model(graph, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    return np.array([run(one)[0].ravel() for one in inputs])


def kinds(graph):
    return [node.get_type_name() for node in graph.get_ops()]


def test_int8_answers_nearly_the_same_on_inputs_that_were_not_measured(transformer):
    graph = transformer()
    quantize(graph, measure_ranges(transformer(), TOKENS[:16]))
    exact, found = answers(transformer(), TOKENS[16:]), answers(graph, TOKENS[16:])
    assert kinds(graph).count("Convolution") == 18
    assert 0 < np.linalg.norm(found - exact) < 0.03 * np.linalg.norm(exact)


def test_a_layer_whose_weights_were_not_measured_stays_exact(transformer):
    graph = transformer()
    quantize(graph, {"another layer": np.ones((3, 32))})
    assert np.allclose(answers(graph, TOKENS[:2]), answers(transformer(), TOKENS[:2]), atol=1e-4)


def test_merging_equal_tokens_changes_nothing(transformer):
    twins = TOKENS[:3].copy()
    twins[:, :, 2::2] = twins[:, :, 1::2]
    twins[:, :, 1] = twins[:, :, 2] = twins[:, :, 0] + 0.01 * twins[:, :, 1]
    graph = transformer()
    merge_tokens(graph, [0, 16])
    widths = [
        n.output(0).shape[-1] for n in graph.get_ordered_ops() if n.get_type_name() == "Softmax"
    ]
    assert widths == [33, 33, 17]
    assert np.allclose(answers(graph, twins), answers(transformer(), twins), atol=1e-3)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 2**31), st.integers(2, 9), st.sampled_from([1, 3]))
def test_no_pair_of_weights_can_overflow_16_bits(seed, channels, side):
    kernel = np.random.default_rng(seed).standard_cauchy((4, channels, side, side))
    whole, scales = whole_numbers(kernel)
    pairs = whole[:, :-1:2].astype(int) + whole[:, 1::2]
    assert 255 * np.abs(pairs).max() < 2**15
    assert np.all(np.abs(kernel / scales[:, None, None, None] - whole) <= 0.5 + 1e-9)


def test_a_route_has_its_own_features_and_exact_leaves_it(monkeypatch, tmp_path):
    exact = library.load_encoder("small-cnn")
    photos = [exact.inputs(augment(probe_photo(), str(seed))) for seed in range(8)]
    ranges = measure_ranges(ov.Core().read_model(exact.folder / GRAPH), photos)
    np.savez(tmp_path / "ranges.npz", **ranges)
    monkeypatch.setattr(library, "ranges_file", lambda _: tmp_path / "ranges.npz")
    monkeypatch.setattr(library.platform, "machine", lambda: "x86_64")
    monkeypatch.setitem(BACKBONES, "small-cnn", replace(BACKBONES["small-cnn"], route=Route(0)))
    quick = library.load_encoder("small-cnn")
    assert "FakeQuantize" in kinds(ov.Core().read_model(quick.folder / GRAPH))
    assert quick.key != exact.key == library.load_encoder("small-cnn", exact=True).key
    expected = exact.encode_one(probe_photo())
    assert np.linalg.norm(quick.encode_one(probe_photo()) - expected) < 0.05 * np.linalg.norm(
        expected
    )


def test_every_route_has_its_ranges_and_has_qualified():
    routes = {name: row.route for name, row in (BACKBONES | SENTENCE_ENCODERS).items() if row.route}
    assert {file.stem for file in library.ranges_file("").parent.iterdir()} == set(routes)
    assert max(route.cost for route in routes.values()) < 0.01
