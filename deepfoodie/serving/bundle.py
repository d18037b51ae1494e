"""The bundle on disk. docs/run-folder.md gives its format."""

import shutil
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from deepfoodie import archive, storage
from deepfoodie.clustering.space import Space
from deepfoodie.datasets.options import DataOptions
from deepfoodie.digests import digest
from deepfoodie.encoders.frozen import FrozenEncoder
from deepfoodie.errors import UserError
from deepfoodie.ingredients.options import IngredientOptions
from deepfoodie.preparation.targets import Target
from deepfoodie.training import heads  # noqa: F401 (defines the parts that a bundle names)
from deepfoodie.training.model import Model

FORMAT_VERSION = 2
"""Each version only adds kinds of part, so one reader opens them all."""
DESCRIPTION = "bundle.json"


@dataclass
class Bundle:
    target: Target
    models: Sequence[Model]
    """The best for each set of modalities, best first."""
    space: Space
    encoders: Mapping[str, FrozenEncoder]
    photo_size: int
    data_options: DataOptions
    ingredient_options: IngredientOptions
    merges: Mapping[str, str]
    """Names that the lexicon lacks, with the name that each was folded into."""
    model_id: str = ""
    folder: Path = Path()
    _download: Any = field(default=None, repr=False)
    address: str = ""

    def fetch(self, name: str) -> Path:
        """A file of the catalogue. From GCS it is downloaded now, since only search needs it."""
        if storage.is_remote(self.address):
            storage.copy_file(storage.join(self.address, name), str(self.folder / name))
        return self.folder / name


def write_bundle(bundle: Bundle, folder: Path) -> None:
    archive.save({"models": bundle.models, "space": bundle.space}, folder / "parts")
    places = {name: f"encoders/{number}" for number, name in enumerate(bundle.encoders)}
    for name, encoder in bundle.encoders.items():
        shutil.copytree(encoder.folder, folder / places[name])
    description = {
        "format_version": FORMAT_VERSION,
        "target": asdict(bundle.target),
        "encoders": places,
        "photo_size": bundle.photo_size,
        # What is particular to the training files must not apply to other files.
        "data": bundle.data_options.model_dump(
            include={"id", "title", "ingredients", "text", "photos", "group"}, exclude_none=True
        ),
        "ingredients": bundle.ingredient_options.model_dump(mode="json"),
        "merges": bundle.merges,
    }
    contents = (storage.digest(str(folder / name)) for name in storage.list_files(str(folder)))
    bundle.model_id, bundle.folder = digest(repr(description), *contents)[:16], folder
    storage.write_json(str(folder / DESCRIPTION), {**description, "model_id": bundle.model_id})


def find_bundle(run: str) -> str:
    """`run` is a run's folder or the bundle itself."""
    for address in (storage.join(storage.absolute(run), "model"), storage.absolute(run)):
        if storage.is_file(storage.join(address, DESCRIPTION)):
            return address
    raise UserError(
        f"There is no model in {run}. Give the folder that `deepfoodie run --out` wrote."
    )


def read_bundle(run: str) -> Bundle:
    address, download = find_bundle(run), None
    if storage.is_remote(address):
        download = tempfile.TemporaryDirectory()
        for name in storage.list_files(address):
            if not name.startswith("catalogue/"):
                storage.copy_file(storage.join(address, name), storage.join(download.name, name))
    # Resolved, so that a newer model that takes its place does not mix with this one.
    folder = Path(download.name if download else address).resolve()
    try:
        description = storage.read_json(str(folder / DESCRIPTION))
        if description["format_version"] not in range(1, FORMAT_VERSION + 1):
            raise UserError(
                f"The model in {run} has format version {description['format_version']}, and this "
                f"deepfoodie reads up to version {FORMAT_VERSION}. Upgrade deepfoodie."
            )
        parts = archive.load(folder / "parts")
        return Bundle(
            Target(**description["target"]),
            parts["models"],
            parts["space"],
            {
                name: FrozenEncoder(folder / place)
                for name, place in description["encoders"].items()
            },
            description["photo_size"],
            DataOptions(**description["data"]),
            IngredientOptions(**description["ingredients"]),
            description["merges"],
            description["model_id"],
            folder,
            download,
            address,
        )
    except (
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        zipfile.BadZipFile,
        FileNotFoundError,
    ) as error:
        raise UserError(
            f"The model in {run} is damaged or incomplete ({error}). Copy it again."
        ) from error
