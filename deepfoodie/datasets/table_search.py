"""Which of a folder's tables hold the dishes."""

import posixpath
import re

from deepfoodie import storage
from deepfoodie.datasets.cells import split_named
from deepfoodie.datasets.columns import Request, find_roles
from deepfoodie.datasets.folder import Folder, split_in
from deepfoodie.datasets.table import NotDishes, Table
from deepfoodie.datasets.table_dishes import DishTable
from deepfoodie.datasets.table_files import TABLE_SUFFIXES, read_table, suffix_of
from deepfoodie.errors import UserError

_MAX_TABLES = 200
_SHARD = re.compile(r"-\d+-of-\d+")


def open_dish_table(address: str, request: Request, folder: Folder | None = None) -> DishTable:
    table = read_table(address, request)
    if not table.numbers:
        cause = f" (row {table.faults[0][0]}: {table.faults[0][1]})" if table.faults else ""
        raise NotDishes(f"{address} has no rows{cause}. It needs a header and a row a dish.")
    source = DishTable(table, find_roles(table, request), request, folder)
    could_name_photos = folder and folder.photos and "id" in source.roles
    if not could_name_photos and not source.has_content():
        raise no_content_error(source)
    return source


def no_content_error(source: DishTable) -> NotDishes:
    return NotDishes(
        f"{source.table.describe()} None is known to hold ingredients, photos, titles or text."
        " Name them with --set data.ingredients=COLUMN, data.photos, data.title or data.text."
    )


def find_dish_tables(folder: Folder, request: Request) -> tuple[list[DishTable], list[UserError]]:
    """The topmost tables of dishes, and why the tables that were passed over are none."""
    side = request.options.labels and storage.absolute(request.options.labels)
    files = [
        file
        for file in folder.files
        if suffix_of(file) in TABLE_SUFFIXES
        and folder.address_of(file) != side
        and "sample_submission" not in file.lower()
    ]
    found: dict[str, DishTable] = {}
    errors: dict[str, UserError] = {}
    for depth in sorted({file.count("/") for file in files}):
        level = [file for file in files if file.count("/") == depth]
        if len(level) > _MAX_TABLES:  # a file a photo, not a table
            level = [file for file in level if suffix_of(file) != ".json"]
        for file in level:
            below = folder.below(posixpath.dirname(file))
            try:
                address = folder.address_of(file)
                found[file] = open_dish_table(address, request, below if below.photos else folder)
            except UserError as error:
                errors[file] = error
        if any(source.has_dishes() for source in found.values()):
            break
    # A one-record JSON file with just a name is a manifest or a photo's sidecar.
    found = {file: s for file, s in found.items() if s.has_dishes() or not _is_sidecar(s.table)}
    for file, problem in errors.items():
        if _is_needed(file, problem, found):
            raise problem
    return _chosen(folder, found) if found else [], list(errors.values())


def _is_needed(file: str, problem: UserError, found: dict[str, DishTable]) -> bool:
    """Whether passing over a file could lose a split, or leave a lesser table in its place."""
    if split_in(file) and _family(file) in map(_family, found):
        return True
    has_recipes = any("ingredients" in source.roles for source in found.values())
    return not isinstance(problem, NotDishes) and not has_recipes


def _is_sidecar(table: Table) -> bool:
    return suffix_of(table.address) == ".json" and len(table.numbers) == 1


def _family(file: str) -> str:
    """The name without its split, shard number and format."""
    stem = _SHARD.sub("", posixpath.splitext(file.lower().removesuffix(".gz"))[0])
    return " ".join(word for word in re.split(r"[\W_]+", stem) if not split_named(word))


def _chosen(folder: Folder, found: dict[str, DishTable]) -> list[DishTable]:
    def richness(source: DishTable) -> tuple[bool, ...]:
        return "ingredients" in source.roles, source.has_dishes(), source.has_content()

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
