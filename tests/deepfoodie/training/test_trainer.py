from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_softmax

from deepfoodie import progress
from deepfoodie.encoders.backbones import BACKBONES
from deepfoodie.encoders.networks import build_network
from deepfoodie.training.architecture import build_head
from deepfoodie.training.deep import Start, tune
from deepfoodie.training.feeds import ArrayFeed
from deepfoodie.training.methods import TUNING, Recipe
from deepfoodie.training.problem import Inputs, Problem
from deepfoodie.training.readers import FrozenReader
from deepfoodie.training.trainer import PATIENCE, Learner, fit_network, train, train_head

SMALL = Recipe(hidden=0, epochs=4)


def blobs(count, seed, recipe=SMALL, width=16):
    classes = np.arange(count) % 3
    noise = np.random.default_rng(seed).normal(size=(count, width)) * 0.2
    inputs = Inputs(
        [(np.eye(width)[classes] + noise).astype(np.float32)], np.ones((count, 1), bool)
    )
    held = blobs(13, 1, recipe, width) if seed == 0 else None
    return Problem(inputs, np.eye(3, dtype=bool)[classes], True, held, [None], recipe)


def feed_of(problem, batch, seed=None):
    arrays = [*problem.inputs.blocks, problem.inputs.present.astype(np.float32)]
    return ArrayFeed(arrays, problem.truth, batch, seed)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(1, 40), st.integers(1, 16), st.none() | st.integers(0, 9))
def test_every_row_counts_once_in_batches_of_one_shape(count, batch, seed):
    feed = ArrayFeed([np.arange(count)], np.zeros((count, 2)), batch, seed)
    batches = [(rows, weights) for (rows,), _, weights in feed.epoch(0).as_numpy_iterator()]
    rows, weights = np.stack(batches, axis=1)
    assert len(batches) == feed.steps
    shares = np.bincount(rows.astype(int).ravel(), weights.ravel()) / feed.steps
    np.testing.assert_allclose(shares, np.full(count, 1 / count), rtol=1e-5)


def test_a_head_learns_and_its_curve_is_the_mean_loss_of_its_graph():
    problem = blobs(60, 0)
    head = fit_network(problem)
    scores, truth = head.scores(problem.held.inputs), problem.held.truth
    assert (scores.argmax(1) == truth.argmax(1)).all()
    loss = -log_softmax(scores, axis=1)[truth].mean()
    assert min(head.curves["validation"]) == pytest.approx(loss, rel=0.02)


def test_center_loss_tightens_the_classes():
    def spread(recipe):
        problem = blobs(60, 0, recipe)
        arrays = feed_of(problem, 60).inputs
        embeddings = Learner(train_head(problem)[0], problem).head(arrays)[1].numpy()
        return embeddings[problem.truth[:, 0]].var(0).sum()

    assert spread(replace(SMALL, loss="center", loss_weight=0.1)) < 0.8 * spread(SMALL)


def test_it_stops_early_and_keeps_the_best_epoch():
    problem = blobs(30, 0, replace(SMALL, epochs=20))
    held = feed_of(replace(problem.held, truth=np.roll(problem.held.truth, 1, axis=1)), 5)
    learner = Learner(build_head(problem, [0]), problem)
    curve = train(learner, feed_of(problem, 8, 0), held)["validation"]
    assert len(curve) == 1 + PATIENCE
    assert learner.evaluate(held.epoch(0), verbose=0) == pytest.approx(curve[0])


def test_an_interrupted_run_ends_where_an_unbroken_one_does(tmp_path):
    import keras

    class Preempted(progress.Listener):
        def tell(self, message):
            if "Epoch 2 " in message:
                raise KeyboardInterrupt

    def run(checkpoint):
        keras.utils.set_random_seed(0)
        learner = Learner(build_head(problem, [0]), problem)
        curves = train(learner, feed_of(problem, 8, 0), feed_of(problem.held, 8), str(checkpoint))
        return curves, learner.get_weights()

    problem = blobs(30, 0)
    (tmp_path / "damaged").write_bytes(b"PK\x03\x04 cut short")
    curves, weights = run(tmp_path / "damaged")
    with progress.listening(Preempted()), pytest.raises(KeyboardInterrupt):
        run(tmp_path / "broken")
    with progress.listening(Preempted()):  # it would stop again if the second epoch were repeated
        resumed_curves, resumed = run(tmp_path / "broken")
    assert resumed_curves == curves
    for one, other in zip(weights, resumed, strict=True):
        np.testing.assert_array_equal(one, other)


class Photos(ArrayFeed):
    def epoch(self, number):
        return super().epoch(number).map(lambda inputs, *rest: (inputs[0], *rest))


@pytest.mark.parametrize(
    ("depth", "from_scratch", "bfloat16", "moved"),
    [
        ("last_stage", False, False, {"kernel": 1, "gamma": 1, "moving_mean": 0}),
        ("full", False, True, {"kernel": 3, "gamma": 3, "moving_mean": 0}),
        ("last_stage", True, False, {"kernel": 3, "gamma": 3, "moving_mean": 3}),
    ],
)
def test_what_moves_at_each_depth(depth, from_scratch, bfloat16, moved):
    problem = blobs(12, 0, replace(TUNING, depth=depth, epochs=2, batch=6), width=128)
    photos = np.tile(problem.truth[:, None, None] * np.uint8(200), (1, 32, 32, 1))
    reader = FrozenReader("photo", "small-cnn", None, np.zeros(128), 1.0)
    head = None if from_scratch else build_head(problem, [0]).get_weights()
    tuned = tune(
        Start(BACKBONES["small-cnn"], reader, head),
        problem,
        lambda batch, _: (Photos([photos], problem.truth, batch),) * 2,
        bfloat16=bfloat16,
    )
    pairs = zip(build_network(BACKBONES["small-cnn"]).weights, tuned.backbone.weights, strict=True)
    changed = [new.name for old, new in pairs if not np.array_equal(old, new)]
    assert {name: changed.count(name) for name in moved} == moved
    assert tuned.backbone.output.dtype == "float32"
