import numpy as np
import pytest

from deepfoodie.encoders.backbones import IMAGENET
from deepfoodie.encoders.frozen import probe_photo
from deepfoodie.encoders.library import load_encoder
from deepfoodie.errors import UserError
from deepfoodie.photos.resizing import pixels


def write_onnx(file, shape, seed=0, external=False):
    """Each channel's mean through a matrix, which it returns."""
    onnx = pytest.importorskip("onnx")
    make, real = onnx.helper, onnx.TensorProto.FLOAT
    matrix = np.random.default_rng(seed).normal(size=(3, 100)).astype(np.float32)
    axes = [2, 3] if shape[1] == 3 else [1, 2]
    graph = make.make_graph(
        [
            make.make_node("ReduceMean", ["photo"], ["means"], axes=axes, keepdims=0),
            make.make_node("MatMul", ["means", "matrix"], ["vector"]),
        ],
        "tiny",
        [make.make_tensor_value_info("photo", real, shape)],
        [make.make_tensor_value_info(name, real, None) for name in ("vector", "means")],
        [onnx.numpy_helper.from_array(matrix, "matrix")],
    )
    model = make.make_model(graph, opset_imports=[make.make_opsetid("", 13)])
    file.with_suffix(".onnx.data").unlink(missing_ok=True)
    onnx.save(model, file, save_as_external_data=external, location=f"{file.name}.data")
    return matrix


def assert_alike(found, expected):
    """Loosely enough for a processor that runs it in bfloat16."""
    assert np.linalg.norm(found - expected) < 0.03 * np.linalg.norm(expected)


@pytest.mark.parametrize(
    ("shape", "size"), [([1, 3, 48, 48], 48), (["n", 40, 40, 3], 40), (["n", 3, "h", "w"], 224)]
)
def test_an_onnx_file_gets_pixels_at_its_size_and_in_its_layout(tmp_path, shape, size):
    matrix = write_onnx(tmp_path / "mine.onnx", shape)
    encoder = load_encoder(str(tmp_path / "mine.onnx"))
    scaled = (pixels(probe_photo(), size) - IMAGENET.mean) / IMAGENET.spread
    assert encoder.description["size"] == size
    assert_alike(encoder.encode_one(probe_photo()), scaled.mean((0, 1, 2)) @ matrix)


@pytest.mark.parametrize("external", [False, True])
def test_new_weights_under_the_same_name_get_new_features(tmp_path, external):
    keys = set()
    for seed in (0, 1, 1):
        write_onnx(tmp_path / "mine.onnx", [1, 3, 8, 8], seed, external)
        keys.add(load_encoder(str(tmp_path / "mine.onnx")).key)
    assert len(keys) == 2


def test_an_onnx_file_that_cannot_be_used_says_why(tmp_path):
    file = tmp_path / "mine.onnx"
    with pytest.raises(UserError, match="There is no ONNX file"):
        load_encoder(str(file))
    file.write_text("<html>Not found</html>")
    with pytest.raises(UserError, match="not an ONNX model"):
        load_encoder(str(file))
    write_onnx(file, [1, 3, 8, 16])
    with pytest.raises(UserError, match="square RGB images"):
        load_encoder(str(file))


def test_a_damaged_conversion_is_made_again(tmp_path):
    write_onnx(tmp_path / "mine.onnx", [1, 3, 8, 8])
    weights = load_encoder(str(tmp_path / "mine.onnx")).folder / "graph.bin"
    whole = weights.read_bytes()
    weights.write_bytes(bytes(len(whole)))
    load_encoder(str(tmp_path / "mine.onnx"))
    assert weights.read_bytes() == whole


def test_a_preset_folder_brings_its_own_size_and_scaling(tmp_path):
    import keras_hub

    body = keras_hub.models.VGGBackbone([1], [8], image_shape=(None, None, 3))
    body.save_to_preset(tmp_path)
    with pytest.raises(UserError, match="no image converter"):
        load_encoder(f"keras-hub:{tmp_path}")

    scale, offset = [0.01, 0.02, 0.03], [-1, 0, 1]
    converter = keras_hub.layers.VGGImageConverter((40, 40), scale, offset)
    converter.save_to_preset(tmp_path)
    expected = np.mean(body(converter(pixels(probe_photo(), 40).astype(np.float32))), (0, 1, 2))
    assert_alike(load_encoder(f"keras-hub:{tmp_path}").encode_one(probe_photo()), expected)
