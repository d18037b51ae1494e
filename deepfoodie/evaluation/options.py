"""Settings of the evaluation. FineTune reads them too, since it trains for each split."""

from pydantic import Field

from deepfoodie.options import Options


class EvaluationOptions(Options):
    folds: int = Field(0, ge=0, le=100)
    """Also trains and scores every method on this many stratified 80/20 splits."""
    splits: str | None = None
    """The same on your own splits: a JSON file that maps each one's name to its test ids."""
