"""One modality to a vector."""
