"""The baseline that any method must beat: everyone is offered the rows of highest degree."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ..support.arrays import offsets, ranges, row_of_entries, slices_by_cost
from ..support.sparse import Rows, binary, transposed
from ..support.types import Array

BLOCK_ENTRIES = 1 << 18


class Popularity:
    """Answers as a ``Recommender`` does, but never scores every row for every column."""

    def __init__(self, A: csr_array) -> None:
        self._degrees = np.diff(A.indptr).astype(np.int64)
        self._order = np.argsort(-self._degrees, kind="stable")[: np.count_nonzero(self._degrees)]
        self._owned = transposed(binary(A[self._order]))  # by place in that order

    def longest_lists(self, columns: Array) -> Array:
        lengths: Array = len(self._order) - np.diff(self._owned.indptr)[columns]
        return lengths

    def best(self, columns: Array, k: int) -> Iterator[tuple[slice, Rows]]:
        size = len(self._order)
        # The best k that a column lacks are among as many more as it has.
        enough = np.minimum(np.diff(self._owned.indptr)[columns].astype(np.int64) + k, size)
        for part in slices_by_cost(enough + 1, BLOCK_ENTRIES):
            places = ranges(np.zeros_like(enough[part]), enough[part])
            leading = Rows(offsets(enough[part]), places, np.ones(len(places))).to_csr(size)
            new = Rows.of((leading > self._owned[columns[part]]).sorted_indices())
            first = new.keep(np.arange(len(new.data)) - new.indptr[row_of_entries(new.indptr)] < k)
            rows = self._order[first.indices]
            yield part, Rows(first.indptr, rows, self._degrees[rows].astype(float))

    def standings(self, hidden: csr_array) -> tuple[Array, Array]:
        owned, size = self._owned, len(self._degrees)
        falling, own = -np.sort(self._degrees)[::-1], -self._degrees[hidden.indices]
        columns = row_of_entries(hidden.indptr).astype(np.int64)
        keys = row_of_entries(owned.indptr).astype(np.int64) * size + owned.indices

        def new_among(leading: Array) -> Array:
            new: Array = leading - (
                keys.searchsorted(columns * size + leading) - owned.indptr[columns]
            )
            return new

        return new_among(falling.searchsorted(own)), new_among(falling.searchsorted(own, "right"))
