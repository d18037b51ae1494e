"""Puts a finished run's files in place."""

from deepfoodie import storage
from deepfoodie.manifests import MANIFEST
from deepfoodie.report.changes import report_with_changes
from deepfoodie.search.carrying import with_changes_of
from deepfoodie.serving.bundle import DESCRIPTION

FILES = ("dishes.csv", "rejected.csv", "metrics.json")


def publish(result: str, records: str, out: str) -> None:
    """`result` and `records` are the artifacts of Push and Augment."""
    model, dataset = storage.join(out, "model"), storage.join(out, "dataset")
    # Also when the model is the same: a changed test recipe changes only the catalogue.
    with with_changes_of(model, storage.join(result, "model")) as ready:
        storage.replace_folder(ready, model, last=DESCRIPTION)
    storage.replace_folder(records, dataset, last=MANIFEST)
    # Before the earlier run's metrics are replaced.
    storage.write_bytes(storage.join(out, "report.html"), report_with_changes(result, out))
    for name in FILES:
        if storage.is_file(storage.join(result, name)):
            storage.copy_file(storage.join(result, name), storage.join(out, name))
