"""The contrastive space and the clusters in it."""
