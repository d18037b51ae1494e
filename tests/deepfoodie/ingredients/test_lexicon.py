import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepfoodie.errors import UserError
from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.lexicon import DATA, built_in_lexicon
from deepfoodie.ingredients.options import IngredientOptions
from deepfoodie.ingredients.tokens import keys_of

LEXICON = built_in_lexicon()
CLEANER = Cleaner()
ROWS = [row.split("\t") for row in (DATA / "foods.tsv").read_text("utf-8").splitlines()[1:]]
SYNONYMS = {word: row[0] for row in ROWS for cell in row[4:] for word in cell.split(", ")}
FOODS = sorted(set(LEXICON.foods) - set(SYNONYMS))


def cleaner(**options):
    return Cleaner(IngredientOptions(**options))


def test_the_table_is_consistent():
    assert len(LEXICON.foods) == len(ROWS) > 1000
    assert len(set(map(keys_of, SYNONYMS))) == sum(len(r[4].split(", ")) for r in ROWS if r[4:])
    for food in LEXICON.foods.values():
        assert food.allergens <= set(ALLERGEN_GROUPS)
        assert {*food.parts, *LEXICON.parents(food)} <= set(LEXICON.foods)


def test_every_spelling_gives_its_food_and_allergens():
    wrong = {}
    for written, name in ({food: food for food in FOODS} | SYNONYMS).items():
        line = CLEANER.clean_line(f"1 cup {written}")
        has_allergens = LEXICON.foods[name].allergens <= set(line.allergens)
        if line.ingredients != (name,) or not (line.understood and has_allergens):
            wrong[written] = line.ingredients
    assert not wrong


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from([food for food in FOODS if LEXICON.foods[food].allergens]),
    st.sampled_from(["rice", "2 tbsp sugar", "chopped parsley"]),
    st.sampled_from(["{0} or 1 cup {1}", "{1} (or {0})", "{1}, mixed with {0}", "{1} and 2 {0}"]),
)
def test_an_allergen_counts_wherever_it_stands(food, other, form):
    line = CLEANER.clean_line(form.format(food, other))
    assert LEXICON.foods[food].allergens <= set(line.allergens)


def test_users_add_foods_synonyms_and_allergens():
    own = cleaner(
        foods="zorblax paste, peanut crunch",
        synonyms={"ZB": "zorblax paste"},
        allergens={"zorblax paste": "Sesame, milk"},
    )
    line = own.clean_line("2 tbsp zb")
    assert (line.ingredients, line.allergens) == (("zorblax paste",), ("dairy", "sesame"))
    assert line.understood
    assert own.clean_line("peanut crunch").allergens == ("peanut",)
    assert not Cleaner().clean_line("zb").understood


def test_a_users_allergen_reaches_kinds_and_compounds():
    own = cleaner(allergens={"basil": "celery"})
    assert all("celery" in own.clean_line(line).allergens for line in ("Thai basil", "pesto"))


def test_neither_a_synonym_nor_a_stop_word_hides_an_allergen():
    own = cleaner(synonyms={"peanut oil": "vegetable oil"}, stop_words="butter, bespoke")
    oil, butter = own.clean_line("groundnut oil"), own.clean_line("bespoke butter")
    assert (oil.ingredients, oil.allergens) == (("vegetable oil",), ("peanut",))
    assert (butter.ingredients, butter.allergens, butter.understood) == ((), ("dairy",), True)


def test_a_synonym_can_rename_a_food():
    own = cleaner(synonyms={"eggplant": "aubergine", "cilantro": "green coriander"})
    recipe = own.clean_recipe(["2 eggplants", "1 brinjal", "fresh coriander"])
    assert recipe.ingredients == ("aubergine", "green coriander")


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"allergens": {"milk": "diary"}}, ValueError, "no allergen group"),
        ({"allergens": {"penut": "peanut"}}, UserError, "penut"),
        ({"synonyms": {"zb": "zorblax"}}, UserError, "ingredients.foods"),
        ({"foods": "..."}, UserError, "no word"),
    ],
)
def test_faults_in_the_config_name_their_cause(options, error, cause):
    with pytest.raises(error, match=cause):
        cleaner(**options)


def test_a_food_belongs_to_its_families_short_of_the_broadest():
    lexicon = built_in_lexicon()
    assert lexicon.broad <= set(lexicon.foods)
    assert lexicon.families(["rice vinegar", "feta cheese", "carrot", "zork"]) == [
        "vinegar",
        "cheese",
    ]
