import json

import pytest

from deepfoodie.datasets.options import DataOptions
from deepfoodie.datasets.reading import read_dataset


@pytest.fixture
def read(tmp_path):
    """Writes files below `data/` and reads them. Photos stay empty: no reader opens one."""

    def write_and_read(files, *photos, at="", target=None, **options):
        for name, content in {**files, **dict.fromkeys(photos, b"")}.items():
            path = tmp_path / "data" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content) if isinstance(content, list | dict) else content
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        if "labels" in options:
            options["labels"] = str(tmp_path / "data" / options["labels"])
        return read_dataset(str(tmp_path / "data" / at), DataOptions(**options), target)

    return write_and_read


@pytest.fixture
def photos_of(tmp_path):
    def relative(dataset):
        start = len(str(tmp_path / "data")) + 1
        return [[photo[start:] for photo in dish.photos] for dish in dataset.dishes]

    return relative
