"""Clusters in the space: how many, where, and what sets each apart."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np
from sklearn.cluster import KMeans

from deepfoodie.clustering.options import ClusteringOptions
from deepfoodie.errors import UserError
from deepfoodie.training.pooling import unit
from deepfoodie.training.probes import fit_probe

DISHES_A_CLUSTER, MAX_DISHES = 12, 20_000
COUNTS = (2, 3, 4, 6, 8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128, 200)
NEARLY, TRIES, DIRECTIONS = 0.98, 3, 64


def find_centres(
    vectors: np.ndarray,
    judged: np.ndarray,
    truth: np.ndarray,
    options: ClusteringOptions,
    seed: int,
) -> tuple[np.ndarray, np.ndarray, dict[int, float]]:
    """The fewest clusters that are nearly as coherent as any number is, on the judged dishes.

    The space also holds what tells one dish from its closest neighbours. K-means looks past that,
    along the directions that predict the target. Returns centres, offsets, and each count's score.
    """
    vectors = vectors[:MAX_DISHES]
    distinct = len(np.unique(vectors.round(4), axis=0))
    if options.count and options.count > distinct:
        raise UserError(
            f"clustering.count is {options.count}, but only {distinct} training dishes differ."
        )
    most = min(options.max_count, max(2, len(vectors) // DISHES_A_CLUSTER), distinct)
    counts = [options.count] if options.count else sorted({most, *(n for n in COUNTS if n < most)})
    axes, strengths, _ = np.linalg.svd(fit_probe(judged, truth).weights, full_matrices=False)
    lens = (axes * strengths)[:, :DIRECTIONS]
    middle = vectors.mean(0)
    vectors, judged = (unit((own - middle) @ lens) for own in (vectors, judged))
    centres, scores = {}, {}
    for count in counts:
        fits = (
            KMeans(count, n_init=1, max_iter=50, random_state=seed + n).fit(vectors)
            for n in range(TRIES)
        )
        tries = [unit(fit.cluster_centers_) for fit in fits]
        found = [coherence((judged @ own.T).argmax(1), truth) for own in tries]
        centres[count], scores[count] = tries[int(np.argmax(found))], max(found)
    best = centres[next(n for n in counts if scores[n] >= NEARLY * max(scores.values()))]
    sizes = np.bincount((vectors @ best.T).argmax(1), minlength=len(best))
    best = best[np.argsort(-sizes, kind="stable")] @ lens.T
    return best, -best @ middle, scores


def coherence(clusters: np.ndarray, truth: np.ndarray) -> float:
    """The mean Jaccard index of two dishes' labels, over the pairs that share a cluster."""
    total = pairs = 0.0
    for cluster in np.unique(clusters):
        own = truth[clusters == cluster]
        own = own[:, own.any(0)].astype(np.float32)
        shared = own @ own.T
        sizes = np.diag(shared)
        jaccard = shared / np.maximum(sizes[:, None] + sizes - shared, 1)
        total += jaccard.sum() - np.trace(jaccard)
        pairs += len(sizes) * (len(sizes) - 1)
    return float(total / pairs) if pairs else 0.0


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
