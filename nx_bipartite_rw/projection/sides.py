"""A clean matrix by rows and by columns, from which every method makes its two factors."""

from copy import copy

import numpy as np
from scipy.sparse import csr_array

from ..support.compiling import worth_compiling
from ..support.sparse import binary, row_sums, transposed, with_data
from ..support.types import Array

# Within 1/SAFE to SAFE, no product of four weights leaves the range of a double.
SAFE = 1e70
# Sorting the columns costs about this many paths for each entry. With fewer, it cannot pay.
PATHS_TO_SORT = 16
SECONDS_PER_ENTRY = 1e-8


class Sides:
    """``columns`` is ``rows`` transposed. ``order`` lists the data's columns, if sorted."""

    def __init__(self, A: csr_array, *, as_sets: bool = False, largest_first: bool = False) -> None:
        all_ones = bool((A.data == 1).all())
        self.is_binary = as_sets or all_ones
        if as_sets and not all_ones:
            A = binary(A)
        column_sizes, transpose = _column_sizes, _transpose
        if worth_compiling(A.nnz * SECONDS_PER_ENTRY):
            from .compiled.transposing import column_sizes, transpose

        sizes = column_sizes(A)
        worth_it = largest_first and np.square(sizes, dtype=float).sum() > PATHS_TO_SORT * A.nnz
        self.order = _by_falling_size(sizes) if worth_it else None
        self.rows, self.columns = A, transpose(A, sizes, self.order, self.is_binary)
        if worth_it:
            self.rows = transpose(self.columns, np.diff(A.indptr), None, self.is_binary)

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


def _column_sizes(A: csr_array) -> Array:
    return np.bincount(A.indices, minlength=A.shape[1])


def _transpose(A: csr_array, sizes: Array, order: Array | None, all_ones: bool) -> csr_array:
    return transposed(A) if order is None else transposed(A)[order]


def _by_falling_size(sizes: Array) -> Array:
    gaps = sizes.max(initial=0) - sizes
    # Narrow keys get NumPy's radix sort.
    return np.argsort(gaps.astype(np.min_scalar_type(gaps.max(initial=0))), kind="stable")
