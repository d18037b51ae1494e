"""DeepFoodie's two rules for merging names: by the last two words, then by the first or last."""

from collections.abc import Callable, Hashable, Iterable, Mapping

_Shared = Callable[[str], Iterable[Hashable]]


def published_merges(counts: Mapping[str, int]) -> dict[str, str]:
    """As published: each name folds into the commonest that shares its words."""

    def last_two(name: str) -> list[Hashable]:
        return [tuple(name.split()[-2:])]

    def first_or_last(name: str) -> list[Hashable]:
        return [("last", name.split()[-1]), ("first", name.split()[0])]

    return _apply(counts, [last_two, first_or_last], lambda name, target: True)


def careful_merges(
    counts: Mapping[str, int],
    is_known: Callable[[str], bool],
    allergens_of: Callable[[str], frozenset[str]],
    is_form: Callable[[str], bool],
) -> dict[str, str]:
    """The same rules, for unknown names alone, and never between names whose allergens differ.

    One shared word is weak evidence, so it must be the whole of the other name. In a name that ends
    in a form, such as "butter" or "dressing", what stands in front is the food: it needs two.
    """

    def last_two(name: str) -> list[Hashable]:
        return [(tuple(name.split()[-2:]), allergens_of(name))]

    def first_or_last(name: str) -> list[Hashable]:
        words = name.split()
        return [(word, allergens_of(name)) for word in (words[-1], words[0])]

    def rank(name: str) -> tuple[bool, int]:
        return not is_known(name), len(name.split())

    def allowed(name: str, target: str) -> bool:
        words, others = name.split(), target.split()
        if is_form(words[-1]):
            return others == words[-2:] and not is_known(name)
        return (others[-2:] == words[-2:] or len(others) == 1) and not is_known(name)

    return _apply(counts, [last_two, first_or_last], allowed, rank)


def _apply(
    counts: Mapping[str, int],
    rules: list[_Shared],
    allowed: Callable[[str, str], bool],
    rank: Callable[[str], tuple[int, ...]] = lambda name: (),
) -> dict[str, str]:
    """Under each rule, names go in order of rank and count, and join one that came before."""
    left = {name: count for name, count in counts.items() if name.split()}
    merges: dict[str, str] = {}
    for shared in rules:
        holders: dict[Hashable, list[str]] = {}
        folded = {}
        for name in sorted(left, key=lambda name: (rank(name), -left[name], name)):
            keys = list(shared(name))
            targets = (target for key in keys for target in holders.get(key, ()))
            if target := next((each for each in targets if allowed(name, each)), None):
                folded[name] = target
            else:
                for key in keys:
                    holders.setdefault(key, []).append(name)
        for name, target in folded.items():
            left[target] += left.pop(name)
        merges = {name: folded.get(target, target) for name, target in merges.items()} | folded
    return merges
