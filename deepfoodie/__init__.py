"""Ingredients, labels, similar dishes and clusters from food photos and recipes."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deepfoodie.serving.predictor import Predictor

# OpenVINO, NNCF and the hub client report usage unless these are set before they load.
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
os.environ["NNCF_CI"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def load(run: str | os.PathLike[str]) -> "Predictor":
    """The model of a run's folder, local or on GCS."""
    from deepfoodie.serving.bundle import read_bundle
    from deepfoodie.serving.predictor import Predictor

    return Predictor(read_bundle(os.fspath(run)))
