"""The lists of dishes that a person should look at."""

from deepfoodie.evaluation.mentions import unlisted_mentions
from deepfoodie.evaluation.suspects import duplicates
from deepfoodie.examples import Example
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.options import IngredientOptions
from deepfoodie.preparation.shards import StoredDish

CLEANER = Cleaner()


def recipe(lines, text, cleaner=CLEANER):
    cleaned = cleaner.clean_recipe(lines)
    states, foods = cleaned.allergens, list(cleaned.ingredients)
    allergens = {group: own.evidence for group, own in states.items() if own.state == "contains"}
    return StoredDish("a", 0, "", lines, text, [], None, None, "train", "a", foods, allergens)


def test_only_groups_that_the_lines_lack_are_listed():
    dish = recipe(["1 cup walnuts", "2 eggs"], "Beat the eggs. Dust with flour. Add the nuts.")
    [mention] = unlisted_mentions([dish, recipe([], "Dust with flour.")], CLEANER)
    assert (mention.groups, mention.clause) == (["gluten"], "Dust with flour")


def test_the_users_own_foods_are_looked_for():
    cleaner = Cleaner(IngredientOptions(foods=["zorb"], allergens={"zorb": ["sesame"]}))
    [mention] = unlisted_mentions([recipe(["1 tomato"], "Top with zorb.", cleaner)], cleaner)
    assert mention.groups == ["sesame"]


def test_duplicates_across_splits_come_first():
    found = duplicates(
        [
            Example("a", photos=("1",), family="a", split="train", labels=("x",)),
            Example("b", photos=("2",), family="a", split="train", labels=("y",)),
            Example("c", lines=("Egg", "milk"), photos=("3",), family="c", split="train"),
            Example("d", lines=("milk", "egg"), photos=("4",), family="d", split="test"),
            Example("e", photos=("5",), group="inn", family="group inn"),
            Example("f", photos=("6",), group="inn", family="group inn"),
        ]
    )
    first = [(own["ids"], own["shared"]) for own in found["first"]]
    assert first == [(["c", "d"], ["recipe"]), (["a", "b"], ["photo"])]
    assert (found["dishes"], found["across_splits"], found["labels_differ"]) == (4, 1, 1)
