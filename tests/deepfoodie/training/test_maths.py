import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.special import expit, softmax
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score

from deepfoodie.training import kernels, probes
from deepfoodie.training.attention import loss_and_gradient
from deepfoodie.training.calibration import best_threshold, calibrate, label_frequencies
from deepfoodie.training.network_head import as_arrays
from deepfoodie.training.options import SelectionOptions
from deepfoodie.training.problem import Inputs, Problem
from deepfoodie.training.repeats import stratified
from deepfoodie.training.selection import race

quick = settings(max_examples=25, derandomize=True, deadline=None)
chances = st.integers(0, 10**6).map(np.random.default_rng)


@pytest.mark.parametrize("width", [5, 60])
def test_the_probe_is_ridge_and_its_left_out_scores_are_exact(width, monkeypatch):
    monkeypatch.setattr(probes, "PENALTIES", [2.0])
    chance = np.random.default_rng(0)
    features, truth = (
        chance.normal(size=(30, width)).astype(np.float32),
        chance.random((30, 4)) < 0.4,
    )
    probe = probes.fit_probe(features, truth)
    assert np.allclose(probe.weights.T, Ridge(2.0).fit(features, truth).coef_, atol=1e-3)
    without_first = Ridge(2.0).fit(features[1:], truth[1:]).predict(features[:1])[0]
    assert np.allclose(probe.left_out[0], without_first, atol=1e-2)


def test_a_kernel_on_a_sample_of_landmarks_is_close_to_the_exact_one(monkeypatch):
    features = np.random.default_rng(0).normal(size=(600, 2)).astype(np.float32)
    inside = np.linalg.norm(features, axis=1) < 1.2
    problem = Problem(Inputs([features], np.ones((600, 1), bool)), np.c_[inside, ~inside], True)
    exact = kernels.kernel(problem).scores(problem.inputs)
    monkeypatch.setattr(kernels, "EXACT_ROWS", 200)
    sampled = kernels.kernel(problem).scores(problem.inputs)
    assert (exact.argmax(1) == ~inside).mean() > 0.95
    assert (sampled.argmax(1) == exact.argmax(1)).mean() > 0.97


@quick
@given(chances, st.booleans())
def test_attention_has_the_gradient_of_its_loss(chance, single):
    sizes, start = chance.integers(1, 5, 6), chance.normal(size=15)
    truth = np.eye(3, dtype=bool)[chance.integers(3, size=6)]
    rest = (chance.normal(size=(sizes.sum(), 3)), sizes, truth, single)
    numeric = approx_fprime(start, lambda at: loss_and_gradient(at, *rest)[0], 1e-7)
    assert np.allclose(loss_and_gradient(start, *rest)[1], numeric, atol=1e-3)


@quick
@given(chances)
def test_no_threshold_has_a_better_f1(chance):
    probabilities = chance.random((12, 5)).round(1) + 0.01
    truth = chance.random((12, 5)) < probabilities

    def f1(threshold):
        return f1_score(truth.ravel(), probabilities.ravel() >= threshold)

    best = f1(best_threshold(probabilities, truth))
    assert best == pytest.approx(max(map(f1, np.unique(probabilities))), abs=0.005)


@pytest.mark.parametrize("single", [True, False])
def test_calibration_recovers_probabilities_from_scores_on_any_scale(single):
    chance = np.random.default_rng(0)
    logits = 1.5 * chance.normal(size=(4000, 4)) - (0 if single else np.arange(4))
    real = softmax(logits, axis=1) if single else expit(logits)
    drawn = (logits + chance.gumbel(size=logits.shape)).argmax(1)
    truth = np.eye(4, dtype=bool)[drawn] if single else chance.random(logits.shape) < real
    scores = [0.01 * logits + 7, chance.normal(size=logits.shape)]
    found = calibrate(scores, truth, label_frequencies(truth), single).probabilities(scores)
    assert np.abs(found - real).mean() < 0.02


@quick
@given(chances, st.integers(1, 6))
def test_a_network_reads_the_heaviest_terms_of_a_sparse_row(chance, count):
    dense = (chance.random((5, 8)) * (chance.random((5, 8)) < 0.5)).astype(np.float32)
    columns, weights, _ = as_arrays(Inputs([sparse.csr_matrix(dense)], np.ones((5, 1))), [count])
    assert np.array_equal(weights, -np.sort(-dense)[:, :count])
    assert np.array_equal(np.take_along_axis(dense, columns, 1) * (weights > 0), weights)


def run_race(noise):
    chance, asked = np.random.default_rng(0), dict.fromkeys(noise, 0)
    truth = chance.random((1000, 6)) < 0.3
    errors = chance.normal(size=truth.shape)

    def features_of(name, count):
        asked[name] = count
        return (truth + noise[name] * errors).astype(np.float32)[:count]

    options = SelectionOptions(first_round=50, last_round=400)
    return race(list(noise), features_of, truth, options)[0], asked


def test_the_race_drops_clear_losers_early():
    winner, asked = run_race({"resnet18": 3.0, "siglip2-base": 0.3, "vgg16": 1.5})
    assert winner == "siglip2-base"
    assert set(asked.values()) == {50}


def test_the_cheaper_backbone_wins_a_tie():
    winner, asked = run_race({"siglip2-base": 0.5, "resnet18": 0.5})
    assert winner == "resnet18"
    assert set(asked.values()) == {400}


def test_repeated_splits_take_a_share_of_each_class(toy_bench):
    data = toy_bench().data
    first, second = (stratified(data, np.arange(150), 0.2, seed) for seed in "ab")
    assert data.truth[first].sum(0).tolist() == [10, 10, 10]
    assert set(first) != set(second)


def test_cross_validation_holds_out_each_training_dish_once(toy_bench):
    bench = toy_bench()
    folds = list(bench.data.folds(bench.split))
    assert sorted(np.concatenate([held for _, held in folds])) == sorted(bench.split.train)
    assert not any(np.isin(rows, [*held, *bench.split.test]).any() for rows, held in folds)


@quick
@given(chances, st.sampled_from([3, kernels.MANY_ROWS]), st.sampled_from([0.001, 0.1, 9]))
def test_sparse_inner_products_are_the_dense_ones(chance, rows, density):
    shares = density * chance.random(40)
    left, right = (
        chance.random((count, 40)) * (chance.random((count, 40)) < shares) for count in (rows, 90)
    )
    found = kernels.inner_products(sparse.csr_matrix(left), sparse.csr_matrix(right))
    assert np.allclose(found, left @ right.T)
