"""Which column of a table plays which role."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from deepfoodie.datasets.cells import text_of
from deepfoodie.datasets.options import DataOptions
from deepfoodie.datasets.table import Table
from deepfoodie.errors import UserError

Labels = dict[str, tuple[str, ...]]
Roles = dict[str, list[str]]
"""Columns by role. The roles are the column settings of DataOptions."""

_PHOTO_WORDS = ("image", "photo", "picture", "img")
_PHOTO_ENDINGS = ("files", "names", "paths", "s", "name", "file", "filename", "path", "", "id")
ANY_FILE = ("filename", "filepath", "file", "path")
LIST_LABELS = ("labels", "tags", "categories", "cuisines", "keywords")
USUAL_NAMES: dict[str, tuple[str, ...]] = {
    "id": ("id", "uid", "uuid"),
    "title": ("title", "name", "dish", "recipe"),
    "ingredients": ("ingredients", "ingredient", "ingredientlines", "ingredientlist"),
    "text": ("instructions", "text", "directions", "steps", "method", "description"),
    "photos": (
        *(word + ending for ending in (*_PHOTO_ENDINGS, "url", "urls") for word in _PHOTO_WORDS),
        *ANY_FILE,
    ),
    "label": ("label", "category", "cuisine", "tag", "class", *LIST_LABELS),
    "group": (),
    "split": ("split", "partition", "subset"),
}
_NUMBERED = re.compile(rf"(?:str)?(ingredient|{'|'.join(_PHOTO_WORDS)})\d+")
_NOT_A_LIST = re.compile(r"[\d.,\s]*")


@dataclass(frozen=True)
class Request:
    """What the user asked of the readers."""

    options: DataOptions
    target: str | None = None
    for_prediction: bool = False
    """Inputs may then lack a named column, and their splits mean nothing."""

    def named(self, role: str) -> tuple[str, ...] | None:
        names = getattr(self.options, role)
        return tuple(filter(None, [names])) if isinstance(names, str) else names

    def label_name(self, column: str) -> str:
        """`--target "meal type"` finds its label in the column `Meal_Type`."""
        if self.target and key_of(self.target) == key_of(column):
            return self.target.lower()
        return column.lower()

    def header_words(self) -> set[str]:
        """The keys by which a header row is told from the rows around it."""
        named = [name for role in USUAL_NAMES for name in self.named(role) or ()]
        named += filter(None, [self.target, self.options.join])
        usual = [name for names in USUAL_NAMES.values() for name in names]
        return {*usual, *map(key_of, named), "businessid"}


def key_of(column: str) -> str:
    """`Recipe Name`, `recipe_name` and `NAME` are one name."""
    key = re.sub(r"[\W_]+", "", column.casefold())
    return re.sub(r"^(recipe|dish)(?=..)", "", key) or column


def find_column(table: Table, name: str) -> str | None:
    if name in table.columns:
        return name
    return next((column for column in table.columns if key_of(column) == key_of(name)), None)


def find_roles(table: Table, request: Request) -> Roles:
    """Roles that the table has. Of several photo columns, the reader keeps the fullest."""
    roles: Roles = {}
    for role in USUAL_NAMES:
        if (names := request.named(role)) is not None:
            found = list(filter(None, (find_column(table, name) for name in names)))
            if found or not names or not request.for_prediction:
                roles[role] = found
    # Labels may also be groups or ids, but a column given another role is never guessed.
    taken = {column for columns in roles.values() for column in columns}
    target = _target_column(table, request)
    free = [c for c in table.columns if c not in taken and c != target and table.has_values(c)]
    for role in USUAL_NAMES:
        if role not in roles:
            roles[role] = _guess(role, table, free)
    if target and target not in roles["label"]:
        roles["label"].append(target)
    return {role: roles[role] for role in USUAL_NAMES if roles[role]}


def check_named_columns(tables: Iterable[Table], request: Request) -> None:
    tables = list(tables)
    for role in USUAL_NAMES:
        for name in request.named(role) or ():
            if not any(find_column(table, name) for table in tables):
                found = " ".join(table.describe() for table in tables)
                raise UserError(f"data.{role}: there is no column {name!r}. {found}".strip())


def are_numbered(columns: list[str]) -> bool:
    return all(_NUMBERED.fullmatch(key_of(column)) for column in columns)


def _target_column(table: Table, request: Request) -> str | None:
    if not request.target or request.target.lower() == "ingredients":
        return None
    return find_column(table, request.target)


def _guess(role: str, table: Table, free: list[str]) -> list[str]:
    usual = [c for name in USUAL_NAMES[role] for c in free if key_of(c) == name]
    if role == "label":
        return usual
    if role == "photos":
        return usual + [c for c in free if are_numbered([c]) and "ingredient" not in key_of(c)]
    if role == "ingredients" and not usual:
        return _ingredients_by_part_of_name(table, free)
    alike = [column for column in usual if key_of(column) == key_of(usual[0])]
    # `id` wins over `recipe_id`, but nothing tells `Title` from `title`.
    plain = [column for column in alike if not column.lower().startswith(("recipe", "dish"))]
    return _the_one(role, table, plain or alike)


def _ingredients_by_part_of_name(table: Table, free: list[str]) -> list[str]:
    columns = [
        column
        for column in free
        if "ingredient" in key_of(column)
        and not re.search("quantit|amount|unit|main|primary", key_of(column))
        and not all(_NOT_A_LIST.fullmatch(text_of(cell)) for cell in table.columns[column])
    ]
    return columns if are_numbered(columns) else _the_one("ingredients", table, columns)


def _the_one(role: str, table: Table, columns: list[str]) -> list[str]:
    if any(table.columns[column] != table.columns[columns[0]] for column in columns[1:]):
        raise UserError(
            f"{table.address} has several columns that could be the {role}:"
            f" {', '.join(map(repr, columns))}. Choose one with --set data.{role}=COLUMN."
        )
    return columns[:1]
