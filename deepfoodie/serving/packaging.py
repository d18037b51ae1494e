"""Push's work: the winners and the space as a bundle."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from deepfoodie import storage
from deepfoodie.clustering.outcome import Placement
from deepfoodie.config import Config
from deepfoodie.encoders.frozen import FrozenEncoder
from deepfoodie.preparation import shards
from deepfoodie.serving.bundle import Bundle, write_bundle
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
        encoders = {}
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
    return bundle
