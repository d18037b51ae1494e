"""Dishes from the rows of a table."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from deepfoodie.datasets import cells
from deepfoodie.datasets.collection import Collection, photo_problem
from deepfoodie.datasets.columns import (
    ANY_FILE,
    LIST_LABELS,
    Labels,
    Request,
    Roles,
    are_numbered,
    key_of,
)
from deepfoodie.datasets.dish import Dish, Split
from deepfoodie.datasets.folder import Folder, is_photo, is_url, photo_name
from deepfoodie.datasets.photo_finder import PhotoFinder
from deepfoodie.datasets.table import Table
from deepfoodie.errors import UserError
from deepfoodie.photos.decoding import PhotoError


@dataclass(slots=True)
class _Photos:
    """What one row's photo cells came to."""

    names: list[str] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


@dataclass
class DishTable:
    table: Table
    roles: Roles
    request: Request
    folder: Folder | None = None
    """The table's folder, if it has been listed already."""
    split: Split | None = None
    """What the file's name says."""
    kept_rows: list[int] = field(default_factory=list)

    def read(self) -> Collection:
        splits = [split or self.split for split in self.splits()]
        photos = self._photos(splits)
        collection = Collection("table", self.columns())
        rows = zip(
            self.values("id"),
            self.values("title"),
            self._ingredients(),
            self._texts(),
            photos,
            self.labels(),
            self.values("group"),
            splits,
            strict=True,
        )
        for row, (key, title, listed, text, shown, labelled, group, split) in enumerate(rows):
            (lines, list_problems), (labels, label_problems) = listed, labelled
            addresses = tuple(dict.fromkeys(shown.addresses))
            key = key or next(map(photo_name, filter(_is_file_name, shown.names)), "")
            dish = Dish(key, title, lines, text, addresses, labels, group or None, split)
            if collection.add(dish, shown.problems + list_problems + label_problems):
                self.kept_rows.append(row)
        for number, reason in self.table.faults:
            collection.leave_out(self.table.place(number), reason)
        return collection

    def has_dishes(self) -> bool:
        """Beyond doubt: many a table that is not of dishes has names or text."""
        return "ingredients" in self.roles or "photos" in self.roles

    def has_content(self) -> bool:
        return self.has_dishes() or "title" in self.roles or "text" in self.roles

    def columns(self) -> dict[str, str | list[str]]:
        return {
            "labels" if role == "label" else role: (
                columns if role == "label" or len(columns) > 1 else columns[0]
            )
            for role, columns in self.roles.items()
        }

    def values(self, role: str) -> list[str]:
        if role not in self.roles:
            return [""] * len(self.table.numbers)
        return list(map(cells.value_of, self.table.columns[self.roles[role][0]]))

    def splits(self) -> list[Split | None]:
        words = self.values("split")
        splits = [cells.split_named(word) for word in words]
        for number, word, split in zip(self.table.numbers, words, splits, strict=True):
            if word and not split and not self.request.for_prediction:
                raise UserError(
                    f"{self.table.place(number)}: {self.roles['split'][0]} is {word[:40]!r}, not"
                    " train, validation or test. Correct it, or pass over the column with"
                    " --set data.split="
                )
        return splits

    def labels(self) -> Iterator[tuple[Labels, list[str]]]:
        """Each row's labels and problems. An empty cell is unlabelled; `[]` is "none apply"."""
        columns = list(filter(self.table.has_values, self.roles.get("label", [])))
        # Under a name in the singular, "Soups, Stews" is one class.
        separators = [
            cells.separator_in(self.table.columns[c], "|;," if key_of(c) in LIST_LABELS else "|;")
            for c in columns
        ]
        names = list(map(self.request.label_name, columns))
        for row in range(len(self.table.numbers)):
            labels, problems = {}, []
            for column, name, separator in zip(columns, names, separators, strict=True):
                cell = self.table.columns[column][row]
                try:
                    if cell == [] or cells.value_of(cell):
                        labels[name] = cells.values_of(cell, separator)
                except cells.CellError as error:
                    problems.append(f"{column}: the cell {error}")
            yield labels, problems

    def _cells(self, role: str) -> Iterator[list[object]]:
        columns = [self.table.columns[column] for column in self.roles.get(role, [])]
        return ([column[row] for column in columns] for row in range(len(self.table.numbers)))

    def _texts(self) -> Iterator[str]:
        return ("\n".join(filter(None, map(cells.prose_of, row))) for row in self._cells("text"))

    def _ingredients(self) -> Iterator[tuple[tuple[str, ...], list[str]]]:
        columns = self.roles.get("ingredients", [])
        separator = None
        if len(columns) == 1:
            separator = cells.separator_in(self.table.columns[columns[0]], "|;,", share=0.5)
        for row in self._cells("ingredients"):
            try:
                yield tuple(line for cell in row for line in cells.items_of(cell, separator)), []
            except cells.CellError as error:
                yield (), [f"ingredient list: the cell {error}"]

    @cached_property
    def _find(self) -> Callable[[str, Split | None], str]:
        folder = self.folder or Folder.listed(posixpath.dirname(self.table.address))
        return PhotoFinder(folder, self.request.options.allow_outside).find

    def _photos(self, splits: Sequence[Split | None]) -> list[_Photos]:
        columns = self.roles.get("photos", [])
        if not columns:
            return self._photos_named_by_id(splits)
        read = {column: self._photo_column(column, splits) for column in columns}
        if self.request.named("photos") or any(are_numbered([column]) for column in columns):
            return [_all_of(row) for row in zip(*read.values(), strict=True)]
        # The column that finds most wins. Others that find any stand in for its empty cells.
        found = {column: sum(len(row.addresses) for row in read[column]) for column in columns}
        best, *others = sorted(columns, key=lambda column: -found[column])
        if not found[best] and key_of(best) in ANY_FILE:  # it names pages or texts, say
            del self.roles["photos"]
            return self._photos_named_by_id(splits)
        self.roles["photos"] = [best]
        rows = zip(read[best], *(read[column] for column in others if found[column]), strict=True)
        return [next((photos for photos in row if photos.names), row[0]) for row in rows]

    def _photos_named_by_id(self, splits: Sequence[Split | None]) -> list[_Photos]:
        may_guess = self.folder and self.folder.photos and self.request.named("photos") is None
        if may_guess and "id" in self.roles:
            rows = self._photo_column(self.roles["id"][0], splits)
            if 2 * sum(bool(row.addresses) for row in rows) > len(rows):
                self.roles["photos"] = self.roles["id"]
                return rows
        return [_Photos()] * len(splits)

    def _photo_column(self, column: str, splits: Sequence[Split | None]) -> list[_Photos]:
        rows = []
        for cell, split in zip(self.table.columns[column], splits, strict=True):
            photos = _Photos()
            try:
                for name in cells.values_of(cell):
                    self._look_up(name, split, photos)
            except cells.CellError as error:
                photos.problems.append(f"{column}: the cell {error}")
            rows.append(photos)
        return rows

    def _look_up(self, name: str, split: Split | None, photos: _Photos) -> None:
        try:
            photos.addresses.append(self._find(name, split))
        except PhotoError as error:
            # Only now, since a file's own name may hold a comma.
            mark = None if is_url(name) else cells.separator_in([name], "|;,")
            parts = cells.items_of(name, mark)
            if len(parts) > 1 and any(self._names_a_photo(part, split) for part in parts[:-1]):
                for part in parts:
                    self._look_up(part, split, photos)
                return
            spoilt = name in cells.SPREADSHEET_ERRORS
            reason = "a spreadsheet's error stands in place of its name" if spoilt else error
            photos.problems.append(photo_problem(name, reason))
        photos.names.append(name)

    def _names_a_photo(self, name: str, split: Split | None) -> bool:
        with suppress(PhotoError):
            return is_photo(name) or bool(self._find(name, split))
        return False


def _is_file_name(name: str) -> bool:
    return name not in cells.SPREADSHEET_ERRORS and not is_url(name)


def _all_of(row: Sequence[_Photos]) -> _Photos:
    return _Photos(
        [name for photos in row for name in photos.names],
        [address for photos in row for address in photos.addresses],
        [problem for photos in row for problem in photos.problems],
    )
