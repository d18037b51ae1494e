"""Dishes as a reader gathers them, and their way to a Dataset with unique ids."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from deepfoodie.datasets.cells import tidied
from deepfoodie.datasets.dish import Dataset, Dish, Rejection
from deepfoodie.datasets.folder import folded, photo_name

MAX_LINE_CHARACTERS = 5_000
KEPT = "the dish is kept without it"
LEFT_OUT = "the dish is left out"


def photo_problem(name: str, reason: object) -> str:
    return f"photo {name[:200]}: {reason}"


def has_content(dish: Dish) -> bool:
    # A group's row still carries the group's labels.
    return bool(dish.photos or dish.title or dish.ingredients or dish.text or dish.group)


@dataclass
class Collection:
    layout: str
    columns: dict[str, str | list[str]] = field(default_factory=dict)
    dishes: list[Dish] = field(default_factory=list)
    _problems: list[tuple[int | str, str]] = field(default_factory=list)
    """Reasons by a kept dish's position, as its id may yet change, or by a name."""

    def add(self, dish: Dish, problems: Iterable[str] = ()) -> bool:
        """Says whether the dish is kept. One without an id gets a hash of its content."""
        problems = list(problems)
        if not (dish.id and dish.id.isprintable()):  # a file's name may hold any bytes
            dish = replace(dish, id=tidied(dish.id) or _content_hash(dish))
        longest = max(map(len, dish.ingredients), default=0)
        if longest > MAX_LINE_CHARACTERS:
            # The whole list goes: the rest of it would pass for complete, and hide an allergen.
            dish = replace(dish, ingredients=())
            problems.append(
                f"ingredient list: a line has {longest:,} characters,"
                f" over the limit of {MAX_LINE_CHARACTERS:,}"
            )
        if not has_content(dish):
            self.leave_out(dish.id, "; ".join(problems) or "no photo, title, ingredients or text")
            return False
        self._problems += [(len(self.dishes), f"{problem}; {KEPT}") for problem in problems]
        self.dishes.append(dish)
        return True

    def leave_out(self, name: str, reason: str) -> None:
        self._problems.append((name, f"{reason}; {LEFT_OUT}"))

    def extend(self, other: "Collection") -> None:
        offset = len(self.dishes)
        self._problems += [(w + offset if isinstance(w, int) else w, r) for w, r in other._problems]
        self.dishes += other.dishes
        self.columns = other.columns | self.columns

    def finish(self) -> Dataset:
        dishes = _with_one_spelling_a_label(_with_unique_ids(self.dishes))
        rejected = [
            Rejection(dishes[which].id if isinstance(which, int) else which, reason)
            for which, reason in self._problems
        ]
        return Dataset(self.layout, dishes, rejected, self.columns)


def _content_hash(dish: Dish) -> str:
    """Without labels or folders, so that a dish keeps its id when unlabelled or moved."""
    photos = list(map(photo_name, dish.photos))
    content = ascii((dish.title, dish.ingredients, dish.text, photos, dish.group))
    return hashlib.sha256(content.encode()).hexdigest()[:12]


def _with_unique_ids(dishes: list[Dish]) -> list[Dish]:
    """Every party to a clash gets a suffix from its content, so the rows' order is no matter."""
    counts = Counter(dish.id for dish in dishes)
    clashing = [position for position, dish in enumerate(dishes) if counts[dish.id] > 1]
    taken = Counter(counts.keys())
    dishes = list(dishes)
    for position in sorted(clashing, key=lambda position: repr(dishes[position])):
        dish = dishes[position]
        digest = _content_hash(dish)
        unique = stem = dish.id if dish.id == digest else f"{dish.id}-{digest[:6]}"
        while unique in taken:
            taken[stem] += 1
            unique = f"{stem}-{taken[stem]}"
        taken[unique] = 1
        dishes[position] = replace(dish, id=unique)
    return dishes


def _label_key(value: str) -> str:
    return " ".join(folded(value).split()).removesuffix(".")


def _with_one_spelling_a_label(dishes: list[Dish]) -> list[Dish]:
    """`Thai` and `thai` are one class, under the commoner spelling."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for labels, count in Counter(item for dish in dishes for item in dish.labels.items()).items():
        for value in labels[1]:
            counts[labels[0]][value] += count
    usual: dict[tuple[str, str], str] = {}
    for name, values in counts.items():
        for value in sorted(values, key=lambda value: (-values[value], value)):
            usual.setdefault((name, _label_key(value)), value)
    if len(usual) == sum(map(len, counts.values())):
        return dishes

    def respelled(name: str, values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(usual[name, _label_key(value)] for value in values))

    return [
        replace(dish, labels={name: respelled(name, v) for name, v in dish.labels.items()})
        for dish in dishes
    ]
