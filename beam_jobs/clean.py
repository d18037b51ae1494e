"""Raw ingredient lines to canonical foods and allergens, a shard at a time."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import apache_beam as beam

from beam_jobs.sharding import new_pipeline, spread
from deepfoodie import progress, storage
from deepfoodie.config import Config
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.lexicon import built_in_lexicon
from deepfoodie.preparation import shards
from deepfoodie.preparation.targets import INGREDIENTS

Fact = tuple[str, ...]
"""Something to count: its kind first, then what it is about."""


def clean(dishes: str, output: str, config: Config) -> None:
    target, numbers = shards.read_target(dishes), shards.shard_numbers(dishes)
    cleaner, staging = Cleaner(config.ingredients), storage.join(output, "staging")
    progress.begin("Cleaning ingredient lines", len(numbers))
    with new_pipeline(config.beam) as pipeline:
        cleaned = spread(pipeline, "Shards", numbers) | beam.Map(_clean, dishes, staging, cleaner)
        counts = cleaned | beam.FlatMapTuple(lambda _, facts: facts) | beam.CombinePerKey(sum)
        merges = counts | beam.combiners.ToDict() | beam.Map(_summarize, output, cleaner)
        is_target, merged = target.name == INGREDIENTS, beam.pvalue.AsSingleton(merges)
        _ = cleaned | beam.Keys() | beam.Map(_merge, staging, output, is_target, merged)
    storage.delete(staging)
    shards.write_target(output, target)


def _clean(number: int, source: str, staging: str, cleaner: Cleaner) -> tuple[int, list[Any]]:
    dishes = shards.read_shard(source, number)
    facts: Counter[Fact] = Counter()
    for dish in dishes:
        if not dish.lines:
            continue
        recipe = cleaner.clean_recipe(dish.lines)
        states = recipe.allergens.items()
        dish.foods = list(recipe.ingredients)
        dish.allergens = {group: s.evidence for group, s in states if s.state == "contains"}
        doubts = (s.evidence for _, s in states if s.state == "unknown")
        dish.doubt = None if recipe.understood else next(doubts, "")
        facts.update(_facts(recipe, in_training=dish.split == "train"))
    shards.write_shard(staging, number, dishes)
    progress.advance()
    return number, [(json.dumps(fact), count) for fact, count in facts.items()]


def _facts(recipe: Any, in_training: bool) -> Iterator[Fact]:
    yield ("dishes", "listed")
    if not recipe.understood:
        yield ("dishes", "unknown")
    yield from (("unknown", name) for name in recipe.unknown)
    if in_training:
        yield from (("food", name) for name in recipe.ingredients)
    for line in recipe.food_lines:
        yield ("line", line.ingredients[0])
        if len(line.names) == len(line.ingredients) == 1:
            yield ("written", line.ingredients[0], line.names[0].lower())


def _summarize(totals: dict[str, int], output: str, cleaner: Cleaner) -> dict[str, str]:
    """The counts are as many as the distinct names, not as the dishes."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    written: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, count in sorted(totals.items()):
        kind, name, *spelling = json.loads(key)
        if spelling:
            written[name][spelling[0]] = count
        else:
            counts[kind][name] = count
    merges = cleaner.merges(counts["food"])
    for name, into in merges.items():
        counts["line"][into] += counts["line"].pop(name, 0)
        written[into] += written.pop(name, Counter())
    summary = {
        "listed_dishes": counts["dishes"]["listed"],
        "unknown_dishes": counts["dishes"]["unknown"],
        "unknown_foods": counts["unknown"].most_common(30),
        "food_lines": counts["line"],
        "written_as": {food: names.most_common(8) for food, names in written.items()},
        "merges": merges,
    }
    shards.write_summary(output, summary)
    return merges


def _merge(number: int, staging: str, output: str, is_target: bool, merges: dict[str, str]) -> None:
    dishes = shards.read_shard(staging, number)
    for dish in dishes:
        dish.foods = list(dict.fromkeys(merges.get(food, food) for food in dish.foods))
        if is_target:
            # A photo may show that there is vinegar without showing which.
            families = built_in_lexicon().families(dish.foods)
            dish.labels = list(dict.fromkeys([*dish.foods, *families])) or None
    shards.write_shard(output, number, dishes)
