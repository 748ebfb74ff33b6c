"""The two steps of ``Sides`` that would take most of a quick job's time in SciPy."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...support.arrays import offsets
from ...support.compiling import compile_kernel
from ...support.sparse import Rows
from ...support.types import Array
from .indexing import ONE, Index, factor


def column_sizes(A: csr_array) -> Array:
    sizes = np.zeros(A.shape[1], np.int64)
    _count(factor(A)[1], sizes)
    return sizes


def transpose(A: csr_array, sizes: Array, order: Array | None, all_ones: bool) -> csr_array:
    """The columns of ``A`` as rows, in the given order."""
    placed = slice(None) if order is None else order
    indptr, cursors = offsets(sizes[placed]), np.empty(len(sizes), np.uint64)
    cursors[placed] = indptr[:-1]
    members, values = np.empty(A.nnz, np.int32), np.empty(0 if all_ones else A.nnz)
    _deal(factor(A), cursors, members.view(np.uint32), values)
    return Rows(indptr, members, A.data if all_ones else values).to_csr(A.shape[0])


@compile_kernel
def _count(columns: Any, sizes: Any) -> None:
    for column in columns:
        sizes[column] += 1


@compile_kernel
def _deal(matrix: Any, cursors: Any, members: Any, values: Any) -> None:
    indptr, columns, data = matrix
    for row in range(Index(len(indptr) - 1)):
        for entry in range(indptr[row], indptr[row + ONE]):
            at = cursors[columns[entry]]
            members[at], cursors[columns[entry]] = row, at + ONE
            if len(values):
                values[at] = data[entry]
