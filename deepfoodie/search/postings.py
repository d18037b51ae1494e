"""An inverted index over one of the catalogue's columns."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse


class Postings:
    """For a column of lists, the dishes that have each term."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        lists = column.combine_chunks()
        terms = lists.flatten().dictionary_encode()
        self.terms = {term: place for place, term in enumerate(terms.dictionary.to_pylist())}
        places = (terms.indices.to_numpy(), pc.list_parent_indices(lists).to_numpy())
        self._dishes = sparse.csr_matrix(
            (np.ones(len(terms), bool), places), (len(self.terms), len(lists))
        )

    def having(self, term: str) -> np.ndarray:
        found = np.zeros(self._dishes.shape[1], bool)
        if (place := self.terms.get(term)) is not None:
            found[self._dishes.indices[slice(*self._dishes.indptr[place : place + 2])]] = True
        return found
