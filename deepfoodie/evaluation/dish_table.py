"""`dishes.csv`: a row a dish, in the order of the user's data."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence

from deepfoodie.clustering.outcome import Placement
from deepfoodie.evaluation.mentions import Mention
from deepfoodie.examples import Example
from deepfoodie.ingredients.allergens import ALLERGEN_GROUPS
from deepfoodie.preparation.shards import StoredDish
from deepfoodie.spreadsheet import write_csv

HEADER = (
    *("id", "title", "group", "split", "labels", "ingredients", "allergens"),
    *("cluster", "cluster_name"),
    *(column for group in ALLERGEN_GROUPS for column in (group, f"{group} evidence")),
    "allergens_to_review",
)


def write_dish_table(
    address: str,
    dishes: Iterable[StoredDish],
    placed: Sequence[Example],
    placement: Placement,
    mentions: Iterable[Mention],
) -> None:
    """`placed` are the same dishes, in the placement's order."""
    clusters = dict(zip((dish.id for dish in placed), placement.clusters.tolist(), strict=True))
    review = defaultdict(list)
    for mention in mentions:
        review[mention.id].append(f"{', '.join(mention.groups)} ({mention.food}): {mention.clause}")

    def cells(dish: StoredDish) -> list[object]:
        cluster = clusters[dish.id]
        return [
            *(dish.id, dish.title, dish.group, dish.split),
            *("; ".join(items or ()) for items in (dish.labels, dish.foods, dish.allergens)),
            *(cluster, placement.space.names[cluster]),
            *(cell for group in ALLERGEN_GROUPS for cell in dish.allergen_state(group)),
            " | ".join(review.get(dish.id, ())),
        ]

    # Shards come in hash order, so the rows wait on disk to be sorted.
    with tempfile.TemporaryFile() as waiting:
        starts = {}
        for dish in dishes:
            starts[dish.row] = waiting.tell()
            waiting.write(json.dumps(cells(dish)).encode() + b"\n")

        def read(row: int) -> list[object]:
            waiting.seek(starts[row])
            return json.loads(waiting.readline())

        write_csv(address, HEADER, map(read, sorted(starts)))
