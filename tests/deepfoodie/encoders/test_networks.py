import keras
import numpy as np
import pytest
from keras.src.utils import file_utils

from deepfoodie.encoders import networks
from deepfoodie.encoders.backbones import BACKBONES, find_backbone
from deepfoodie.encoders.frozen import FrozenEncoder, probe_photo
from deepfoodie.encoders.library import save_photo_encoder
from deepfoodie.encoders.networks import build_network
from deepfoodie.errors import UserError

APPLICATIONS = {
    **{f"efficientnet-b{number}": "efficientnet" for number in range(1, 8)},
    "inception-v3": "inception_v3",
    "inception-resnet-v2": "inception_resnet_v2",
    "xception": "xception",
    "vgg19": "vgg19",
    "resnet101": "resnet",
}
WIDTHS = (1280, 1408, 1536, 1792, 2048, 2304, 2560, 2048, 1536, 2048, 512, 2048)


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    def refuse(*_, **__):
        raise Exception("URL fetch failure\nand more")

    monkeypatch.setattr(file_utils, "get_file", refuse)


def test_every_row_from_keras_applications_is_listed_here():
    assert set(APPLICATIONS) == {n for n, row in BACKBONES.items() if row.loader == "applications"}


@pytest.mark.parametrize(("name", "module"), APPLICATIONS.items())
def test_a_row_has_the_size_and_scaling_that_keras_gives_it(name, module, monkeypatch):
    row, module = BACKBONES[name], getattr(keras.applications, module)
    photo = np.random.default_rng(0).uniform(0, 255, (1, 4, 4, 3)).astype(np.float32)
    expected = module.preprocess_input(photo.copy())
    np.testing.assert_allclose(networks._scaled(row.scaling, photo), expected, atol=1e-4)

    def stop(_, default_size, **__):
        raise LookupError(default_size)

    monkeypatch.setattr("keras.src.applications.imagenet_utils.obtain_input_shape", stop)
    with pytest.raises(LookupError, match=f"^{row.size}$"):
        getattr(module, row.source)(weights=None)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "width"), list(zip(APPLICATIONS, WIDTHS, strict=True)))
def test_a_row_builds_with_random_weights(name, width):
    network = build_network(BACKBONES[name], pretrained=False)
    assert network.output.shape == (None, width)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["efficientnet-b1", "xception"])
def test_a_row_converts_with_random_weights(name, tmp_path):
    row = BACKBONES[name]
    save_photo_encoder(build_network(row, pretrained=False), row, name, tmp_path)
    vector = FrozenEncoder(tmp_path).encode_one(probe_photo())
    assert vector.shape == (dict(zip(APPLICATIONS, WIDTHS, strict=True))[name],)


def test_weights_that_cannot_be_had_are_an_error():
    with pytest.raises(UserError, match=r"weights of vgg19 could not be had \(URL fetch failure\)"):
        build_network(BACKBONES["vgg19"])
    with pytest.raises(UserError, match=r"weights of timm/resnet18\.a1_in1k could not be had"):
        build_network(BACKBONES["resnet18"])


def test_an_onnx_file_cannot_be_trained():
    with pytest.raises(UserError, match="only be used frozen"):
        build_network(find_backbone("mine.onnx"))
