"""A reader is a fitted encoder with its pooling: examples in, a block with a row for each out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from deepfoodie.archive import storable
from deepfoodie.encoders.backbones import SENTENCE_ENCODERS
from deepfoodie.encoders.text import TFIDF_TERMS, Doc2Vec, TermCounts, Tokens
from deepfoodie.examples import Batch
from deepfoodie.preparation.options import Modality
from deepfoodie.training.pooling import POOLINGS, Pooling, unit

Block = Any
"""Dense vectors, a sparse matrix, token numbers, or an array of bags."""
CENTRE_SAMPLE = 5000


class Reader(Protocol):
    modality: Modality

    def read(self, batch: Batch) -> Block: ...


def _bags(batch: Batch, modality: Modality, encoder: str) -> Iterator[np.ndarray | None]:
    for example in batch.examples:
        if not example.has(modality):
            yield None
            continue
        keys = example.photos if modality == "photo" else example.sentence(modality)[:1]
        yield np.array([batch.vectors[encoder][key] for key in keys])


@storable("frozen-reader")
@dataclass(eq=False)
class FrozenReader:
    """A pretrained encoder's vectors, centred and of about unit length. Zeros stand for missing."""

    modality: Modality
    encoder: str
    pooling: Pooling | None
    """None hands on the bags, for a head that pools them itself."""
    centre: np.ndarray
    spread: float

    @classmethod
    def fit(
        cls, batch: Batch, modality: Modality, encoder: str, pooling: str, seed: int
    ) -> "FrozenReader":
        def bags() -> Iterator[np.ndarray]:
            return (bag for bag in _bags(batch, modality, encoder) if bag is not None)

        fitted = None if pooling == "attention" else POOLINGS[pooling](bags(), seed)
        sample = zip(bags(), range(CENTRE_SAMPLE), strict=False)
        vectors = np.array([fitted.pool(bag) if fitted else unit(bag[0]) for bag, _ in sample])
        spread = float(np.sqrt(vectors.var(0).sum()))
        return cls(modality, encoder, fitted, vectors.mean(0), spread if spread > 1e-6 else 1.0)

    def read(self, batch: Batch) -> Block:
        count, nothing = len(batch.examples), np.zeros((1, len(self.centre)), np.float32)
        block = (
            np.zeros((count, len(self.centre)), np.float32)
            if self.pooling
            else np.empty(count, object)
        )
        for row, bag in enumerate(_bags(batch, self.modality, self.encoder)):
            if bag is None:
                block[row] = nothing
            else:
                block[row] = (
                    (self.pooling.pool(bag) if self.pooling else unit(bag)) - self.centre
                ) / self.spread
        return block


def fit_reader(
    batch: Batch,
    modality: Modality,
    encoder: str,
    pooling: str = "mean",
    *,
    seed: int = 0,
    glove: str | None = None,
    classes: int = 50,
) -> Reader:
    """`batch` is the training split."""
    if modality == "photo" or encoder in SENTENCE_ENCODERS:
        return FrozenReader.fit(batch, modality, encoder, pooling, seed)
    examples = [example for example in batch.examples if example.has(modality)]
    # Which foods go together tells a linear model what a kernel would find.
    pairs = ["food-pairs"] * (modality == "ingredients")
    readers: dict[str, Any] = {
        "words": lambda: TermCounts.fit(examples, modality, ["plain-words"], tfidf=False),
        "whole-lines": lambda: TermCounts.fit(examples, modality, ["lines"], tfidf=False),
        "tfidf": lambda: TermCounts.fit(examples, modality, TFIDF_TERMS[modality], tfidf=True),
        "tfidf-pairs": lambda: TermCounts.fit(
            examples, modality, [*TFIDF_TERMS[modality], *pairs], tfidf=True
        ),
        "tfidf-common": lambda: TermCounts.fit(examples, modality, ["common-words"], tfidf=True),
        "embeddings": lambda: Tokens.fit(examples, modality),
        "glove": lambda: Tokens.fit(examples, modality, glove),
        "doc2vec-dm": lambda: Doc2Vec.fit(examples, modality, True, classes, seed),
        "doc2vec-dbow": lambda: Doc2Vec.fit(examples, modality, False, classes, seed),
    }
    return readers[encoder]()
