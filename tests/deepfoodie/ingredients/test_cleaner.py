import pickle
import subprocess
import sys

import pytest

from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS, AllergenState
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.options import IngredientOptions

CLEANER = Cleaner()


def test_a_recipe_has_a_state_and_evidence_for_every_group():
    recipe = CLEANER.clean_recipe(["For the egg wash:", "2 eggs", "salt", "1 egg"])
    assert recipe.ingredients == ("egg", "salt")
    assert len(recipe.food_lines) == 3
    assert tuple(recipe.allergens) == ALLERGEN_GROUPS
    assert recipe.allergens["egg"] == AllergenState("contains", "2 eggs")
    assert recipe.allergens["dairy"] == AllergenState("not listed")


@pytest.mark.parametrize("lines", [[], [""], ["Garnish:"], ["salt", "n/a"], ["salt", "花生"]])
def test_unknown_is_never_safe(lines):
    assert {each.state for each in CLEANER.clean_recipe(lines).allergens.values()} == {"unknown"}


def test_an_unknown_food_leaves_known_allergens_standing():
    recipe = CLEANER.clean_recipe(["milk", "1 cup zorblax paste"])
    assert recipe.unknown == ("zorblax paste",)
    assert recipe.allergens["dairy"].state == "contains"
    assert recipe.allergens["egg"] == AllergenState("unknown", "1 cup zorblax paste")


def test_without_looks_further_than_with():
    lines = ["cheddar or tofu", "2 tbsp pesto"]
    assert CLEANER.listed_foods(lines) == {"cheddar cheese", "cheese", "pesto"}
    assert {"cheese", "milk", "tofu", "pine nut", "nut", "basil"} <= CLEANER.foods_in(lines)
    assert not {"butter", "milk"} & CLEANER.foods_in(["vegan puff pastry", "peanut butter"])


@pytest.mark.parametrize(
    ("word", "meaning"),
    [
        ("Peanuts", ("allergen", "peanut")),
        ("tree_nuts", ("allergen", "tree nut")),
        ("sulphites", ("allergen", "sulfite")),
        ("aubergines", ("food", "eggplant")),
        ("oil", ("food", "oil")),
        ("smoked cheddar", ("food", "cheddar cheese")),
        ("zorblax", None),
        ("salt and pepper", None),
        ("", None),
    ],
)
def test_resolve(word, meaning):
    assert CLEANER.resolve(word) == meaning


def test_facts_of_a_food():
    assert CLEANER.parents("gorgonzola cheese") == ("blue cheese", "cheese")
    assert CLEANER.allergens_of("tahini") == ("sesame",)
    assert CLEANER.allergens_of("peanut zorblax") == ("peanut",)


def test_a_cleaner_travels_to_workers():
    own = pickle.loads(pickle.dumps(Cleaner(IngredientOptions(foods="zorblax"))))
    assert own.clean_line("zorblax").understood


def test_the_published_cleaner_keeps_nouns_and_still_reads_allergens():
    line = Cleaner(IngredientOptions(cleaner="nouns")).clean_line("2 cups finely grated cheese")
    assert (line.ingredients, line.allergens) == (("cheese",), ("dairy",))


def test_nltk_loads_late_and_never_downloads():
    script = """
import sys
from deepfoodie.ingredients.cleaner import clean
clean(["2 eggs"])
assert "nltk" not in sys.modules
import nltk.downloader
nltk.data.path.clear()
nltk.downloader.download = nltk.download = None
assert clean(["1 chicken, thoroughly eviscerated"])[0].understood
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
