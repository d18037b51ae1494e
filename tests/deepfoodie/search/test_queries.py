import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import deepfoodie
from deepfoodie.errors import UserError
from deepfoodie.serving.predictor import Predictor


@pytest.fixture(scope="module")
def model(trained_run):
    return deepfoodie.load(trained_run)


def test_the_catalogue_places_every_dish_as_embed_does(model, sample_data):
    embedded, searcher = model.embed(sample_data), model.search.searcher
    assert sorted(searcher.ids) == sorted(embedded.ids)
    stored = searcher.neighbours.vectors[list(map(searcher.row, embedded.ids))]
    assert (stored * embedded.vectors).sum(1).min() > 0.999
    assert searcher.has_photo.all()


def test_a_photo_is_looked_up_by_its_embedding(model, sample_data):
    photo, searcher = sample_data / "photos" / "plate-0003.jpg", model.search.searcher
    scores = searcher.neighbours.vectors @ model.embed(photo).vectors[0]
    matches = model.similar(photo, k=5)
    assert [match.score for match in matches] == pytest.approx(-np.sort(-scores)[:5], abs=1e-3)
    assert model.similar(photo.read_bytes(), k=5) == matches


@pytest.mark.parametrize(
    "query", [{"ingredients": "chocolate, strawberries"}, {"text": "a dessert with chocolate"}]
)
def test_words_find_dishes_that_have_them(model, query):
    assert all("chocolate" in match.ingredients for match in model.similar(**query, k=5))


def test_a_text_that_refuses_a_food_filters_it(model):
    matches = model.similar(text="a rice bowl without shrimp", k=30)
    assert len(matches) == 30
    assert not any("shrimp" in match.ingredients for match in matches)


def test_a_cluster_lists_its_own_dishes(model):
    clusters = model.search.clusters()
    assert sum(one["dishes"] for one in clusters) == 160
    matches = model.similar(cluster=clusters[-1]["cluster"], k=500)
    assert [m.cluster for m in matches] == [clusters[-1]["cluster"]] * clusters[-1]["dishes"]


def test_all_neighbours_are_those_of_one_dish_at_a_time(model):
    for name, matches in list(model.similar_to_all(without="soy", k=3))[:20]:
        alone = model.similar(id=name, without="soy", k=3)
        assert [m.score for m in matches] == pytest.approx([m.score for m in alone], abs=2e-4)
        assert name not in [match.id for match in matches + alone]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({}, "what to look for"),
        ({"text": " ?! "}, "what to look for"),
        ({"id": "plate-003"}, "Did you mean"),
        ({"ingredients": "frobnitz"}, "no food"),
        ({"photo": b"not a photo"}, "not an image"),
        ({"photo": "missing.jpg"}, "missing"),
        ({"cluster": -1}, "numbered from 0"),
        ({"text": "soup", "k": 0}, "at least one"),
        ({"text": "soup " * 300}, "limit"),
    ],
)
def test_a_bad_query_names_its_cause(model, query, cause):
    with pytest.raises(UserError, match=cause):
        model.similar(**query)


def test_a_run_on_photos_alone_says_what_it_can_search_by(model):
    space = replace(model.bundle.space, towers=model.bundle.space.towers[:1])
    with pytest.raises(UserError, match="only from photo"):
        Predictor(replace(model.bundle, space=space)).similar(text="soup")


def test_a_prediction_names_the_allergens_of_its_ingredients(model, sample_data):
    predictions = model.predict(sample_data)
    with_shrimp = [one for one in predictions if "shrimp" in one.labels]
    assert with_shrimp
    assert with_shrimp == [one for one in predictions if "crustacean" in one.likely_allergens]


def test_predict_loads_no_search_and_serving_no_framework(trained_run, sample_data):
    script = """
import sys, deepfoodie
model = deepfoodie.load(sys.argv[1])
model.predict(sys.argv[2])
assert not {"faiss", "pyarrow", "fastapi"} & set(sys.modules)
import deepfoodie.serving.listening, deepfoodie.search.indexing
model.similar(sys.argv[2], text="soup")
assert not {"tensorflow", "keras", "tfx", "apache_beam"} & set(sys.modules)
"""
    photo = sample_data / "photos" / "plate-0003.jpg"
    subprocess.run([sys.executable, "-c", script, trained_run, photo], check=True)
