"""One contract for every method that trains on frozen features."""

import numpy as np
import pytest

from deepfoodie import archive
from deepfoodie.errors import UserError
from deepfoodie.training.contest import hold_contest, winners
from deepfoodie.training.methods import METHODS
from deepfoodie.training.model import model_for
from deepfoodie.training.planning import make_plan

NEED_WEIGHTS = ("zero-shot", "via-title", "sentence-ridge")
FROZEN = [n for n, m in METHODS.items() if m.recipe.depth == "head" and n not in NEED_WEIGHTS]
NEVER_EXPORTED = {"gmu", "doc2vec-dm", "doc2vec-dbow", "sift-forest", "sift-ensemble"}


@pytest.fixture
def glove(tmp_path):
    file = tmp_path / "glove.txt"
    file.write_text("soup 1 0 0\ncake 0 1 0\nsalad 0 0 1\nand 0.1 0.1 0.1\n")
    return file


@pytest.mark.parametrize("name", FROZEN)
def test_a_method_learns_and_its_saved_form_answers_the_same(name, toy_bench, glove, tmp_path):
    grouped = "groups" in METHODS[name].needs
    settings = [f"methods.compare={name}", "methods.defaults=false", "training.epochs=5"]
    settings += [f"methods.glove={glove}", "methods.onnx=own.onnx"]
    bench = toy_bench("multi" if grouped else "single", grouped, settings=settings)
    method = make_plan(bench.data.target, "small-cnn", bench.config).methods[-1]
    (entrant,) = hold_contest([method], bench)

    truth, found = bench.data.truth[bench.split.test], entrant.test_probabilities
    assert found.shape == truth.shape
    assert truth[np.arange(len(truth)), found.argmax(1)].mean() > 0.7
    assert np.all((found >= 0) & (found <= 1))
    assert grouped or np.allclose(found.sum(1), 1, atol=1e-4)
    assert entrant.exportable == (name not in NEVER_EXPORTED)
    if entrant.exportable:
        archive.save(entrant.model, tmp_path / "model")
        again = archive.load(tmp_path / "model").predict_proba(
            bench.data.batch.take(bench.split.test)
        )
        assert np.allclose(again, found, atol=1e-5)


def cheap_contest(bench):
    methods = make_plan(bench.data.target, "small-cnn", bench.config).methods
    return hold_contest([method for method in methods if method.name in ("ridge", "kernel")], bench)


@pytest.mark.parametrize("kind", ["single", "multi"])
def test_the_test_split_decides_nothing(toy_bench, kind):
    honest, shuffled = toy_bench(kind), toy_bench(kind)
    shuffled.data.truth[shuffled.split.test] = ~honest.data.truth[honest.split.test]
    for one, other in zip(cheap_contest(honest), cheap_contest(shuffled), strict=True):
        assert (one.model.name, one.model.threshold) == (other.model.name, other.model.threshold)
        assert np.array_equal(one.test_probabilities, other.test_probabilities)


def test_a_photo_alone_goes_to_a_model_that_needs_nothing_else(toy_bench):
    models = [entrant.model for entrant in winners(cheap_contest(toy_bench("multi")))]
    assert model_for(models, ["photo"]).modalities == ("photo",)
    assert "photo" not in model_for(models, ["title", "text"]).modalities
    assert model_for(models, []) is None


def test_the_gate_closes_on_a_missing_modality(toy_bench):
    bench = toy_bench(settings=["training.epochs=5"])
    methods = make_plan(bench.data.target, "small-cnn", bench.config).methods
    (entrant,) = hold_contest([method for method in methods if method.name == "gated"], bench)
    whole = bench.data.batch.take(bench.split.test)
    bare = type(whole)([type(e)(e.id, photos=e.photos) for e in whole.examples], whole.vectors)
    assert np.allclose(sum(entrant.model.gates(whole).values()), 1, atol=1e-4)
    assert np.allclose(entrant.model.gates(bare)["photo"], 1, atol=1e-4)
    truth = bench.data.truth[bench.split.test]
    assert (entrant.model.predict_proba(bare).argmax(1) == truth.argmax(1)).mean() > 0.8


def test_compare_all_says_why_it_passes_over_a_method(toy_bench):
    bench = toy_bench("multi", settings=["methods.compare=all"])
    plan = make_plan(bench.data.target, "small-cnn", bench.config)
    assert {method.name for method in plan.methods} | set(plan.passed_over) >= set(METHODS)
    assert "one label" in plan.passed_over["naive-bayes"]
    assert "methods.glove" in plan.passed_over["deepfoodie-glove-title"]


def test_a_named_method_that_cannot_fit_is_refused(toy_bench):
    bench = toy_bench(settings=["methods.compare=attention"])
    with pytest.raises(UserError, match=r"attention does not fit.*groups"):
        make_plan(bench.data.target, "small-cnn", bench.config)


def test_compare_is_crossed_with_backbones(toy_bench):
    bench = toy_bench(settings=["methods.compare=ridge", "selection.backbones=vgg16,resnet50"])
    ids = {method.id for method in make_plan(bench.data.target, "vgg16", bench.config).methods}
    assert {"ridge/photo/vgg16", "ridge/photo/resnet50", "mlp/photo/vgg16"} <= ids
    assert "mlp/photo/resnet50" not in ids
