"""A clean matrix by rows and by columns, from which every method makes its two factors."""

from copy import copy

import numpy as np
from scipy.sparse import csr_array

from ..support.sparse import row_sums, with_data
from ..support.types import Array

# Within 1/SAFE to SAFE, no product of four weights leaves the range of a double.
SAFE = 1e70
# Sorting the columns costs about this many paths for each entry. With fewer, it cannot pay.
PATHS_TO_SORT = 16


class Sides:
    """``columns`` is ``rows`` transposed. ``order`` lists the data's columns, if sorted."""

    def __init__(self, A: csr_array, *, as_sets: bool = False, largest_first: bool = False) -> None:
        all_ones = bool((A.data == 1).all())
        self.is_binary = as_sets or all_ones
        # Moving bytes instead of doubles halves the time.
        pattern = with_data(A, np.ones(A.nnz, np.int8)) if self.is_binary else A
        self.rows, self.columns = A, pattern.T.tocsr()
        self.order: Array | None = None
        sizes = np.diff(self.columns.indptr)
        if largest_first and np.square(sizes, dtype=float).sum() > PATHS_TO_SORT * A.nnz:
            self.order = _by_falling_size(sizes)
            self.columns = self.columns[self.order]
            self.rows = self.columns.T.tocsr()
        if self.is_binary:
            ones = A.data if all_ones else np.ones(A.nnz)
            self.rows, self.columns = with_data(self.rows, ones), with_data(self.columns, ones)

    def is_whole(self) -> bool:
        return self.is_binary or bool((self.rows.data == np.rint(self.rows.data)).all())

    def strengths(self) -> Array:
        return np.diff(self.rows.indptr).astype(float) if self.is_binary else row_sums(self.rows)

    def squares(self) -> Array:
        A = self.rows
        return self.strengths() if self.is_binary else row_sums(with_data(A, A.data * A.data))

    def rescaled(self) -> tuple["Sides", float]:
        """These times ``unit``, and ``unit``: a power of four, which changes no digit of a root."""
        if self.is_binary:
            return self, 1.0
        low, high = float(self.rows.data.min()), float(self.rows.data.max())
        if low > 1 / SAFE and high < SAFE:
            return self, 1.0
        if high / SAFE**2 > low:
            raise ValueError(
                f"the weights run from {low:g} to {high:g}, too far apart to multiply in double "
                f"precision (the limit is a factor of {SAFE**2:g}). Remove the negligible ones"
            )
        unit = 4.0 ** -np.clip(round((np.log2(low) + np.log2(high)) / 4), -511, 511)
        other = copy(self)
        other.rows, other.columns = (
            with_data(side, side.data * unit) for side in (self.rows, self.columns)
        )
        return other, float(unit)


def _by_falling_size(sizes: Array) -> Array:
    gaps = sizes.max(initial=0) - sizes
    # Narrow keys get NumPy's radix sort.
    return np.argsort(gaps.astype(np.min_scalar_type(gaps.max(initial=0))), kind="stable")
