"""Text encoders that are fitted on the training split. Each owns its vocabulary."""

import gzip
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from scipy import sparse

from deepfoodie import storage
from deepfoodie.archive import storable
from deepfoodie.errors import UserError
from deepfoodie.examples import Batch, Example
from deepfoodie.preparation.options import Modality

MAX_TERMS, MAX_CHARACTERS, LEAD = 12_000, 5000, 80
# Chinese and Japanese have no spaces, so there each character is a word.
_WORD = re.compile(r"[^\W\d_\u2e80-\u9fff]{2,}|[\u3040-\u9fff]")
_BRACKETED = re.compile(r"\([^()]*\)")


def _words(text: str) -> list[str]:
    return _WORD.findall(text[:MAX_CHARACTERS].lower())


def _phrases(text: str) -> list[str]:
    lines = map(_words, text[:MAX_CHARACTERS].split("\n"))
    return [t for words in lines for t in (*words, *map(" ".join, pairwise(words)))]


def _letters(text: str) -> list[str]:
    words = [f" {word} " for word in _words(text[:LEAD].partition("\n")[0])]
    return [
        w[start : start + n] for w in words for n in (3, 4, 5) for start in range(len(w) - n + 1)
    ]


TERMS: dict[str, Callable[[Example, Modality], list[str]]] = {
    "words": lambda example, modality: _words(example.document(modality)),
    "common-words": lambda example, modality: _words(example.document(modality)),
    "plain-words": lambda example, modality: _words(
        _BRACKETED.sub(" ", example.document(modality))
    ),
    "phrases": lambda example, modality: _phrases(example.document(modality)),
    "lead-letters": lambda example, modality: _letters(example.document(modality)),
    "lines": lambda example, _: [" ".join(_words(line)) for line in example.lines],
    "foods": lambda example, _: list(example.foods),
    "food-pairs": lambda example, _: list(
        map("|".join, combinations(sorted(example.foods[:40]), 2))
    ),
}
# A network's step costs as much as its table of terms is large.
LIMITS = {"food-pairs": 60_000, "common-words": 2500}
TFIDF_TERMS: dict[Modality, tuple[str, ...]] = {
    "title": ("phrases", "lead-letters"),
    "ingredients": ("words", "phrases", "foods"),
    # A text's first line is most often the dish's name.
    "text": ("words", "lead-letters"),
}


def _vocabulary(documents: Iterable[list[str]], limit: int) -> Counter[str]:
    """Terms with the number of documents that hold them, commonest first."""
    counts: Counter[str] = Counter()
    seen = 0
    for document in documents:
        counts.update(set(document))
        seen += 1
    least = 2 if seen > 500 else 1
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return Counter({term: count for term, count in ranked[:limit] if count >= least})


@storable("term-counts")
@dataclass(eq=False)
class TermCounts:
    """Sparse counts of one or more kinds of term, or with `rarities` their TF-IDF."""

    modality: Modality
    kinds: Sequence[str]
    vocabularies: Sequence[Sequence[str]]
    rarities: Sequence[np.ndarray] | None

    @classmethod
    def fit(
        cls, examples: Sequence[Example], modality: Modality, kinds: Sequence[str], tfidf: bool
    ) -> "TermCounts":
        found = [
            _vocabulary((TERMS[kind](e, modality) for e in examples), LIMITS.get(kind, MAX_TERMS))
            for kind in kinds
        ]
        found = [counts or Counter({"": 1}) for counts in found]
        rarities = [
            1 + np.log((1 + len(examples)) / (1 + np.array([*c.values()], np.float32)))
            for c in found
        ]
        return cls(modality, kinds, [list(counts) for counts in found], rarities if tfidf else None)

    def read(self, batch: Batch) -> Any:
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.preprocessing import normalize

        parts = []
        for place, (kind, columns) in enumerate(zip(self.kinds, self._columns, strict=True)):
            counter = CountVectorizer(analyzer=list, vocabulary=columns, dtype=np.float32)
            counts = counter.transform(TERMS[kind](e, self.modality) for e in batch.examples)
            if self.rarities is not None:
                counts.data = (1 + np.log(counts.data)) * self.rarities[place][counts.indices]
                counts = normalize(counts, copy=False) / np.float32(np.sqrt(len(self.kinds)))
            parts.append(counts)
        return sparse.hstack(parts, "csr", np.float32)

    @cached_property
    def _columns(self) -> list[dict[str, int]]:
        return [{term: column for column, term in enumerate(terms)} for terms in self.vocabularies]


@storable("tokens")
@dataclass(eq=False)
class Tokens:
    """Word numbers for a network to embed, from 1, padded with zeros."""

    modality: Modality
    words: Sequence[str]
    length: int
    table: np.ndarray | None = None
    """Pretrained vectors, with zeros first. Without them the network learns its own."""

    @classmethod
    def fit(
        cls, examples: Sequence[Example], modality: Modality, glove: str | None = None
    ) -> "Tokens":
        documents = [TERMS["plain-words"](example, modality) for example in examples]
        length = int(np.clip(np.percentile(list(map(len, documents)), 99), 5, 16 if glove else 200))
        if glove is None:
            return cls(modality, list(_vocabulary(documents, MAX_TERMS)), length)
        return cls(modality, (found := _read_glove(glove))[0], length, found[1])

    def read(self, batch: Batch) -> np.ndarray:
        numbers = {word: number for number, word in enumerate(self.words, start=1)}
        tokens = np.zeros((len(batch.examples), self.length), np.int32)
        for row, example in zip(tokens, batch.examples, strict=True):
            known = [
                numbers[w] for w in TERMS["plain-words"](example, self.modality) if w in numbers
            ]
            row[: len(known)] = known[: self.length]
        return tokens


def _read_glove(address: str, limit: int = 100_000) -> tuple[list[str], np.ndarray]:
    """The file is in order of frequency, and recipes need only its start."""
    content = storage.read_bytes(address)
    try:
        lines = io.BytesIO(gzip.decompress(content) if address.endswith(".gz") else content)
        rows = [
            line.decode().rstrip().split(" ") for line, _ in zip(lines, range(limit), strict=False)
        ]
        table = np.array([row[1:] for row in rows if len(row) > 2], np.float32)
        return [row[0] for row in rows if len(row) > 2], np.vstack([0 * table[:1], table])
    except (ValueError, IndexError, OSError) as error:
        raise UserError(
            f"{address} is not in GloVe's text format: a word and its numbers a line."
        ) from error


@dataclass(eq=False)
class Doc2Vec:
    """gensim's model is not plain arrays, so it is compared but never exported."""

    modality: Modality
    model: Any

    @classmethod
    def fit(
        cls, examples: Sequence[Example], modality: Modality, memory: bool, width: int, seed: int
    ) -> "Doc2Vec":
        try:
            from gensim.models import doc2vec
        except ImportError:
            raise UserError(
                "doc2vec needs gensim: install deepfoodie with its `published` extra."
            ) from None
        documents = [
            doc2vec.TaggedDocument(TERMS["words"](e, modality), [n]) for n, e in enumerate(examples)
        ]
        epochs = int(np.clip(50_000 // len(documents), 10, 60))
        # One worker, because several make the result depend on timing.
        settings = {
            "vector_size": width,
            "min_count": 1,
            "epochs": epochs,
            "seed": seed,
            "workers": 1,
        }
        return cls(modality, doc2vec.Doc2Vec(documents, dm=int(memory), **settings))

    def read(self, batch: Batch) -> np.ndarray:
        documents = [TERMS["words"](example, self.modality) for example in batch.examples]
        vectors = np.array([self.model.infer_vector(words) for words in documents])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
