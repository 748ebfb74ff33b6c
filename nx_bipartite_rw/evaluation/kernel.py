"""The compiled path: add up a column's scores and shortlist them at once. It needs Numba."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..projection.compiled.indexing import ONE, Index, factor
from ..projection.pruning import SHORT_OF_ROUNDING
from ..support.compiling import compile_kernel, helper
from ..support.sparse import Rows, binary
from ..support.types import Array
from .routes import Term


def new_scores(terms: list[Term], owned: csr_array, divisors: Array, k: int) -> Rows:
    """The sum of one or two products of positive sparse matrices, outside the ``owned`` cells.

    A column's scores come in no order. They include its k best, and all that tie with those.
    """
    columns, size = owned.shape
    steps = sum(binary(left) @ np.diff(right.indptr) for left, right in terms)
    room = int(np.minimum(steps, size).sum())
    # The kernel is compiled for two terms.
    terms = [*terms, (csr_array((columns, 0)), csr_array((0, size)))][:2]
    factors = tuple((factor(left), factor(right)) for left, right in terms)
    scratch = np.zeros(size), np.empty(size + 1, np.uint32), np.empty(k)
    indptr, indices, data = (
        np.zeros(columns + 1, np.int64),
        np.empty(room, np.uint32),
        np.empty(room),
    )
    _kernel(factors, steps, factor(owned), divisors, scratch, (indptr, indices, data))
    return Rows(indptr, indices[: indptr[-1]].view(np.int32), data[: indptr[-1]])


@helper
def _add(
    column: Any, left: Any, right: Any, sums: Any, touched: Any, found: Any, track: Any
) -> Any:
    """Add a row of the product to ``sums``. With ``track``, list the cells that it is first in."""
    ends, members, weights = right
    for entry in range(left[0][column], left[0][column + ONE]):
        via, share = Index(left[1][entry]), left[2][entry]
        if track:
            for at in range(ends[via], ends[via + ONE]):
                v, added = members[at], share * weights[at]
                touched[found] = v  # kept only if new: no branch to mispredict
                found += Index((sums[v] == 0) & (added > 0))
                sums[v] += added
        else:
            for at in range(ends[via], ends[via + ONE]):
                sums[members[at]] += share * weights[at]
    return found


@helper
def _replace_least(heap: Any, value: Any) -> None:
    hole, child = 0, 1
    while child < len(heap):
        child += child + 1 < len(heap) and heap[child + 1] < heap[child]
        if heap[child] >= value:
            break
        heap[hole], hole, child = heap[child], child, 2 * child + 1
    heap[hole] = value


def _score_columns(
    factors: Any, steps: Any, owned: Any, divisors: Any, scratch: Any, output: Any
) -> None:
    sums, touched, heap = scratch
    indptr, indices, data = output
    end = Index(0)
    for column in range(Index(len(steps))):
        track, found = steps[column] < len(sums), Index(0)
        for left, right in factors:
            found = _add(column, left, right, sums, touched, found, track)
        for entry in range(owned[0][column], owned[0][column + ONE]):
            sums[owned[1][entry]] = 0

        found = found if track else Index(len(sums))
        shortlists, start, floor = found > len(heap), end, 5e-324
        for at in range(len(heap) if shortlists else 0):
            heap[at] = 0
        for at in range(found):
            v = Index(touched[at]) if track else Index(at)
            score, sums[v] = sums[v] / divisors[v] if len(divisors) else sums[v], 0
            if score >= floor:
                indices[end], data[end] = v, score
                end += ONE
                if shortlists and score > heap[0]:
                    _replace_least(heap, score)
                    floor = max(floor, heap[0] * SHORT_OF_ROUNDING)

        # The floor has risen since the first of them were listed.
        stop, end = end, start
        for at in range(start, stop):
            indices[end], data[end] = indices[at], data[at]
            end += Index(data[at] >= floor)
        indptr[column + ONE] = end


_kernel = compile_kernel(_score_columns)
