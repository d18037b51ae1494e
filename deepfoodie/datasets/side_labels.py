"""Labels from a side table, joined to dishes of any layout."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from deepfoodie import storage
from deepfoodie.datasets.cells import SPREADSHEET_ERRORS, value_of
from deepfoodie.datasets.collection import Collection
from deepfoodie.datasets.columns import Labels, Request, Roles, find_column, find_roles, key_of
from deepfoodie.datasets.dish import Dish
from deepfoodie.datasets.folder import Folder, folded, photo_name, without_photo_suffix
from deepfoodie.datasets.table import Table
from deepfoodie.datasets.table_dishes import DishTable
from deepfoodie.datasets.table_files import TABLE_SUFFIXES, read_table, suffix_of
from deepfoodie.errors import UserError

_Match = tuple[str, list[list[int]]]
"""A column of the side table, and its rows for each dish."""


def read_side_table(address: str, request: Request) -> Table:
    address = storage.absolute(address)
    if storage.is_file(address):
        return read_table(address, request)
    files = [file for file in Folder.listed(address).files if suffix_of(file) in TABLE_SUFFIXES]
    if len(files) != 1:
        raise UserError(f"--labels takes a table, and {address} is not one. Check the path.")
    return read_table(storage.join(address, files[0]), request)


def join_labels(
    collection: Collection, sources: Sequence[DishTable], side: Table, request: Request
) -> None:
    """`sources` are the tables that the dishes came from, if any."""
    side.require_every_row()
    roles = find_roles(side, request)
    key, rows_by_dish = _best_match(collection.dishes, sources, side, roles, request)
    reader = DishTable(side, _roles_to_take(side, roles, key, request), request)
    labels, splits, groups = _labels_of(reader), reader.splits(), reader.values("group")
    for position, rows in enumerate(rows_by_dish):
        if rows:
            dish = collection.dishes[position]
            collection.dishes[position] = replace(
                dish,
                labels=dish.labels | _united([labels[row] for row in rows]),
                split=splits[rows[0]] or dish.split,
                group=groups[rows[0]] or dish.group,
            )
    names = [*collection.columns.get("labels", []), *reader.roles.get("label", [])]
    collection.columns |= reader.columns() | {"labels": list(dict.fromkeys(names)), "join": key}


def _labels_of(reader: DishTable) -> list[Labels]:
    rows = []
    for number, (labels, problems) in zip(reader.table.numbers, reader.labels(), strict=True):
        if problems:
            raise UserError(f"{reader.table.place(number)}, {problems[0]}. Correct that row.")
        rows.append(labels)
    return rows


def _united(rows: list[Labels]) -> Labels:
    """A side table may give a dish's tags one to a row."""
    united: Labels = {}
    for labels in rows:
        for name, values in labels.items():
            united[name] = tuple(dict.fromkeys(united.get(name, ()) + values))
    return united


def _roles_to_take(side: Table, roles: Roles, key: str, request: Request) -> Roles:
    taken = {role: roles[role] for role in ("label", "split", "group") if role in roles}
    if "label" not in taken and request.named("label") is None:
        # The file is there for its labels, whatever they are called.
        used = {key, *(column for columns in roles.values() for column in columns)}
        taken["label"] = [c for c in side.columns if c not in used and side.has_values(c)]
    if not any(taken.values()):
        raise UserError(f"{side.describe()} None holds labels: name one with --target COLUMN.")
    return {role: columns for role, columns in taken.items() if columns}


def _best_match(
    dishes: Sequence[Dish],
    sources: Sequence[DishTable],
    side: Table,
    roles: Roles,
    request: Request,
) -> _Match:
    payload = {*roles.get("label", []), *roles.get("split", [])}
    if request.options.join:
        keys = list(filter(None, [find_column(side, request.options.join)]))
    else:
        keys = [c for c in side.columns if c not in payload and not c.startswith("Unnamed: ")]

    def columns_of(*names: str) -> list[str]:
        return [column for name in names for column in roles.get(name, []) if column in keys]

    naming = columns_of("id", "photos")
    shared = [key for key in keys if any(find_column(s.table, key) for s in sources)]
    own = {
        "id": [dish.id for dish in dishes],
        "photo": [dish.photos[0] if dish.photos else "" for dish in dishes],
        "group": [dish.group or "" for dish in dishes],
        "title": [dish.title for dish in dishes],
    }
    # An id is trusted over a title, even one that matches more dishes.
    for tier in (
        [(key, _shared_values(sources, key)) for key in naming if key in shared],
        [(key, _shared_values(sources, key)) for key in shared],
        [(key, own[kind]) for key in naming or keys for kind in ("id", "photo")],
        [(key, own["title"]) for key in columns_of("title")],
        [(key, own["group"]) for key in keys if key_of(key) == "businessid"],
    ):
        matches = [_match(side, key, values) for key, values in tier]
        best = max(matches, key=_quality, default=None)
        if best and any(best[1]):
            return best
    found = " ".join(table.describe() for table in [side, *(s.table for s in sources[:1])])
    example = f" Dishes have ids such as {dishes[0].id!r}." if dishes else ""
    raise UserError(
        f"No row of the labels matches a dish. {found}{example}"
        " Give both a column with the same values, and name it with --set data.join=COLUMN."
    )


def _shared_values(sources: Sequence[DishTable], key: str) -> list[str]:
    values = []
    for source in sources:
        column = find_column(source.table, key)
        cells = source.table.columns[column] if column else None
        values += [value_of(cells[row]) if cells else "" for row in source.kept_rows]
    return values


def _match(side: Table, key: str, values: Sequence[str]) -> _Match:
    """Values match as they are, or by a looser form that only one value on each side has."""
    rows = defaultdict(list)
    for row, value in enumerate(map(value_of, side.columns[key])):
        if value and value not in SPREADSHEET_ERRORS:
            rows[value].append(row)
    wanted = set(values)
    for loosen in (without_photo_suffix, photo_name):
        theirs, ours = _by_loose_form(rows, loosen), _by_loose_form(wanted, loosen)
        for form in theirs.keys() & ours.keys():
            if theirs[form] not in wanted and _paths_agree(theirs[form], ours[form]):
                rows.setdefault(ours[form], rows[theirs[form]])
    return key, [rows.get(value, []) for value in values]


def _paths_agree(*paths: str) -> bool:
    """`images/pie/1.jpg` can be `pie/1`, but not `cake/1`."""
    tails = ("/" + folded(without_photo_suffix(path)).replace("\\", "/") for path in paths)
    shorter, longer = sorted(tails, key=len)
    return longer.endswith(shorter)


def _by_loose_form(values: Iterable[str], loosen: Callable[[str], str]) -> dict[str, str]:
    alike = defaultdict(list)
    for value in values:
        alike[folded(loosen(value))].append(value)
    return {form: found[0] for form, found in alike.items() if form and len(found) == 1}


def _quality(match: _Match) -> int:
    """How many dishes the column tells apart, so that `Image_Name` beats `year`."""
    return len({rows[0] for rows in match[1] if rows})
