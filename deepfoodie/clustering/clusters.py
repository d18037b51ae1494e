"""Clusters in the space: how many, where, and what sets each apart."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log
from operator import itemgetter

import numpy as np
from sklearn.cluster import KMeans

from deepfoodie.clustering.options import ClusteringOptions
from deepfoodie.clustering.space import KIND_WIDTH
from deepfoodie.errors import UserError
from deepfoodie.training.pooling import unit

DISHES_A_CLUSTER, MAX_DISHES = 12, 10_000
COUNTS = (2, 3, 4, 6, 8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128, 200)
NEARLY, PROMISING, FIRST_TRIES, TRIES = 0.99, 0.96, 2, 16


def find_centres(
    vectors: np.ndarray,
    judged: np.ndarray,
    truth: np.ndarray,
    options: ClusteringOptions,
    seed: int,
) -> tuple[np.ndarray, np.ndarray, dict[int, float]]:
    """The fewest clusters that are nearly as coherent as any number is, on the judged dishes.

    K-means reads only the part of a vector that says what kind of dish it is. Returns centres,
    offsets, and each count's score.
    """
    width, vectors, judged = vectors.shape[1], vectors[:, :KIND_WIDTH], judged[:, :KIND_WIDTH]
    vectors = vectors[:MAX_DISHES]
    distinct = len(np.unique(vectors.round(4), axis=0))
    if options.count and options.count > distinct:
        raise UserError(
            f"clustering.count is {options.count}, but only {distinct} training dishes differ."
        )
    most = min(options.max_count, max(2, len(vectors) // DISHES_A_CLUSTER), distinct)
    counts = [options.count] if options.count else sorted({most, *(n for n in COUNTS if n < most)})
    middle = vectors.mean(0)
    vectors, judged = unit(vectors - middle), unit(judged - middle)
    likeness = jaccard(truth)

    @cache
    def attempt(count: int, number: int) -> tuple[float, np.ndarray]:
        fit = KMeans(count, n_init=1, max_iter=30, random_state=seed + number).fit(vectors)
        centres = unit(fit.cluster_centers_)
        return coherence((judged @ centres.T).argmax(1), likeness), centres

    def best_of(count: int, tries: int) -> tuple[float, np.ndarray]:
        return max((attempt(count, number) for number in range(tries)), key=itemgetter(0))

    # K-means depends on its start, so the counts that look promising get more tries.
    scores = {count: best_of(count, FIRST_TRIES)[0] for count in counts}
    promising = [n for n in counts if scores[n] >= PROMISING * max(scores.values())]
    scores |= {count: best_of(count, TRIES)[0] for count in promising}
    count = next(n for n in counts if scores[n] >= NEARLY * max(scores.values()))
    best = best_of(count, TRIES)[1]
    sizes = np.bincount((vectors @ best.T).argmax(1), minlength=len(best))
    best = best[np.argsort(-sizes, kind="stable")]
    return np.pad(best, ((0, 0), (0, width - best.shape[1]))), -best @ middle, scores


def jaccard(truth: np.ndarray) -> np.ndarray:
    """For each pair of different dishes, the share of their labels that both have."""
    truth = truth.astype(np.float32)
    shared, sizes = truth @ truth.T, truth.sum(1)
    np.fill_diagonal(shared, 0)
    return shared / np.maximum(sizes[:, None] + sizes - shared, 1)


def coherence(clusters: np.ndarray, likeness: np.ndarray) -> float:
    """The mean likeness of two dishes, over the pairs that share a cluster."""
    together = clusters[:, None] == clusters
    return float(likeness[together].sum() / max(together.sum() - len(clusters), 1))


def distinctive(
    terms: Sequence[Sequence[str]], clusters: np.ndarray, count: int
) -> list[list[tuple[str, float, float]]]:
    """For each cluster, the terms that set it apart, with their share in it and overall."""
    inside: list[Counter[str]] = [Counter() for _ in range(count)]
    for own, cluster in zip(terms, clusters, strict=True):
        inside[cluster].update(own)
    overall, sizes = sum(inside, Counter()), np.bincount(clusters, minlength=count).tolist()
    found = []
    for counts, size in zip(inside, sizes, strict=True):
        shares = [
            (term, n / size, overall[term] / len(terms)) for term, n in sorted(counts.items())
        ]
        # Its part in the divergence from all dishes: common here, and rarer elsewhere.
        shares.sort(key=lambda share: -share[1] * log(share[1] / share[2]))
        found.append([share for share in shares[:10] if share[1] >= share[2]])
    return found


def cluster_names(terms: Sequence[Sequence[tuple[str, float, float]]]) -> list[str]:
    names: list[str] = []
    for number, own in enumerate(terms):
        words = [term for place, (term, share, _) in enumerate(own) if share >= 0.15 or not place]
        options = [", ".join(words[:length]) for length in range(3, 6) if words]
        fallback = f"{options[0] if options else 'cluster'} ({number})"
        names.append(next((name for name in options if name not in names), fallback))
    return names
