import shutil
from pathlib import Path

import numpy as np
import pytest

from deepfoodie.encoders.frozen import FrozenEncoder, probe_photo
from deepfoodie.encoders.library import load_encoder
from deepfoodie.encoders.store import FeatureStore
from deepfoodie.encoders.text import TermCounts
from deepfoodie.examples import Batch, Example


def test_a_damaged_file_is_dropped_and_the_others_stay(tmp_path):
    store = FeatureStore("key", str(tmp_path))
    store.add({"a": np.ones(3)})
    (first,) = Path(store.folder).iterdir()
    store.add({"b": np.zeros(3)})
    first.write_bytes(first.read_bytes().replace(np.ones(3).tobytes(), np.full(3, 2.0).tobytes()))
    assert list(store.find(["a", "b", "c"])) == ["b"]
    assert not first.exists()


def test_an_interrupted_encode_keeps_what_it_had_done(tmp_path):
    def photos():
        yield from ((str(number), probe_photo()) for number in range(300))
        raise KeyboardInterrupt

    store = FeatureStore("key", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        store.encode(load_encoder("small-cnn"), photos())
    assert len(store.find(map(str, range(300)))) > 30


def test_a_damaged_converted_model_is_converted_again():
    encoder = load_encoder("small-cnn")
    expected, weights = encoder.encode_one(probe_photo()), encoder.folder / "graph.bin"
    size = weights.stat().st_size
    weights.unlink()  # runs hold links to it
    weights.write_bytes(bytes(size))
    assert np.allclose(load_encoder("small-cnn").encode_one(probe_photo()), expected)


def test_the_key_follows_the_preprocessing_and_the_precision(tmp_path):
    shutil.copytree(load_encoder("small-cnn").folder, tmp_path / "copy")
    same, cropped, coarse = (FrozenEncoder(tmp_path / "copy") for _ in range(3))
    cropped.description["crops"], coarse.precision = 7, "f16"
    assert same.key == load_encoder("small-cnn").key
    assert len({same.key, cropped.key, coarse.key}) == 3


@pytest.mark.parametrize("name", ["sift", "sift-dense"])
def test_sift_gives_whole_descriptors(name, sample_data):
    photo = (sample_data / "photos/plate-0000.jpg").read_bytes()
    found = load_encoder(name).encode_one(photo).reshape(-1, 128)
    assert found.any(1).sum() >= 5


def test_a_text_encoder_knows_only_what_it_was_fitted_on():
    encoder = TermCounts.fit(
        [Example("a", "Leek soup"), Example("b", "麻婆豆腐")], "title", ["words"], True
    )
    found = encoder.read(
        Batch([Example("c", "LEEK pie"), Example("d", "pie"), Example("e", "豆腐")], {})
    )
    assert found.getnnz(axis=1).tolist() == [1, 0, 2]
