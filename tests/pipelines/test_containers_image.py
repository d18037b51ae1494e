"""What can be checked of the image without an engine to build it."""

import json
import re
from importlib import metadata
from pathlib import Path

import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "infra" / "Dockerfile").read_text()


def test_the_workers_have_the_launchers_beam_and_python():
    assert f"FROM apache/beam_python3.11_sdk:{metadata.version('apache-beam')} " in DOCKERFILE
    assert "FROM python:3.11." in DOCKERFILE


def test_every_copied_file_exists_and_reaches_the_build():
    lines = re.findall(r"^COPY (?!--from|\. )(.+) \S+$", DOCKERFILE, re.MULTILINE)
    packages = [file.parent.name for file in ROOT.glob("*/__init__.py")]
    for name in [*" ".join(lines).split(), *packages, "pyproject.toml", "README.md"]:
        assert (ROOT / name).exists()
        for ignore in (".dockerignore", ".gcloudignore"):
            let_in = re.findall(r"^!/?(.+?)/?$", (ROOT / ignore).read_text(), re.MULTILINE)
            assert {name, name.partition("/")[0]} & set(let_in)


def test_the_gpu_lock_is_what_tensorflow_asks_for():
    locked = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "infra/gpu.lock").read_text(), re.MULTILINE))
    needed = [Requirement(line) for line in metadata.requires("tensorflow") if "and-cuda" in line]
    assert needed and all(locked[own.name] in own.specifier for own in needed)


def test_the_build_parses_into_googles_proto_and_names_real_targets():
    from google.cloud.devtools.cloudbuild_v1 import Build

    text = (ROOT / "infra" / "cloudbuild.yaml").read_text()
    build = Build.from_json(json.dumps(yaml.safe_load(text)))
    assert list(build.images) == ["${_IMAGE}", "${_IMAGE}-gpu", "${_IMAGE}-tpu"]
    targets = re.findall(r"--target=(\w+)", text)
    assert len(targets) == 3 and all(f" AS {target}\n" in DOCKERFILE for target in targets)
