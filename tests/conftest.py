"""Tests reach no network: their backbone has seeded random weights, and their plates are drawn."""

import os
import subprocess
import sys

import pytest

# Google's clients would otherwise probe the cloud metadata address.
os.environ |= {
    "NO_GCE_CHECK": "true",
    "GCE_METADATA_HOST": "127.0.0.1:9",
    "GCE_METADATA_IP": "127.0.0.1:9",
    "HF_HUB_OFFLINE": "1",
}

TINY_SETTINGS = [
    "selection.candidates=small-cnn",
    "methods.sentences=null",
    "ingest.photo_size=64",
    "training.epochs=6",
    "clustering.epochs=6",
]


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEEPFOODIE_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def tiny_settings():
    return list(TINY_SETTINGS)


@pytest.fixture(scope="session")
def sample_data(tmp_path_factory):
    from deepfoodie.datasets.sample import write_sample

    return write_sample(tmp_path_factory.mktemp("sample"), count=160)


@pytest.fixture(scope="session")
def trained_run(tmp_path_factory, sample_data, cache):
    """The folder of one whole run on the sample. Tests that change it work on a copy."""
    from deepfoodie.config import load_config
    from pipelines.local import run

    out = tmp_path_factory.mktemp("runs") / "run"
    run(sample_data, out, load_config(settings=TINY_SETTINGS))
    return out


@pytest.fixture(scope="session")
def deepfoodie_command():
    """Runs the command in its own process, as a user does."""

    def call(*arguments, **options):
        command = [sys.executable, "-m", "deepfoodie_cli", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, **options)

    return call
