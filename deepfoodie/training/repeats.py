"""More splits for a small set, whose one test split says little. They decide nothing."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from deepfoodie import storage
from deepfoodie.digests import fraction
from deepfoodie.errors import UserError
from deepfoodie.evaluation.options import EvaluationOptions
from deepfoodie.training.data import Split, TrainingData

TEST_SHARE, VALIDATION_SHARE = 0.2, 0.125


def repeated_splits(data: TrainingData, options: EvaluationOptions, seed: int) -> Iterator[Split]:
    labelled = np.sort(np.concatenate([data.split.development, data.split.test]))
    tests = {
        f"fold {number}": stratified(data, labelled, TEST_SHARE, f"{seed}/{number}")
        for number in range(1, options.folds + 1)
    }
    if options.splits:
        tests |= _given(data, labelled, options.splits)
    for name, test in tests.items():
        rest = np.setdiff1d(labelled, test)
        validation = stratified(data, rest, VALIDATION_SHARE, f"{seed}/{name}")
        yield Split(np.setdiff1d(rest, validation), validation, test, name)


def stratified(data: TrainingData, rows: np.ndarray, share: float, seed: str) -> np.ndarray:
    """A share of each class, with copies kept together. Several labels go by their rarest."""
    rarity = 1 / np.maximum(data.truth[rows].sum(0), 1)
    families = defaultdict(list)
    for row in rows:
        families[data.examples[row].family].append(row)
    # Along this order each class is one run, so every nth family is a share of each.
    order = sorted(
        families, key=lambda f: (np.argmax(data.truth[families[f][0]] * rarity), fraction(seed, f))
    )
    marks = np.floor(np.arange(len(order) + 1) * share + fraction(seed))
    picked = np.flatnonzero(np.diff(marks)).tolist() or [0]
    return np.sort([row for place in picked for row in families[order[place]]])


def _given(data: TrainingData, labelled: np.ndarray, address: str) -> dict[str, np.ndarray]:
    rows = {data.examples[row].id: row for row in labelled}
    try:
        splits = storage.read_json(address).items()
        tests = {name: np.unique([rows[str(id_)] for id_ in ids]) for name, ids in splits}
    except KeyError as error:
        raise UserError(
            f"{address} names {error}, which is not a labelled dish of this data."
        ) from None
    except (ValueError, AttributeError, TypeError):
        raise UserError(
            f"{address} must be JSON that maps each split's name to a list of ids."
        ) from None
    if bad := [name for name, test in tests.items() if not 0 < len(test) < 0.9 * len(labelled)]:
        raise UserError(f"The split {bad[0]!r} of {address} leaves nothing to test or to train on.")
    return tests
