"""Settings of Cluster."""

from pydantic import Field

from deepfoodie.options import Options


class ClusteringOptions(Options):
    count: int | None = Field(None, ge=1)
    """How many clusters. By default it is chosen from the data."""
    max_count: int = Field(40, ge=2)
    """The most clusters to choose."""
    temperature: float = Field(0.3, gt=0)
    """Of the contrastive loss."""
    epochs: int = Field(10, ge=1)
    """The most passes over the data."""
