"""How the user's files are read."""

from deepfoodie.options import Options


class DataOptions(Options):
    labels: str | None = None
    """A side table of labels, joined by a column that both tables have."""
