"""Allergens that only a recipe's instructions name, for a person to review."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.prose import foods_in_prose
from deepfoodie.ingredients.tokens import keys_of
from deepfoodie.preparation.shards import StoredDish


@dataclass(frozen=True)
class Mention:
    """A food in a dish's instructions, with the groups that no ingredient line accounts for."""

    id: str
    title: str
    food: str
    groups: list[str]
    clause: str


def unlisted_mentions(dishes: Iterable[StoredDish], cleaner: Cleaner) -> Iterator[Mention]:
    lexicon = cleaner.lexicon
    by_first_word, keys_of_word = defaultdict(list), lru_cache(1 << 16)(keys_of)
    for keys, food in lexicon.spellings.items():
        if food.allergens:
            by_first_word[keys[0]].append((frozenset(keys), food.allergens))

    def worth_reading(sentence: str, listed: set[str]) -> bool:
        """Reading is slow, and few sentences hold every word of a food that would be news."""
        words = set(chain.from_iterable(map(keys_of_word, sentence.split())))
        return any(
            keys <= words and not groups <= listed
            for word in by_first_word.keys() & words
            for keys, groups in by_first_word[word]
        )

    for dish in dishes:
        if not (dish.lines and dish.text):
            continue
        listed, sentences = set(dish.allergens), re.split(r"\.\s|\n", dish.text)
        text = "\n".join(sentence for sentence in sentences if worth_reading(sentence, listed))
        found = defaultdict(list)
        # Its foods stand in for its lines: they recur, so the cleaner has read them before.
        for group, clause in cleaner.allergens_in_text(text, dish.foods).items():
            if group not in listed:
                foods = (f.name for _, f in foods_in_prose(clause, lexicon) if group in f.allergens)
                found[next(foods, group), clause].append(group)
        for (name, clause), groups in found.items():
            yield Mention(dish.id, dish.title, name, groups, clause)
