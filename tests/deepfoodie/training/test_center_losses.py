import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepfoodie.training.center_losses import WEIGHTS, Centres, center_loss, class_means

CENTRES = np.array([[0, 0], [3, 4], [1, 0]], np.float32)
EMBEDDINGS = np.array([[1, 1], [3, 1]], np.float32)
TRUTH = np.array([[1, 0, 0], [0, 1, 0]], np.float32)
# The squared distances to the centres are 2, 13 and 1 for the first row, and 10, 9 and 5.


def test_center_loss_is_the_squared_distance_to_the_own_centre():
    np.testing.assert_allclose(center_loss("center", EMBEDDINGS, TRUTH, CENTRES), [2, 9])


def test_contrastive_center_loss_divides_by_the_others_and_a_constant():
    found = center_loss("contrastive-center", EMBEDDINGS, TRUTH, CENTRES)
    np.testing.assert_allclose(found, [2 / (13 + 1 + 1), 9 / (10 + 5 + 1)], rtol=1e-6)


@pytest.mark.parametrize(("weight", "share"), [(None, WEIGHTS["center"]), (0.5, 0.5)])
def test_the_layer_starts_at_the_given_centres_and_learns_them(weight, share):
    layer = Centres("center", CENTRES, weight)
    np.testing.assert_allclose(layer(EMBEDDINGS, TRUTH), [2 * share, 9 * share], rtol=1e-5)
    assert [tuple(variable.shape) for variable in layer.trainable_variables] == [(3, 2)]


def test_a_class_without_dishes_has_its_mean_at_zero():
    truth = np.array([[True, False], [True, False]])
    np.testing.assert_array_equal(class_means(EMBEDDINGS, truth), [[2, 1], [0, 0]])


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 1000), st.sampled_from(list(WEIGHTS)))
def test_moving_everything_together_changes_nothing(seed, kind):
    shift = np.random.default_rng(seed).normal(size=2).astype(np.float32)
    moved = center_loss(kind, EMBEDDINGS + shift, TRUTH, CENTRES + shift)
    np.testing.assert_allclose(moved, center_loss(kind, EMBEDDINGS, TRUTH, CENTRES), rtol=1e-4)
