"""How much of each allergen group a photo finds, and what only a recipe's instructions name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from scipy.stats import binomtest

from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS
from deepfoodie.ingredients.cleaner import Cleaner
from deepfoodie.ingredients.prose import foods_in_prose
from deepfoodie.ingredients.tokens import keys_of
from deepfoodie.preparation.shards import StoredDish
from deepfoodie.preparation.targets import INGREDIENTS
from deepfoodie.training.calibration import chosen
from deepfoodie.training.data import TrainingData
from deepfoodie.training.outcome import Round


def allergen_recall(
    scored: Round, data: TrainingData, dishes: Iterable[StoredDish], cleaner: Cleaner
) -> dict[str, Any] | None:
    """The truth is the recipe's own lines, so a food too rare for the vocabulary is a miss."""
    for method, probabilities in zip(scored.methods, scored.probabilities, strict=True):
        if method["chosen"] and list(method["modalities"]) == ["photo"]:
            picked = chosen(probabilities, method["threshold"])
            break
    else:
        return None
    if data.target.name != INGREDIENTS:
        return None
    holds: defaultdict[str, set[str]] = defaultdict(set)
    for dish in dishes:
        if dish.split == "test":
            holds[(data.target.grouped and dish.group) or dish.id].update(dish.allergens)
    seen = [bool(data.examples[row].photos) for row in scored.rows]
    truth = _table(holds[data.examples[row].id] for row in scored.rows)[seen]
    said = picked[seen] @ _table(map(cleaner.allergens_of, data.target.labels))
    counts = (table.sum(0).tolist() for table in (truth, said, truth & said))
    groups = [
        {
            "group": group,
            "dishes": true,
            "found": right,
            "recall": _share(right, true),
            "precision": _share(right, named),
        }
        for group, true, named, right in zip(ALLERGEN_GROUPS, *counts, strict=True)
    ]
    return {"method": method["id"], "test_dishes": len(truth), "groups": groups}


def _table(rows: Iterable[Iterable[str]]) -> np.ndarray:
    return np.array([[group in own for group in ALLERGEN_GROUPS] for own in map(set, rows)])


def _share(part: int, whole: int) -> dict[str, float] | None:
    """Wilson's interval, which stays wide for three of three, where a bootstrap's would not."""
    if not whole:
        return None
    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return {"value": round(part / whole, 5), "low": round(low, 5), "high": round(high, 5)}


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
