"""Nearest unit vectors among the allowed ones, on FAISS."""

import faiss
import numpy as np

SPARE = 20
"""Candidates beyond k, ranked in half precision and then again on the exact vectors."""


class Neighbours:
    """Scans half-precision vectors. A graph index is quicker, but a narrow filter starves it."""

    def __init__(self, vectors: np.ndarray) -> None:
        self.vectors = vectors
        self._index = faiss.IndexScalarQuantizer(
            vectors.shape[1], faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
        )
        self._index.add(vectors)

    def nearest(self, vector: np.ndarray, allowed: np.ndarray, k: int) -> np.ndarray:
        """Rows, nearest first: k of them, or all that are allowed."""
        if not (count := min(k + SPARE, int(np.count_nonzero(allowed)))):
            return np.zeros(0, int)
        bits = np.packbits(allowed, bitorder="little")
        among = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bits))
        # One query takes one thread, while OpenMP's others would spin. The setting is per thread.
        threads = faiss.omp_get_max_threads()
        faiss.omp_set_num_threads(1)
        rows = self._index.search(vector[None], count, params=among)[1][0]
        faiss.omp_set_num_threads(threads)
        return rows[np.lexsort((rows, -(self.vectors[rows] @ vector)))[:k]]

    def of_every_row(self, allowed: np.ndarray, k: int) -> np.ndarray:
        """A row of `nearest` for each vector. Matrix products make this far quicker in bulk."""
        rows = np.flatnonzero(allowed)
        if not len(rows):
            return np.zeros((len(self.vectors), 0), int)
        found = faiss.knn(
            self.vectors, self.vectors[rows], min(k, len(rows)), faiss.METRIC_INNER_PRODUCT
        )
        return rows[found[1]]
