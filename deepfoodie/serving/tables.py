"""Predictions and embeddings as files."""

from collections.abc import Iterable, Sequence

import numpy as np

from deepfoodie import storage
from deepfoodie.datasets.yelp import ATTRIBUTES
from deepfoodie.errors import UserError
from deepfoodie.preparation.targets import Target
from deepfoodie.serving.predictor import Embeddings, Prediction
from deepfoodie.spreadsheet import write_csv


def check_output(address: str, inputs: Sequence[str]) -> None:
    if storage.absolute(address) in map(storage.absolute, inputs) or storage.is_folder(address):
        raise UserError(f"{address} is an input or a folder. Give -o the name of another file.")


def write_predictions(address: str, predictions: Iterable[Prediction], target: Target) -> None:
    if target.grouped and target.name == "attributes":
        _write_for_kaggle(address, predictions)
        return
    header = ["id", "labels", "probabilities", "cluster", "cluster_name", "problems"]
    rows = (
        [
            one.id,
            "; ".join(one.labels),
            "; ".join(f"{one.scores[label]:.3f}" for label in one.labels),
            one.cluster,
            one.cluster_name,
            "; ".join(one.problems),
        ]
        for one in predictions
    )
    write_csv(address, header, rows)


def _write_for_kaggle(address: str, predictions: Iterable[Prediction]) -> None:
    def numbers(labels: list[str]) -> str:
        return " ".join(sorted(str(ATTRIBUTES.index(x)) if x in ATTRIBUTES else x for x in labels))

    write_csv(
        address, ["business_id", "labels"], ([one.id, numbers(one.labels)] for one in predictions)
    )


def write_embeddings(address: str, embeddings: Embeddings) -> None:
    with storage.writing(address) as file:
        np.savez(
            file,
            ids=np.array(embeddings.ids),
            vectors=embeddings.vectors,
            model_id=embeddings.model_id,
        )
