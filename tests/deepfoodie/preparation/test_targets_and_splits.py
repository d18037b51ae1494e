from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepfoodie.datasets.dish import Dataset, Dish
from deepfoodie.errors import UserError
from deepfoodie.preparation.options import IngestOptions, TargetOptions
from deepfoodie.preparation.splits import Splitter, families, split_key
from deepfoodie.preparation.targets import choose_target


def dataset(labels=lambda n: {}, count=20, **fields):
    return Dataset("table", [Dish(str(n), labels=labels(n), **fields) for n in range(count)])


def courses(n):
    return {"course": (("soup", "cake")[n % 2],)}


def test_ingredients_are_the_default_and_never_an_input():
    dishes = dataset(courses, title="t", text="x", photos=("p",), ingredients=("egg",))
    target = choose_target(dishes, TargetOptions())
    assert (target.name, target.modalities) == ("ingredients", ["photo", "title"])
    target = choose_target(dishes, TargetOptions(name="Course"))
    assert (target.kind, len(target.modalities)) == ("single", 4)
    assert choose_target(dishes, TargetOptions(), side_labels=True).name == "course"


@pytest.mark.parametrize(
    ("dishes", "options", "message"),
    [
        (dataset(lambda n: {"a": ("x",), "b": ("y",)}, title="t"), {}, "choices are: a, b"),
        (dataset(courses, title="t"), {"name": "tags"}, "It has: course"),
        (dataset(lambda n: {"a": ("x",)}, title="t"), {}, "the same a"),
        (dataset(courses, 4, title="t"), {}, "Only 4 dishes"),
        (dataset(photos=("p",)), {}, "nothing to learn"),
        (dataset(courses, title="t"), {"modalities": "photo"}, "have no photo"),
    ],
)
def test_a_target_that_cannot_be_learned_gets_a_reason(dishes, options, message):
    with pytest.raises(UserError, match=message):
        choose_target(dishes, TargetOptions(**options))


def test_tags_that_claim_an_absence_are_left_out_unless_asked_for():
    tags = ("Peanut Free", "Wheat/Gluten-Free", "No Sugar Added", "No-Cook", "Freeze/Chill")
    dishes = dataset(lambda n: {"tags": tags}, title="t")
    assert choose_target(dishes, TargetOptions()).values(dishes.dishes[0]) == tags[3:]
    assert choose_target(dishes, TargetOptions(absence_tags=True)).values(dishes.dishes[0]) == tags


def test_splits_have_their_shares_and_a_given_one_is_kept():
    hashed, given = (Splitter(IngestOptions(), 0, frozenset(s)) for s in ((), ("train", "test")))
    counts = Counter(hashed.split(str(n), None) for n in range(5000))
    assert counts["test"] == pytest.approx(500, abs=70)
    assert counts["validation"] == pytest.approx(500, abs=70)
    assert {given.split(str(n), "train") for n in range(200)} == {"train", "validation"}
    assert {given.split(str(n), "test") for n in range(200)} == {"test"}


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=20))
def test_copies_share_a_split_and_move_no_other_dish(links):
    splitter = Splitter(IngestOptions(validation_share=0.3, test_share=0.3), 0, frozenset())
    found = families([((str(a), ""), (str(b), "")) for a, b in links])
    splits = {n: splitter.split(str(n), None, found.get(str(n))) for n in range(31)}
    assert all(splits[a] == splits[b] for a, b in links)
    assert all(splits[n] == splitter.split(str(n), None) for n in splits if str(n) not in found)


def test_a_group_and_a_repeated_recipe_have_one_key():
    assert split_key(Dish("a", group="inn", photos=("p",))) == split_key(Dish("b", group="inn"))
    assert split_key(Dish("a", ingredients=("Egg", "salt"))) == split_key(
        Dish("b", ingredients=("salt", "egg"))
    )
