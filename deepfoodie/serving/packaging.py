"""Push's work: the winners, the space and the catalogue as a bundle."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from deepfoodie import progress, storage
from deepfoodie.clustering.outcome import Placement
from deepfoodie.config import Config
from deepfoodie.encoders.frozen import FrozenEncoder
from deepfoodie.examples import Example
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.preparation import shards
from deepfoodie.preparation.targets import INGREDIENTS
from deepfoodie.search.catalogue import as_table, entry, photo_cells, write_catalogue
from deepfoodie.serving.bundle import Bundle, write_bundle
from deepfoodie.threads import on_all_cores
from deepfoodie.training.data import TrainingData
from deepfoodie.training.features import encoder_address
from deepfoodie.training.model import Model


def package(
    models: Sequence[Model],
    placement: Placement,
    data: TrainingData,
    cleaned: str,
    features: Sequence[str],
    config: Config,
    folder: Path,
) -> Bundle:
    """`cleaned` and `features` are the addresses of artifacts."""
    needed = [
        *(encoder for model in models for encoder in model.encoders),
        *placement.space.encoders,
    ]
    with ExitStack() as files:
        encoders: dict[str, FrozenEncoder] = {}
        for _, name in needed:
            address = next(
                filter(storage.is_folder, (encoder_address(own, name) for own in features))
            )
            encoders[name] = encoders.get(name) or FrozenEncoder(
                files.enter_context(storage.local_copy(address))
            )
        merges = shards.read_summary(cleaned)["merges"]
        size = config.ingest.photo_size
        bundle = Bundle(
            data.target,
            models,
            placement.space,
            encoders,
            size,
            config.data,
            config.ingredients,
            merges,
        )
        write_bundle(bundle, folder)
    # After the bundle, so that the catalogue can change under one model id.
    tables = _catalogue(placement, data, Cleaner(config.ingredients))
    write_catalogue(str(folder), tables, bundle.model_id, removed={})
    return bundle


def _catalogue(placement: Placement, data: TrainingData, cleaner: Cleaner) -> Iterator[pa.Table]:
    """A table for each TFRecord file, so that only one file's photos are in memory."""
    from deepfoodie.preparation.tfrecords import read_photos

    progress.begin("Writing the catalogue", len(data.dishes))
    rows = {dish.id: row for row, dish in enumerate(data.dishes)}

    def row_of(dish: Example) -> dict[str, Any]:
        return entry(
            replace(dish, labels=None) if data.target.name == INGREDIENTS else dish,
            placement.vectors[rows[dish.id]],
            placement.clusters[rows[dish.id]],
            cleaner,
        )

    for address, examples in data.files.items():
        dishes = [example for example in examples if not example.view]
        photos = dict(read_photos([address], (key for dish in dishes for key in dish.photos[:1])))
        # Apart from the cleaning, which would keep these threads waiting for the interpreter.
        cells = on_all_cores(
            photo_cells, [photos[d.photos[0]] if d.photos else None for d in dishes]
        )
        yield as_table([row_of(dish) | own for dish, own in zip(dishes, cells, strict=True)])
        progress.advance(len(dishes))
