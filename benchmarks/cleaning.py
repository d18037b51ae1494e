"""Vocabulary, unknown dishes and speed of the cleaner: python benchmarks/cleaning.py RECIPES.csv

The table needs an `Ingredients` column of Python lists, as Kaggle's Epicurious set has.
"""

import ast
import csv
import random
import sys
import time
from collections import Counter
from pathlib import Path

from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.tagger import use_packaged_tagger

VOCABULARY_SIZE = 1000
FEWEST_DISHES = 5
TIMED_LINES = 3000


def report_vocabulary(lists: list[list[str]]) -> None:
    cleaner = Cleaner()
    recipes = list(map(cleaner.clean_recipe, lists))
    merges = cleaner.merges(Counter(name for recipe in recipes for name in recipe.ingredients))
    dishes = Counter(
        food for recipe in recipes for food in {merges.get(n, n) for n in recipe.ingredients}
    )
    vocabulary = {food for food, n in dishes.most_common(VOCABULARY_SIZE) if n >= FEWEST_DISHES}
    lines = [line for recipe in recipes for line in recipe.food_lines]
    covered = sum(all(merges.get(n, n) in vocabulary for n in line.ingredients) for line in lines)
    unknown = sum(not recipe.understood for recipe in recipes)
    print(f"{len(recipes):,} dishes, {len(lines):,} food lines, {len(merges)} names merged")
    print(f"vocabulary: {len(vocabulary)} foods, covering {covered / len(lines):.1%} of food lines")
    print(f"unknown dishes: {unknown / len(recipes):.1%}")


def report_speed(lists: list[list[str]]) -> None:
    """Both are loaded first, and no line repeats, so that the cleaner's cache is no help."""
    use_packaged_tagger()
    from ingredient_parser import parse_ingredient

    distinct = sorted({line for lines in lists for line in lines if line.strip()})
    sample = random.Random(0).sample(distinct, min(TIMED_LINES, len(distinct)))
    parse_ingredient("1 egg")
    seconds = []
    for function in (parse_ingredient, Cleaner().clean_line):
        start = time.process_time()
        for line in sample:
            function(line)
        seconds.append(time.process_time() - start)
    parser, ours = (len(sample) / each for each in seconds)
    print(f"lines a CPU-second: {ours:,.0f}, the parser {parser:,.0f}: {ours / parser:.1f}x")


def main(table: str) -> None:
    with Path(table).open(encoding="utf-8", newline="") as file:
        lists = [ast.literal_eval(row["Ingredients"]) for row in csv.DictReader(file)]
    report_speed(lists)
    report_vocabulary(lists)


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
