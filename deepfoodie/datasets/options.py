"""How the user's files are read."""

from deepfoodie.options import Names, Options


class DataOptions(Options):
    """A column that is not named here is found by its usual names. An empty name means none."""

    labels: str | None = None
    """A side table of labels, joined by a column that both tables have."""
    join: str | None = None
    """The column of the side table to join by."""
    id: str | None = None
    """The column of ids."""
    title: str | None = None
    """The column of titles."""
    ingredients: Names | None = None
    """The column, or columns, of ingredient lines."""
    text: Names | None = None
    """The column, or columns, of free text such as instructions."""
    photos: Names | None = None
    """The column, or columns, that name photos."""
    label: Names | None = None
    """The column, or columns, of labels."""
    group: str | None = None
    """The column that names what the labels belong to, such as a restaurant. Never guessed."""
    split: str | None = None
    """The column that says train, validation or test."""
    sheet: str | None = None
    """The sheet to read, in a workbook with several sheets of dishes."""
    encoding: str | None = None
    """The encoding of text files, when it is not UTF-8, UTF-16 or Windows-1252."""
    allow_outside: bool = False
    """Lets a table name photos outside its own folder, by path or through a link."""
