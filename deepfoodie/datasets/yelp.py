"""Kaggle's Yelp Restaurant Photo Classification: a dish for each photo of each restaurant."""

import re
from collections.abc import Iterator

from deepfoodie.datasets.cells import value_of
from deepfoodie.datasets.collection import Collection, photo_problem
from deepfoodie.datasets.columns import Labels, Request, find_column
from deepfoodie.datasets.dish import Dish, Split
from deepfoodie.datasets.folder import Folder, photo_name, split_in
from deepfoodie.datasets.photo_finder import PhotoFinder
from deepfoodie.datasets.table import Table
from deepfoodie.datasets.table_files import TABLE_SUFFIXES, read_table, suffix_of
from deepfoodie.errors import UserError
from deepfoodie.photos.decoding import PhotoError

ATTRIBUTES = (
    "good_for_lunch",
    "good_for_dinner",
    "takes_reservations",
    "outdoor_seating",
    "restaurant_is_expensive",
    "has_alcohol",
    "has_table_service",
    "ambience_is_classy",
    "good_for_kids",
)
"""In the order of their numbers in Kaggle's tables."""

_PAIRS = r"{}_photo_to_biz(_ids)?"
_ATTRIBUTE_BY_WORD = {word: name for n, name in enumerate(ATTRIBUTES) for word in (str(n), name)}


def side_of(file: str) -> Split | None:
    """Which side's photos and restaurants a file of this name pairs, if any."""
    sides: tuple[Split, ...] = ("train", "test")
    return next((side for side in sides if _is_table(file, _PAIRS.format(side))), None)


def read_yelp(folder: Folder, request: Request, only: Split | None = None) -> Collection | None:
    tables = [file for file in folder.files if suffix_of(file) in TABLE_SUFFIXES]
    pairs = {side: file for file in reversed(tables) if (side := side_of(file))}
    if not pairs:
        return None
    labels = {side: file for side in pairs for file in tables if _is_table(file, side)}
    if only or len(pairs) == 1:
        sides = [only] if only else list(pairs)
    elif request.for_prediction:
        sides = ["test"]
    else:
        # Kaggle keeps its test labels secret, and a million unlabelled pairs teach nothing.
        sides = ["train", "test"] if "test" in labels else ["train"]
    collection = Collection("yelp", {"photos": "photo_id", "group": "business_id"})
    by_restaurant = _labels(
        [read_table(folder.address_of(labels[s]), request) for s in sides if s in labels]
    )
    if by_restaurant:
        collection.columns["labels"] = ["labels"]
    for side in sides:
        table = read_table(folder.address_of(pairs[side]), request)
        own = [file for file in folder.files if split_in(file.partition("/")[0]) in (side, None)]
        finder = PhotoFinder(Folder(folder.address, own), request.options.allow_outside)
        _add_pairs(collection, table, finder, by_restaurant, side, keep_split=len(sides) > 1)
    paired = {dish.group for dish in collection.dishes}
    for restaurant in by_restaurant:
        if restaurant not in paired:
            collection.leave_out(restaurant, "the restaurant has labels but no photos")
    return collection


def _is_table(file: str, stem: str) -> bool:
    """Kaggle's archives unpack to `train.csv/train.csv` on Windows."""
    named = re.fullmatch(rf"(?:{stem}\.csv/)?{stem}\.\w+(\.gz)?", file, re.IGNORECASE)
    return bool(named) and suffix_of(file) in TABLE_SUFFIXES


def _add_pairs(
    collection: Collection,
    table: Table,
    finder: PhotoFinder,
    by_restaurant: dict[str, Labels],
    side: Split,
    keep_split: bool,
) -> None:
    split = side if keep_split else None
    restaurants: dict[str, str] = {}
    for number, name, restaurant in _rows(table, "photo_id", "business_id"):
        if not (name and restaurant):
            collection.leave_out(table.place(number), "it lacks a photo_id or a business_id")
            continue
        try:
            photos, problems = [finder.find(name, side)], []
        except PhotoError as error:
            photos, problems = [], [photo_problem(name, error)]
        group = restaurants.setdefault(restaurant, restaurant)  # one string for all its photos
        labels = by_restaurant.get(group, {})
        dish = Dish(photo_name(name), photos=tuple(photos), labels=labels, group=group, split=split)
        collection.add(dish, problems)
    for number, reason in table.faults:
        collection.leave_out(table.place(number), reason)


def _labels(tables: list[Table]) -> dict[str, Labels]:
    words: dict[str, list[str]] = {}
    for table in tables:
        table.require_every_row()
        rows = _rows(table, "business_id", "labels")
        own = {restaurant: re.findall(r"\w+", cell.lower()) for _, restaurant, cell in rows}
        # One empty cell says that none apply; a column of them, as in a submission form, nothing.
        words |= own if any(own.values()) else {}
    # Labels other than Yelp's nine are another set's in the same layout, and stay as written.
    is_yelp = all(word in _ATTRIBUTE_BY_WORD for own in words.values() for word in own)
    names = _ATTRIBUTE_BY_WORD if is_yelp else {}
    return {
        restaurant: {"attributes": tuple(dict.fromkeys(names.get(word, word) for word in own))}
        for restaurant, own in words.items()
    }


def _rows(table: Table, first: str, second: str) -> Iterator[tuple[int, str, str]]:
    one, other = find_column(table, first), find_column(table, second)
    if not (one and other):
        raise UserError(f"{table.describe()} Yelp's layout needs {first} and {second}.")
    firsts, seconds = map(value_of, table.columns[one]), map(value_of, table.columns[other])
    return zip(table.numbers, firsts, seconds, strict=True)
