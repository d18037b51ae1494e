"""Filters and ranking, on catalogues that are written by hand."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageEnhance

from deepfoodie.clustering.space import WIDTH
from deepfoodie.datasets.sample import draw_plate
from deepfoodie.errors import UserError
from deepfoodie.examples import Example
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.photos.resizing import as_jpeg
from deepfoodie.search.catalogue import as_table, entry, photo_cells
from deepfoodie.search.neighbours import Neighbours
from deepfoodie.search.refusals import take_refusals
from deepfoodie.search.searcher import Searcher
from deepfoodie.training.pooling import unit

CLEANER = Cleaner()
RECIPES = {
    "satay": ["2 tbsp peanut butter", "1 lb chicken thighs"],
    "pesto pasta": ["8 oz spaghetti", "1/2 cup pesto"],
    "omelette": ["3 eggs", "1 tbsp butter"],
    "slaw": ["1 cabbage", "2 tbsp mayonnaise"],
    "blt": ["4 slices bacon", "1 tomato"],
    "salad": ["1 cucumber", "1 tomato", "olive oil or walnut oil"],
    "fruit": ["2 apples"],
    "mystery": ["2 apples", "1 cup frobnitz"],
    "no list": [],
}


def vectors(count, seed=0):
    return unit(np.random.default_rng(seed).normal(size=(count, WIDTH)))


def dish(name, lines=(), **more):
    foods = CLEANER.clean_recipe(lines).ingredients
    return Example(name, **{"title": name, **more}, lines=tuple(lines), foods=foods)


def searcher_of(dishes, photos=()):
    photos = dict(photos)
    rows = zip(dishes, vectors(len(dishes)), strict=True)
    entries = [entry(d, v, 0, CLEANER) | photo_cells(photos.get(d.id)) for d, v in rows]
    return Searcher(as_table(entries), CLEANER)


@pytest.fixture(scope="module")
def searcher():
    return searcher_of([dish(name, lines) for name, lines in RECIPES.items()])


def found(searcher, with_=(), without=(), k=100, unlike=None):
    selection = searcher.filters.select(with_, without)
    return [match.id for match in searcher.search(vectors(1, 1)[0], selection, k, unlike)]


@pytest.mark.parametrize(
    ("word", "holders"),
    [
        ("Peanuts", {"satay"}),
        ("tree nuts", {"pesto pasta", "salad"}),
        ("nuts", {"satay", "pesto pasta", "salad"}),
        ("milk", {"pesto pasta", "omelette"}),
        ("pork", {"blt"}),
        ("basil", {"pesto pasta"}),
        ("lupin", set()),
        ("pork, peanut", {"blt", "satay"}),
    ],
)
def test_without_leaves_out_holders_and_unknown_dishes(searcher, word, holders):
    assert set(found(searcher, without=word)) == set(RECIPES) - holders - {"mystery", "no list"}


def test_with_takes_kinds_groups_and_rare_foods(searcher):
    assert set(found(searcher, "meat, tomatoes")) == {"blt"}
    assert set(found(searcher, "dairy")) == {"pesto pasta", "omelette"}
    assert found(searcher, "Frobnitz") == ["mystery"]


def test_with_prefers_the_food_itself_to_its_group(searcher):
    assert found(searcher, "egg", k=1) == ["omelette"]
    assert "slaw" in found(searcher, "egg")


@pytest.mark.parametrize("word", ["penut", "vegan", "peanut sesame", "nuts dairy", "gluten-free"])
@pytest.mark.parametrize("side", ["with_", "without"])
def test_a_word_that_is_not_one_food_is_an_error(searcher, word, side):
    with pytest.raises(UserError, match=word):
        found(searcher, **{side: word})


@pytest.mark.parametrize(
    ("text", "rest", "refused"),
    [
        ("a cake without nuts", "a cake", ["nut"]),
        ("cake free of nuts", "cake", ["nut"]),
        ("nut- and dairy-free cake", "cake", ["nut", "dairy"]),
        ("chicken, gluten-free", "chicken,", ["gluten"]),
        ("soup, no raw eggs or wheat", "soup,", ["egg", "gluten"]),
        ("pasta without cream but with peas", "pasta but with peas", ["cream"]),
        ("no bake cheesecake", "no bake cheesecake", []),
        ("fuss-free, free range chicken", "fuss-free, free range chicken", []),
    ],
)
def test_a_text_can_refuse_foods(searcher, text, rest, refused):
    assert take_refusals(text, searcher.filters) == (rest, refused)


def test_an_allergen_that_only_the_instructions_name_is_pointed_out():
    searcher = searcher_of([dish("sole", ["1 lb sole"], text="Dust with flour. Fry in oil.")])
    (match,) = searcher.search(vectors(1)[0], searcher.filters.select((), "gluten"), 5)
    assert match.review == {"gluten": "Dust with flour"}


def test_a_texts_very_words_lift_a_dish(searcher):
    wording = searcher.wording("something like a tomato Salad", ["tomato"])
    scores = {name: score for name, score in zip(searcher.ids, wording, strict=True) if score}
    assert scores == pytest.approx({"salad": 1, "blt": 0.5})
    matches = searcher.search(vectors(1, 1)[0], searcher.filters.select((), ()), 2, None, wording)
    assert [match.id for match in matches] == ["salad", "blt"]


def test_a_dish_is_not_similar_to_its_copies():
    plate, other = (draw_plate(["rice", "shrimp"], random.Random(seed)) for seed in (1, 2))
    brighter = ImageEnhance.Brightness(plate.resize((200, 200))).enhance(1.05)
    twins = [dish(f"twin {n}", ["1 leek", "2 eggs"], title="PIE") for n in range(40)]
    dishes = [dish("pie", ["2 eggs", "1 leek"], family="f"), dish("kin", family="f"), *twins]
    dishes += [dish("same photo"), dish("other photo"), dish("no photo")]
    photos = {"pie": as_jpeg(plate), "same photo": as_jpeg(brighter), "other photo": as_jpeg(other)}
    searcher = searcher_of(dishes, photos)
    assert set(found(searcher, k=2, unlike=0)) == {"other photo", "no photo"}
    everything = dict(searcher.search_all(searcher.filters.select((), ()), 2))
    assert {match.id for match in everything["pie"]} == {"other photo", "no photo"}


def test_a_restaurants_dishes_are_not_copies():
    searcher = searcher_of([dish(name, group="r", family="group r") for name in "ab"])
    assert found(searcher, unlike=0) == ["b"]


def test_an_empty_catalogue_finds_nothing():
    assert found(searcher_of([]), without="egg") == []


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(1, 300), st.floats(0, 1), st.integers(1, 40), st.integers(0, 99))
def test_neighbours_are_those_of_an_exact_search(count, share, k, seed):
    points, allowed = vectors(count, seed), np.random.default_rng(seed).random(count) < share
    exact = [row for row in np.argsort(-points @ points[0]) if allowed[row]][:k]
    neighbours = Neighbours(points)
    assert neighbours.nearest(points[0], allowed, k).tolist() == exact
    assert set(neighbours.of_every_row(allowed, k)[0]) == set(exact)
