from hypothesis import given, settings
from hypothesis import strategies as st

from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.options import IngredientOptions

CAREFUL = Cleaner()
PUBLISHED = Cleaner(IngredientOptions(cleaner="nouns"))


def test_the_published_rules_merge_peanut_butter_into_butter():
    counts = {"butter": 9, "peanut butter": 3, "chunky peanut butter": 1, "salt": 5}
    assert PUBLISHED.merges(counts) == {"peanut butter": "butter", "chunky peanut butter": "butter"}


def test_unknown_names_join_by_two_words_then_by_one():
    counts = {"olive oil": 1, "zorb olive oil": 7, "tomato": 4, "zorb tomato": 2}
    assert CAREFUL.merges(counts) == {"zorb olive oil": "olive oil", "zorb tomato": "tomato"}


def test_known_foods_forms_and_allergens_stay_apart():
    names = ["tomato", "cherry tomato", "peanut zorb tomato", "butter", "zorb butter"]
    assert CAREFUL.merges(dict.fromkeys([*names, "zorb paste", "tomato dip", "dip"], 1)) == {}


NAMES = st.lists(
    st.sampled_from(["zorb", "blax", "peanut", "milk", "tomato", "oil"]), min_size=1, max_size=3
).map(" ".join)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(NAMES, st.integers(1, 9), max_size=12))
def test_merges_end_in_one_step_ignore_order_and_keep_allergens(counts):
    for cleaner in (CAREFUL, PUBLISHED):
        merges = cleaner.merges(counts)
        assert set(merges.values()) <= set(counts) - set(merges)
        assert merges == cleaner.merges(dict(reversed(counts.items())))
    for name, target in CAREFUL.merges(counts).items():
        assert CAREFUL.allergens_of(name) == CAREFUL.allergens_of(target)
