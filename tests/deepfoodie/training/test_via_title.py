from dataclasses import replace

import numpy as np
import pytest

from deepfoodie import archive
from deepfoodie.errors import UserError
from deepfoodie.training.contest import hold_contest
from deepfoodie.training.data import TrainingData
from deepfoodie.training.features import plan_needs
from deepfoodie.training.fitting import Workbench
from deepfoodie.training.planning import make_plan

ALONE = ["methods.compare=via-title", "methods.defaults=false"]


def test_recipes_without_photos_teach_it_a_label_that_no_training_photo_has(toy_bench, tmp_path):
    toy = toy_bench(settings=ALONE)
    photos = toy.data.vectors["small-cnn"]
    titles = {dish.sentence("title")[0]: photos[dish.photos[0]] + 1 for dish in toy.data.dishes}
    dishes = [
        replace(dish, photos=()) if dish.title == "cake" and dish.split != "test" else dish
        for dish in toy.data.dishes
    ]
    vectors = {"siglip2-base": photos, "siglip2-text": titles}
    data = TrainingData(toy.data.target, dishes, vectors=vectors)
    plan = make_plan(data.target, "siglip2-base", toy.config)
    (entrant,) = hold_contest(plan.methods, Workbench(data, data.split, toy.config))

    truth, found = data.truth[data.split.test], entrant.test_probabilities
    assert (found.argmax(1) == truth.argmax(1)).mean() > 0.9
    assert entrant.model.encoders == [("photo", "siglip2-base")]
    archive.save(entrant.model, tmp_path / "model")
    again = archive.load(tmp_path / "model").predict_proba(data.batch.take(data.split.test))
    assert np.allclose(again, found, atol=1e-5)
    assert set(plan_needs(plan, data)["siglip2-text"].sentences) == set(titles)


def test_it_is_refused_without_titles(toy_bench):
    toy = toy_bench(settings=ALONE)
    with pytest.raises(UserError, match="needs dishes with titles"):
        make_plan(replace(toy.data.target, modalities=["photo"]), "siglip2-base", toy.config)
