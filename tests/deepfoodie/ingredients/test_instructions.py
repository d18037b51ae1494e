"""Allergens that only the instructions name."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.instructions import InstructionReader, Recipe
from deepfoodie.ingredients.tokens import keys_of

CLEANER = Cleaner()
READER = InstructionReader(CLEANER.lexicon)
WORDS = [
    "Dust with", "flour", "rice", "soy", "fish", "sauce", "or", "and", "the nuts", "Peanut",
    "butter", "-free", "pastry", "brush", "EGGS", "(optional)", "crème fraîche", ".", "\n", ";",
]  # fmt: skip


def unlisted(text, lines=("1 tomato",), title=""):
    cleaned = CLEANER.clean_recipe(lines)
    groups = {group for line in cleaned.lines for group in line.allergens}
    found = READER.unlisted(Recipe(title, text, cleaned.ingredients, groups))
    return {group for own in found for group in own.groups}


@pytest.mark.parametrize(
    ("text", "group"),
    [
        ("Dust with flour.", "gluten"),
        ("Butter the tin.", "dairy"),
        ("Beat the eggs.", "egg"),
        ("Toast the nuts.", "peanut"),
        ("Pat the fish dry.", "fish"),
        ("Whisk soy sauce and honey.", "soy"),
        ("Scatter peanuts on top.", "peanut"),
        ("If you like, sesame seeds can go on top.", "sesame"),
        ("Cook until it looks like sand, then add milk.", "dairy"),
        ("Stir in a spoonful of pesto.", "tree nut"),
        ("Serve on buns.", "gluten"),
        ("Deglaze with white wine.", "sulfite"),
    ],
)
def test_a_food_that_the_list_lacks_is_found(text, group):
    assert group in unlisted(text)


@pytest.mark.parametrize(
    "text",
    [
        "Roll out the dough, and glaze it using a pastry brush.",
        "Fish out the bay leaf.",
        "Fish the dumplings out of the water.",
        "Check that the loaf rose.",
        "Cook until it is the color of peanut butter.",
        "Chop until it resembles coarse breadcrumbs.",
        "Shape into walnut-sized balls.",
        "Boil in a pasta pot.",
        "A 2019 Riesling is a good match.",
        "Blend until smooth. Set the pesto aside. Top with pesto.",
    ],
)
def test_figures_of_speech_and_the_recipes_own_work_are_not(text):
    assert unlisted(text) == set()


def test_every_nut_seafood_cheese_and_seed_is_found_wherever_it_stands():
    lexicon = CLEANER.lexicon
    for food in lexicon.foods.values():
        is_source = {"nut", "seafood", "cheese", "seed"}.intersection(lexicon.parents(food))
        if is_source and keys_of(food.name) not in lexicon.idle_in_prose:
            assert food.allergens <= unlisted(f"Chop the {food.name}.", title=food.name), food


def test_a_food_of_the_list_may_go_by_a_shorter_name():
    assert unlisted("Toast the nuts.", ["1 cup walnuts"]) == set()
    assert unlisted("Warm the milk.", ["1 cup coconut milk"]) == set()
    assert unlisted("Brush with milk.", ["1 cup coconut milk"]) == {"dairy"}
    assert unlisted("Butter the tin.", ["1 cup peanut butter"]) == {"dairy"}


def test_a_title_accounts_for_a_prepared_food_but_not_for_a_plain_one():
    assert unlisted("Top with pesto.", title="Soup with Kale Pesto") == set()
    assert unlisted("Top with peanuts.", title="Peanut Noodles") == {"peanut"}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(WORDS)), st.sampled_from(["1 tomato", "1 cup walnuts", "1 egg"]))
def test_skipping_clauses_misses_nothing(words, line):
    text = " ".join(words).replace(" -", "-")
    with patch.object(READER, "_may_be_news", return_value=True):
        everything = unlisted(text, [line])
    assert unlisted(text, [line]) == everything
