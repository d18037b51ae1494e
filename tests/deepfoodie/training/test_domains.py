import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import wasserstein_distance

from deepfoodie.training.domains import (
    Domain,
    class_similarities,
    earth_movers_distance,
    similarity,
)


def drawn(chance, width):
    count = chance.integers(1, 7)
    return Domain(chance.normal(size=(count, width)), chance.integers(1, 50, count))


def test_the_distance_by_hand():
    # A quarter stays, a quarter moves 5 and a half stays.
    source = Domain(np.array([[0, 0], [3, 4]]), np.array([10, 10]))
    target = Domain(np.array([[0, 0], [3, 4]]), np.array([1, 3]))
    assert earth_movers_distance(source, target) == pytest.approx(1.25)
    assert similarity(source, target) == pytest.approx(np.exp(-1.25))
    assert similarity(source, source) == pytest.approx(1)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10_000))
def test_on_a_line_it_agrees_with_scipy(seed):
    chance = np.random.default_rng(seed)
    one, other = drawn(chance, 1), drawn(chance, 1)
    expected = wasserstein_distance(one.means[:, 0], other.means[:, 0], one.sizes, other.sizes)
    assert earth_movers_distance(one, other) == pytest.approx(expected, abs=1e-7)


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.integers(0, 10_000))
def test_a_class_is_as_similar_as_a_domain_that_holds_only_it(seed):
    chance = np.random.default_rng(seed)
    source, target = drawn(chance, 4), drawn(chance, 4)
    alone = [similarity(Domain(mean[None], np.ones(1)), target) for mean in source.means]
    np.testing.assert_allclose(class_similarities(source, target), alone, rtol=1e-6)
