"""`--push-to`: a new model takes the place of the one in use only if it has earned it.

The destination holds `model/`, the one in use, and a folder in `versions/` for each that ever was.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from deepfoodie import archive, storage
from deepfoodie.datasets.dish import Dish
from deepfoodie.errors import UserError
from deepfoodie.evaluation.metrics import measure
from deepfoodie.examples import Example
from deepfoodie.ingredients.lexicon import built_in_lexicon
from deepfoodie.manifests import is_whole, write_manifest
from deepfoodie.preparation.targets import INGREDIENTS
from deepfoodie.serving.bundle import DESCRIPTION, Bundle, read_bundle
from deepfoodie.serving.predictor import Predictor
from deepfoodie.training.data import TrainingData, load_data
from deepfoodie.training.outcome import read_models

FEWEST_TO_COMPARE = 20
UNREFITTED, SEEN = "before-refit", "seen.json"


@dataclass(frozen=True)
class Verdict:
    pushed: bool
    reason: str


def promote(run: str, trained: str, records: str, destination: str) -> Verdict:
    """`run` is laid out as a run's folder; the next two are FineTune's and Augment's artifacts."""
    data, destination = load_data(records), storage.absolute(destination)
    incumbent = find_incumbent(destination)
    verdict = _judge(run, trained, data, incumbent)
    if not verdict.pushed:
        return verdict
    current = storage.join(destination, "model")
    if incumbent == destination:
        # Someone put this one here by hand, so no version holds it yet.
        write_manifest(_new_version(current, destination))
    version = _new_version(storage.join(run, "model"), destination)
    for name in ("metrics.json", "report.html"):
        storage.copy_file(storage.join(run, name), storage.join(version, name))
    with tempfile.TemporaryDirectory() as scratch:
        archive.save(read_models(trained), Path(scratch, "models"))
        storage.copy_folder(scratch, storage.join(version, UNREFITTED))
    seen = {key for row in data.split.development for key in _keys(data.examples[row])}
    storage.write_json(storage.join(version, SEEN), sorted(seen))
    write_manifest(version)
    storage.replace_folder(storage.join(version, "model"), current, last=DESCRIPTION)
    return verdict


def _judge(run: str, trained: str, data: TrainingData, incumbent: str | None) -> Verdict:
    metrics = storage.read_json(storage.join(run, "metrics.json"))
    name = metrics["measure"]
    gain = next(m for m in metrics["methods"] if m["id"] == metrics["winner"])["versus_baseline"]
    gained = f"{name} {gain['value']:+.3f}, 95% interval {gain['low']:+.3f} to {gain['high']:+.3f}"
    if gain["low"] <= 0:
        return Verdict(False, f"It does not clearly beat label frequencies ({gained}).")
    if incumbent is None:
        return Verdict(True, f"It beats label frequencies ({gained}), and no model was there.")

    # A refitted model has learned its test dishes, so both are scored as they were before that.
    new, old = replace(read_bundle(run), models=read_models(trained)), read_bundle(incumbent)
    seen = set()
    if storage.is_file(storage.join(incumbent, SEEN)):
        old = replace(old, models=read_models(storage.join(incumbent, UNREFITTED)))
        seen = set(storage.read_json(storage.join(incumbent, SEEN)))
    if (old.target.name, old.target.grouped) != (new.target.name, new.target.grouped):
        return Verdict(
            False, f"The model there has another target ({old.target.name}). Push elsewhere."
        )
    tested = [data.examples[row] for row in data.split.test]
    fair = [example for example in tested if seen.isdisjoint(_keys(example))]
    if len(fair) < min(len(tested), FEWEST_TO_COMPARE):
        return Verdict(
            False,
            f"The model there was trained on {len(tested) - len(fair)} of the {len(tested)} test "
            "dishes, which leaves too few to compare. Keep its seed and splits, or push elsewhere.",
        )
    ours, theirs = _rescore([new, old], fair, data, name)
    scores = f"{name} {ours:.4f} against {theirs:.4f}, on the same {len(fair)} test dishes"
    if ours < theirs:
        return Verdict(False, f"It is worse than the model there ({scores}).")
    return Verdict(True, f"It is no worse than the model there ({scores}).")


def _rescore(
    bundles: Sequence[Bundle], examples: Sequence[Example], data: TrainingData, name: str
) -> list[float]:
    """Through `predict`, and over the labels of both, so a smaller vocabulary gains nothing."""
    from deepfoodie.preparation import tfrecords

    files = tfrecords.record_files(data.records, ["test"])
    photos = dict(tfrecords.read_photos(files, (key for e in examples for key in e.photos)))
    dishes = [Dish(e.id, e.title, e.lines, e.text, e.photos) for e in examples]
    # The first column stands for no answer, and is never true.
    labels = ["", *sorted({label for bundle in bundles for label in bundle.target.labels})]

    def table(rows: Sequence[Sequence[str]]) -> np.ndarray:
        if data.target.name == INGREDIENTS:  # `predict` leaves out the families that it implies
            rows = [[*row, *built_in_lexicon().families(row)] for row in rows]
        return np.array([[label in row for label in labels] for row in map(set, rows)])

    truth, scores = table([example.labels or () for example in examples]), []
    threshold = None if data.target.kind == "single" else 0.5
    for bundle in bundles:
        answers = Predictor(bundle).predict(dishes, read=photos.__getitem__)
        said = table([answer.labels for answer in answers]).astype(np.float32)
        scores.append(float(measure(said, truth, threshold, np.ones((1, len(truth))))[name][0]))
    return scores


def _keys(example: Example) -> list[str]:
    return [example.id, *example.photos]


def find_incumbent(destination: str) -> str | None:
    """The version in use; after a push that broke off, the newest; else the destination itself."""
    folder = storage.join(destination, "versions")
    names = sorted({file.partition("/")[0] for file in storage.list_files(folder)}, reverse=True)
    versions = filter(is_whole, (storage.join(folder, name) for name in names))
    current = storage.join(destination, "model")
    if not storage.is_file(storage.join(current, DESCRIPTION)):
        if (newest := next(versions, None)) or not storage.exists(current):
            return newest
        raise UserError(f"{current} holds files that are not a model of ours. Push elsewhere.")
    ending = f"-{_model_id(current)}"
    return next((version for version in versions if version.endswith(ending)), destination)


def _new_version(bundle: str, destination: str) -> str:
    name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{_model_id(bundle)}"
    version = storage.join(destination, "versions", name)
    storage.copy_folder(bundle, storage.join(version, "model"), last=DESCRIPTION)
    return version


def _model_id(bundle: str) -> str:
    return storage.read_json(storage.join(bundle, DESCRIPTION))["model_id"]
