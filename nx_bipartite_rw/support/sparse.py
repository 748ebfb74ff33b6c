"""The sparse matrices that this layer takes and passes around."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array, issparse

from .arrays import row_of_entries
from .types import Array

# A mask copies runs of this many entries faster than a list of their positions does.
LONG_RUN = 24


class Rows(NamedTuple):
    """The three arrays of a CSR matrix, without the cost of making one. Zeros are entries."""

    indptr: Array
    indices: Array
    data: Array

    @classmethod
    def of(cls, matrix: csr_array) -> "Rows":
        return cls(matrix.indptr, matrix.indices, matrix.data)

    @classmethod
    def of_dense(cls, table: Array) -> "Rows":
        rows, columns = table.shape
        indices = np.tile(np.arange(columns, dtype=index_type(columns)), rows)
        return cls(np.arange(rows + 1) * columns, indices, table.ravel())

    def keep(self, mask: Array) -> "Rows":
        dropped = len(mask) - np.count_nonzero(mask)
        if not dropped:
            return self
        if dropped * LONG_RUN < len(mask):
            indptr = self.indptr - np.flatnonzero(~mask).searchsorted(self.indptr)
            return Rows(indptr, self.indices[mask], self.data[mask])
        kept = np.flatnonzero(mask)
        return Rows(kept.searchsorted(self.indptr), self.indices.take(kept), self.data.take(kept))

    def to_csr(self, columns: int) -> csr_array:
        index = index_type(columns, len(self.data))
        parts = self.data, np.asarray(self.indices, index), np.asarray(self.indptr, index)
        return csr_array(parts, shape=(len(self.indptr) - 1, columns))

    def to_sorted_csr(self, columns: int) -> csr_array:
        # Two transpositions sort long rows in linear time.
        return self.to_csr(columns).tocsc().tocsr()


class Edges(NamedTuple):
    """Weighted pairs of positions."""

    sources: Array
    targets: Array
    weights: Array

    @classmethod
    def of(cls, matrix: Rows | csr_array, first_row: int = 0) -> "Edges":
        return cls(row_of_entries(matrix.indptr) + first_row, matrix.indices, matrix.data)

    def take(self, which: Any) -> "Edges":
        return Edges(self.sources[which], self.targets[which], self.weights[which])

    def to_csr(self, shape: tuple[int, int]) -> csr_array:
        """Repeated pairs add up."""
        index = index_type(*shape, len(self.weights))
        pairs = np.asarray(self.sources, index), np.asarray(self.targets, index)
        return coo_array((self.weights, pairs), shape=shape).tocsr()


def index_type(*sizes: int) -> type[np.int32] | type[np.int64]:
    return np.int32 if max(sizes) < 2**31 else np.int64


def with_data(A: csr_array, data: Array) -> csr_array:
    """A matrix that shares the pattern of ``A``."""
    return csr_array((data, A.indices, A.indptr), shape=A.shape)


def binary(A: csr_array) -> csr_array:
    return with_data(A, np.ones(A.nnz))


def transposed(A: csr_array) -> csr_array:
    if (A.data == 1).all():  # moving bytes instead of doubles halves the time
        return with_data(with_data(A, np.ones(A.nnz, np.int8)).T.tocsr(), A.data)
    return A.T.tocsr()


def row_sums(A: csr_array) -> Array:
    # A product adds in the order that the engine does, so identical rows give identical bits.
    sums: Array = A @ np.ones(A.shape[1])
    return sums


def column_sums(A: csr_array) -> Array:
    sums: Array = A.T @ np.ones(A.shape[0])
    return sums


def check_weights(
    weights: Array, describe: Callable[[int], str], remedy: str = "", signed: bool = False
) -> None:
    """Refuse infinite, NaN and negative weights. ``describe`` names the one at a position."""
    lowest = -np.finfo(float).max if signed else 0
    if len(weights) and not (weights.min() >= lowest and weights.max() < np.inf):
        bad = int(np.argmin((weights >= lowest) & (weights < np.inf)))
        raise ValueError(
            f"{describe(bad)} has the weight {weights[bad]:g}. Weights must be finite"
            f"{'' if signed else ' and not negative'}: correct or remove it{remedy}"
        )


def clean_matrix(A: Any) -> csr_array:
    """Any matrix as a sorted float CSR array of positive entries. ``A`` is never changed."""
    if not issparse(A):
        A = np.asarray(A)
    if A.ndim != 2 or A.dtype.kind not in "biuf":
        raise ValueError(
            f"expected a two-dimensional matrix of real numbers, but got {A.ndim} dimensions of "
            f"{A.dtype}. Pass a SciPy sparse array or a NumPy array"
        )
    # Cast first: adding up repeated cells would overflow a narrow type.
    if issparse(A) and A.format == "coo":
        A = coo_array((np.asarray(A.data, float), (A.row, A.col)), shape=A.shape)
    elif A.dtype == np.float16:
        A = A.astype(float)
    A = csr_array(A)
    stored = A.indptr[-1]
    matrix = Rows(A.indptr, A.indices[:stored], np.asarray(A.data[:stored], float)).to_csr(
        A.shape[1]
    )
    if matrix.data.min(initial=1) > 0 and matrix.data.max(initial=1) < np.inf:
        if matrix.has_canonical_format:
            return matrix
    else:
        check_weights(
            matrix.data,
            lambda at: f"cell ({row_of_entries(matrix.indptr)[at]}, {matrix.indices[at]})",
        )
    matrix = matrix.copy()
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if matrix.data.max(initial=0) == np.inf:
        raise ValueError("repeated cells add up to infinity. Divide the weights by a constant")
    return matrix
