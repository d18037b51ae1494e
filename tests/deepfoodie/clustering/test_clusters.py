import numpy as np
import pytest

from deepfoodie.clustering.clusters import (
    cluster_names,
    coherence,
    distinctive,
    find_centres,
    jaccard,
)
from deepfoodie.clustering.options import ClusteringOptions
from deepfoodie.errors import UserError
from deepfoodie.training.pooling import unit

TRUTH = np.eye(4, dtype=bool)[np.arange(400) % 4]
VECTORS = unit(TRUTH + np.random.default_rng(0).normal(size=TRUTH.shape) / 20)


def centres(**options):
    return find_centres(VECTORS[:300], VECTORS[300:], TRUTH[300:], ClusteringOptions(**options), 0)[
        0
    ]


def test_the_number_of_clusters_comes_from_the_data_unless_it_is_set():
    assert [len(centres()), len(centres(count=7)), len(centres(max_count=3))] == [4, 7, 3]
    with pytest.raises(UserError, match="only 300"):
        centres(count=301)


def test_coherence_is_the_mean_jaccard_index_of_pairs_in_a_cluster():
    truth = np.array([[1, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 1], [1, 1, 1]], bool)
    assert coherence(np.array([0, 0, 1, 1, 2]), jaccard(truth)) == pytest.approx((0.5 + 1) / 2)


def test_a_cluster_is_named_by_what_sets_it_apart():
    foods = [["salt", "basil"]] * 3 + [["salt", "cocoa"]] * 3
    first, second = distinctive(foods, np.arange(6) // 3, 2)
    assert (first[0], second[0]) == (("basil", 1, 0.5), ("cocoa", 1, 0.5))
    assert len(set(cluster_names([first, first, second, []]))) == 4
