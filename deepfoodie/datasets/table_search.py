"""Which of a folder's tables hold the dishes."""

import posixpath
import re

from deepfoodie import storage
from deepfoodie.datasets.cells import split_named
from deepfoodie.datasets.columns import CONTENT_ROLES, Request, find_roles
from deepfoodie.datasets.folder import Folder, split_in
from deepfoodie.datasets.table_dishes import DishTable
from deepfoodie.datasets.tables import TABLE_SUFFIXES, read_table, suffix_of
from deepfoodie.errors import UserError

_MAX_TABLES = 200
_SHARD = re.compile(r"-\d+-of-\d+")


def open_dish_table(address: str, request: Request, folder: Folder | None = None) -> DishTable:
    table = read_table(address, request)
    if not table.numbers:
        table.require_every_row()
        raise UserError(f"{address} has no rows. A table needs a header, then a row a dish.")
    roles = find_roles(table, request)
    could_name_photos = folder and folder.photos and "id" in roles
    if not could_name_photos and not any(role in roles for role in CONTENT_ROLES):
        raise no_content_error(DishTable(table, roles, request))
    return DishTable(table, roles, request, folder)


def no_content_error(source: DishTable) -> UserError:
    return UserError(
        f"{source.table.describe()} None is known to hold ingredients, photos, titles or text."
        " Name them with --set data.ingredients=COLUMN, data.photos, data.title or data.text."
    )


def find_dish_tables(folder: Folder, request: Request) -> tuple[list[DishTable], list[UserError]]:
    """The topmost tables of dishes, and why the tables that were passed over are none."""
    side = request.options.labels and storage.absolute(request.options.labels)
    files = [
        file
        for file in folder.files
        if suffix_of(file) in TABLE_SUFFIXES and folder.address_of(file) != side
    ]
    errors: list[UserError] = []
    for depth in sorted({file.count("/") for file in files}):
        level = [file for file in files if file.count("/") == depth]
        if len(level) > _MAX_TABLES:  # a file a dish, not a table
            level = [file for file in level if suffix_of(file) != ".json"]
        found = {}
        for file in level:
            try:
                below = folder.below(posixpath.dirname(file))
                found[file] = open_dish_table(folder.address_of(file), request, below)
            except UserError as error:
                if _is_one_of_the_splits(file, level):
                    raise
                errors.append(error)
        if found:
            return _chosen(folder, found), errors
    return [], errors


def _is_one_of_the_splits(file: str, level: list[str]) -> bool:
    """Passing over a damaged `test.csv` beside `train.csv` would silently lose the split."""
    return bool(split_in(file)) and any(
        other != file and split_in(other) and _family(other) == _family(file) for other in level
    )


def _family(file: str) -> str:
    """The name without its split, shard number and format."""
    stem = _SHARD.sub("", posixpath.splitext(file.lower().removesuffix(".gz"))[0])
    return " ".join(word for word in re.split(r"[\W_]+", stem) if not split_named(word))


def _chosen(folder: Folder, found: dict[str, DishTable]) -> list[DishTable]:
    def richness(source: DishTable) -> tuple[bool, bool]:
        return "ingredients" in source.roles, any(r in source.roles for r in CONTENT_ROLES)

    # A table of tags or of photo credits may lie beside the recipes.
    best = max(map(richness, found.values()))
    families = {_family(file) for file, source in found.items() if richness(source) == best}
    found = {file: source for file, source in found.items() if _family(file) in families}
    parts = {(split_in(file), *_SHARD.findall(file)) for file in found}
    if len(families) > 1 or len(parts) < len(found):
        raise UserError(
            f"{folder.address} holds several tables of dishes: {', '.join(list(found)[:20])}."
            " Give the path of the one to read. A table of labels goes after --labels."
        )
    # A lone train.csv is not a split.
    if len({split_in(file) for file in found}) > 1:
        for file, source in found.items():
            source.split = split_in(file)
    order = {"train": 0, None: 1, "validation": 2, "test": 3}
    return sorted(found.values(), key=lambda source: order[source.split])
