import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import load_file, save

from deepfoodie.encoders.weights import hub_folder
from deepfoodie.errors import UserError

FILES = {"config.json": b"{}", "model.safetensors": save({"kernel": np.ones(100)})}


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """Stands in for the hub, and lists what is fetched."""
    fetched = []

    def cached(_, name, **__):
        return str(tmp_path / name) if (tmp_path / name).exists() else None

    def download(repository, name, **_):
        if repository == "gone":
            raise ConnectionError("connection reset")
        fetched.append(name)
        (tmp_path / name).write_bytes(FILES[name])
        return str(tmp_path / name)

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", cached)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    return fetched


def test_a_warm_cache_makes_no_request_and_a_cut_file_is_fetched_again(downloads):
    weights = hub_folder("some/model") / "model.safetensors"
    hub_folder("some/model")
    assert downloads == list(FILES)
    weights.write_bytes(FILES["model.safetensors"][:-8])
    hub_folder("some/model")
    assert downloads[2:] == ["model.safetensors"] and load_file(weights)["kernel"].sum() == 100


def test_a_broken_download_names_its_cause(downloads):
    with pytest.raises(UserError, match=r"weights of gone .*connection reset"):
        hub_folder("gone")
