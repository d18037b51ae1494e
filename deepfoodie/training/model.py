"""A trained method: examples in, probabilities out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from deepfoodie.archive import storable
from deepfoodie.examples import Batch
from deepfoodie.preparation.options import MODALITIES, Modality
from deepfoodie.training.calibration import Calibration
from deepfoodie.training.network_head import NetworkHead
from deepfoodie.training.problem import Head, Inputs
from deepfoodie.training.readers import Block, FrozenReader, Reader


def presence(batch: Batch, readers: Iterable[Reader]) -> np.ndarray:
    return np.array([[example.has(r.modality) for example in batch.examples] for r in readers]).T


@storable("member")
@dataclass(eq=False)
class Member:
    """One method's readers and head."""

    method: str
    readers: Sequence[Reader]
    head: Head

    def inputs(self, batch: Batch, blocks: dict[Reader, Block]) -> Inputs:
        """`blocks` keeps what has been read, since members share readers."""
        for reader in self.readers:
            if reader not in blocks:
                blocks[reader] = reader.read(batch)
        return Inputs([blocks[reader] for reader in self.readers], presence(batch, self.readers))


@storable("model")
@dataclass(eq=False)
class Model:
    """One member, or a blend of several."""

    name: str
    members: Sequence[Member]
    calibration: Calibration
    threshold: float | None
    """None when a dish has one label."""

    @property
    def modalities(self) -> tuple[Modality, ...]:
        read = {reader.modality for reader in self._readers()}
        return tuple(modality for modality in MODALITIES if modality in read)

    @property
    def encoders(self) -> list[tuple[Modality, str]]:
        return frozen_encoders(self._readers())

    def predict_proba(self, batch: Batch) -> np.ndarray:
        blocks: dict[Reader, Block] = {}
        scores = [member.head.scores(member.inputs(batch, blocks)) for member in self.members]
        return self.calibration.probabilities(scores)

    def gates(self, batch: Batch) -> dict[str, np.ndarray]:
        """How far a gated member leans on each modality, for each example. Empty without one."""
        for member in self.members:
            if isinstance(member.head, NetworkHead) and member.head.is_gated:
                shares = member.head.gates(member.inputs(batch, {}))
                return {r.modality: shares[:, place] for place, r in enumerate(member.readers)}
        return {}

    def _readers(self) -> list[Reader]:
        return [reader for member in self.members for reader in member.readers]


def frozen_encoders(readers: Iterable[Reader]) -> list[tuple[Modality, str]]:
    """The pretrained encoders whose vectors a batch must bring."""
    return list(
        dict.fromkeys((r.modality, r.encoder) for r in readers if isinstance(r, FrozenReader))
    )


def model_for(models: Sequence[Model], available: Iterable[Modality]) -> Model | None:
    """`models` are best first. The best that has all that it reads, else the best that has some."""
    have = set(available)
    fitting = (model for model in models if have.issuperset(model.modalities))
    return next(fitting, None) or next((m for m in models if have.intersection(m.modalities)), None)
