"""Many photos to one vector. A bag is an array with a row a photo."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import softmax

from deepfoodie.archive import storable

SAMPLE = 20_000


class Pooling(Protocol):
    def pool(self, bag: np.ndarray) -> np.ndarray: ...


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = np.asarray(vectors, np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


@storable("plain-pooling")
@dataclass
class PlainPooling:
    way: str

    def pool(self, bag: np.ndarray) -> np.ndarray:
        return unit(bag).max(0) if self.way == "max" else unit(bag).mean(0)


@storable("fisher-pooling")
@dataclass
class FisherPooling:
    """How the photos' means and variances deviate from a Gaussian mixture's (Perronnin et al.)."""

    centre: np.ndarray
    axes: np.ndarray
    shares: np.ndarray
    means: np.ndarray
    spreads: np.ndarray

    @classmethod
    def fit(cls, bags: Iterable[np.ndarray], seed: int) -> "FisherPooling":
        from sklearn.decomposition import PCA
        from sklearn.mixture import GaussianMixture

        sample = _sample(bags, seed)
        photos = unit(np.concatenate(sample))
        pca = PCA(min(64, *photos.shape), random_state=seed).fit(photos)
        # A component with a photo or two of a bag says only how those stray from it: noise.
        count = int(np.clip(len(photos) / len(sample) / 4, 1, 16))
        mixture = GaussianMixture(
            min(count, len(photos)), covariance_type="diag", random_state=seed
        )
        mixture.fit(pca.transform(photos).astype(np.float64))
        spreads = np.sqrt(mixture.covariances_)
        return cls(pca.mean_, pca.components_.T, mixture.weights_, mixture.means_, spreads)

    def pool(self, bag: np.ndarray) -> np.ndarray:
        deviations = (((unit(bag) - self.centre) @ self.axes)[:, None] - self.means) / self.spreads
        fit = np.log(self.shares) - np.log(self.spreads).sum(1) - (deviations**2).sum(2) / 2
        belonging = softmax(fit, axis=1)[..., None] / np.sqrt(self.shares)[:, None]
        moments = [belonging * deviations, belonging * (deviations**2 - 1) / np.sqrt(2)]
        vector = np.concatenate([moment.mean(0).ravel() for moment in moments])
        return unit(np.sign(vector) * np.sqrt(np.abs(vector)))


@dataclass
class VisualWords:
    """A histogram of the SIFT descriptors' nearest k-means centres."""

    words: np.ndarray

    @classmethod
    def fit(cls, bags: Iterable[np.ndarray], seed: int) -> "VisualWords":
        from sklearn.cluster import MiniBatchKMeans

        found = np.concatenate(_sample(map(_descriptors, bags), seed))
        return cls(
            MiniBatchKMeans(min(200, len(found)), random_state=seed).fit(found).cluster_centers_
        )

    def pool(self, bag: np.ndarray) -> np.ndarray:
        closeness = _descriptors(bag) @ self.words.T - np.square(self.words).sum(1) / 2
        return unit(np.sqrt(np.bincount(closeness.argmax(1), minlength=len(self.words))))


def _descriptors(bag: np.ndarray) -> np.ndarray:
    rows = bag.reshape(-1, 128)
    found = rows[rows.any(1)]
    return (found if len(found) else rows[:1]).astype(np.float32)


def _sample(bags: Iterable[np.ndarray], seed: int) -> list[np.ndarray]:
    chance, rows, count = np.random.default_rng(seed), [], 0
    for bag in bags:
        rows.append(chance.permutation(bag)[:100])
        if (count := count + len(rows[-1])) >= SAMPLE:
            break
    return rows


POOLINGS: dict[str, Callable[[Iterable[np.ndarray], int], Pooling]] = {
    "mean": lambda *_: PlainPooling("mean"),
    "max": lambda *_: PlainPooling("max"),
    "fisher": FisherPooling.fit,
    "visual-words": VisualWords.fit,
}
