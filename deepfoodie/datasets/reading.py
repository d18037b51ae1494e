"""Recognises the form of the user's data, and reads it as dishes. No photo is decoded here."""

import posixpath
from collections.abc import Sequence

from deepfoodie import storage
from deepfoodie.datasets import photo_folders, yelp
from deepfoodie.datasets.collection import Collection
from deepfoodie.datasets.columns import Request, check_named_columns
from deepfoodie.datasets.dish import Dataset, Dish
from deepfoodie.datasets.folder import Folder, is_photo, photo_name
from deepfoodie.datasets.options import DataOptions
from deepfoodie.datasets.recipe_files import read_recipe_file, read_recipe_files
from deepfoodie.datasets.side_labels import join_labels, read_side_table
from deepfoodie.datasets.table_dishes import DishTable
from deepfoodie.datasets.table_files import TABLE_SUFFIXES, suffix_of
from deepfoodie.datasets.table_search import find_dish_tables, no_content_error, open_dish_table
from deepfoodie.errors import UserError

_Read = tuple[Collection, list[DishTable]]
"""Dishes, and the tables that they came from."""


def read_dataset(address: str, options: DataOptions, target: str | None = None) -> Dataset:
    """DATA. A column that `target` names is read as a label, whatever it is called."""
    request = Request(options, target)
    side = read_side_table(options.labels, request) if options.labels else None
    collection, sources = _read(address, request)
    if sources:
        check_named_columns([s.table for s in sources] + ([side] if side else []), request)
    if side:
        join_labels(collection, sources, side, request)
    dataset = collection.finish()
    if options.group and not any(dish.group for dish in dataset.dishes):
        raise UserError(f"data.group: no dish of {address} has a value for {options.group!r}.")
    return dataset


def read_inputs(addresses: Sequence[str], options: DataOptions) -> Dataset:
    """What to predict on: photos, folders of photos, or anything that DATA can be."""
    request = Request(options, for_prediction=True)
    parts = [_read(a, request)[0] for a in dict.fromkeys(map(storage.absolute, addresses))]
    layouts = {part.layout for part in parts}
    collection = Collection(layouts.pop() if len(layouts) == 1 else "mixed")
    for part in parts:
        collection.extend(part)
    return collection.finish()


def _read(address: str, request: Request) -> _Read:
    address = storage.absolute(address)
    if storage.is_file(address):
        return _read_file(address, request)
    if not storage.is_folder(address):
        raise UserError(f"There is no file or folder {address}. Check the path.")
    return _read_folder(Folder.listed(address), request)


def _read_file(address: str, request: Request) -> _Read:
    parent, name = posixpath.split(address)
    could_be_table = suffix_of(name) in (*TABLE_SUFFIXES, ".txt")
    if is_photo(name) or (request.for_prediction and not could_be_table):
        collection = Collection("photos")
        collection.add(Dish(photo_name(name), photos=(address,)))
        return collection, []
    if suffix_of(name) in (".xls", ".ods", ".numbers"):
        raise UserError(f"{address} is in a format that is not read. Save it as xlsx or CSV.")
    side = yelp.side_of(name)
    if side and (restaurants := yelp.read_yelp(Folder.listed(parent), request, only=side)):
        return restaurants, []
    if recipe := read_recipe_file(address, request):
        return recipe, []
    return _read_tables([open_dish_table(address, request)])


def _read_folder(folder: Folder, request: Request) -> _Read:
    inner = folder.unwrapped()
    for read in (yelp.read_yelp, photo_folders.read_food101, photo_folders.read_texts_and_images):
        if collection := read(inner, request):
            return collection, []
    if recipes := read_recipe_files(folder, request):
        return _recipes_or_their_table(folder, recipes, request)
    sources, errors = find_dish_tables(folder, request)
    tables = _read_tables(sources) if sources else None
    if tables and any(source.has_dishes() for source in sources):
        return tables
    photos = photo_folders.read_photo_folders(folder)
    # Class folders often come with a table of class names or of statistics.
    if photos.layout == "class-folders":
        return photos, []
    if tables and any(source.has_content() for source in sources):
        return tables
    errors += map(no_content_error, sources)
    if photos.dishes and (request.for_prediction or request.options.labels or not errors):
        return photos, []
    if errors:
        raise UserError("\n".join(map(str, errors[:5])))
    held = f"holds {', '.join(folder.files[:5])}" if folder.files else "has no files"
    raise UserError(
        f"Found no dishes in {folder.address}, which {held}. Give a table (CSV, TSV, xlsx, Parquet"
        " or JSON), a folder of schema.org recipes, or folders of photos."
    )


def _recipes_or_their_table(folder: Folder, recipes: Collection, request: Request) -> _Read:
    """One recipe file beside a table of recipes is a stray."""
    if len(recipes.dishes) != 1:
        return recipes, []
    others = [file for file in folder.files if posixpath.splitext(file)[0] != recipes.dishes[0].id]
    try:
        sources, _ = find_dish_tables(Folder(folder.address, others), request)
    except UserError:
        if {suffix_of(file) for file in others} & (set(TABLE_SUFFIXES) - {".json"}):
            raise
        sources = []  # other JSON files are passed over
    if any("ingredients" in s.roles and len(s.table.numbers) > 1 for s in sources):
        return _read_tables(sources)
    return recipes, []


def _read_tables(sources: list[DishTable]) -> _Read:
    collection = Collection("table")
    for source in sources:
        collection.extend(source.read())
    return collection, sources
