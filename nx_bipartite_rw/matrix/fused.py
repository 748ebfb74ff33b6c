"""The compiled path: multiply, score and prune each row in one pass. Importing it needs Numba."""

import threading
import zlib
from functools import cache
from typing import Any

import numpy as np

from ..support.types import Array
from .acceleration import compile_kernel, helper
from .methods import Formula, Product
from .pruning import Pruning
from .sparse import Rows

# Unsigned indices spare Numba a test for negative ones at every access.
Index: Any = np.uint64
ONE = Index(1)


class FusedScorer:
    """Scores blocks of rows. Pairs that need repair come out unpruned, with infinite weight."""

    def __init__(self, product: Product, pruning: Pruning) -> None:
        left, right = product.left, product.right
        self._kernel = _kernel(product.formula)
        self._index_type = right.indices.dtype
        self._columns = right.shape[1]
        right_data = np.empty(0) if (right.data == 1).all() else right.data
        self._arguments = (
            (_unsigned(left.indptr), _unsigned(left.indices), _writable(left.data)),
            (_unsigned(right.indptr), _unsigned(right.indices), _writable(right_data)),
            _two(product.sources, left.shape[0]),
            _two(product.targets, self._columns),
            (*product.constants, 0.0, 0.0, 0.0)[:3],
            *(pruning.threshold, pruning.top_k, pruning.min_shared),
            *(pruning.self_loops, pruning.triangle),
        )
        self._counted = self._columns if pruning.min_shared > 1 else 0
        self._thread = threading.local()

    def __call__(self, rows: Array, paths: Array, capacity: int) -> Rows:
        # The kernel leaves its scratch arrays zeroed, so each thread makes them once.
        if not hasattr(self._thread, "scratch"):
            touched = _unsigned(np.empty(self._columns + 1, self._index_type))
            self._thread.scratch = np.zeros(self._columns), np.zeros(self._counted, int), touched
        indptr = np.zeros(len(rows) + 1, np.int64)
        indices, data = np.empty(capacity, self._index_type), np.empty(capacity)
        output = indptr, _unsigned(indices), data
        self._kernel(_unsigned(rows), paths, *self._arguments, self._thread.scratch, output)
        return Rows(indptr, indices[: indptr[-1]], data[: indptr[-1]])


def _writable(values: Array) -> Array:
    # Numba would compile again for each mix of read-only and strided arrays.
    return np.require(values, requirements=["C", "W"])


def _unsigned(indices: Array) -> Array:
    return _writable(indices).view(f"u{indices.itemsize}")


def _two(statistics: tuple[Array, ...], size: int) -> tuple[Array, Array]:
    statistics = statistics or (np.zeros(size),)
    return _writable(statistics[0]), _writable(statistics[-1])


@helper
def _span(right: Any, via: Any, first: Any) -> Any:
    """Where the members of ``via`` from ``first`` onwards are stored."""
    start, stop = Index(right[0][via]), Index(right[0][via + ONE])
    if first:
        start += Index(np.searchsorted(right[1][start:stop], first))
    return start, stop


@helper
def _multiply(
    u: Any, first: Any, left: Any, right: Any, sums: Any, touched: Any, track: Any
) -> Any:
    """Add row u of the product to ``sums``. With ``track``, list the columns that it touches."""
    _, members, values = right
    found = Index(0)
    for entry in range(Index(left[0][u]), Index(left[0][u + ONE])):
        factor = left[2][entry]
        if factor == 0:
            continue
        start, stop = _span(right, left[1][entry], first)
        if track:
            for at in range(start, stop):
                v = members[at]
                before = sums[v]
                touched[found] = v  # kept only if new: no branch to mispredict
                found += Index(before == 0)
                sums[v] = before + (factor * values[at] if len(values) else factor)
        else:
            for at in range(start, stop):
                sums[members[at]] += factor * values[at] if len(values) else factor
    return found


@helper
def _count_shared(u: Any, first: Any, left: Any, right: Any, shared: Any, step: Any) -> None:
    for entry in range(Index(left[0][u]), Index(left[0][u + ONE])):
        start, stop = _span(right, left[1][entry], first)
        for at in range(start, stop):
            shared[right[1][at]] += step


@helper
def _weaker(weight: Any, v: Any, other_weight: Any, other: Any) -> Any:
    return (weight < other_weight) | ((weight == other_weight) & (v > other))


@helper
def _replace_weakest(weights: Any, columns: Any, weight: Any, v: Any) -> None:
    """Put a pair in place of the root of a heap that has the weakest on top."""
    size, hole, child = Index(len(weights)), Index(0), ONE
    while child < size:
        twin = min(child + ONE, size - ONE)
        child += Index(_weaker(weights[twin], columns[twin], weights[child], columns[child]))
        if not _weaker(weights[child], columns[child], weight, v):
            break
        weights[hole], columns[hole] = weights[child], columns[child]
        hole, child = child, child + child + ONE
    weights[hole], columns[hole] = weight, v


@cache
def _kernel(formula: Formula) -> Any:
    helper(formula)
    # Numba keys its disk cache on the closure, and does not watch the formula's file.
    fingerprint = zlib.crc32(formula.__code__.co_code + repr(formula.__code__.co_consts).encode())

    def score_rows(
        rows: Any, paths: Any, left: Any, right: Any, sources: Any, targets: Any, constants: Any,
        threshold: float, top_k: int, min_shared: int, self_loops: bool, triangle: bool,
        scratch: Any, output: Any,
    ) -> int:  # fmt: skip
        sums, shared, touched = scratch
        indptr, indices, data = output
        size, end = Index(len(sums)), Index(0)
        best, best_columns = np.empty(top_k), np.empty(top_k, Index)
        for place in range(len(rows)):
            u = Index(rows[place])
            first = u if triangle else Index(0)
            # Scanning beats tracking in a full row, but only tracking gives SciPy's order.
            order_is_free = top_k > 0 or triangle
            scan = min_shared == 0 or (order_is_free and paths[place] > 2 * len(sums))
            found = _multiply(u, first, left, right, sums, touched, not scan)
            if min_shared > 1:
                _count_shared(u, first, left, right, shared, 1)
            if scan:
                for v in range(first, size):
                    touched[found] = v
                    found += Index((sums[v] != 0) | (min_shared == 0))
            crowded = 0 < top_k < found
            if crowded:
                best[:], best_columns[:] = -np.inf, size
            source, floor = (sources[0][u], sources[1][u]), threshold
            for step in range(found):
                v = Index(touched[step if scan or order_is_free else found - ONE - Index(step)])
                weight = formula(sums[v], source, (targets[0][v], targets[1][v]), constants)
                sums[v] = 0
                if not weight >= floor or (v == u and not self_loops):
                    continue
                if min_shared > 1 and shared[v] < min_shared:
                    continue
                if not crowded or weight == np.inf:
                    indices[end], data[end] = v, weight
                    end += ONE
                elif _weaker(best[0], best_columns[0], weight, v):
                    _replace_weakest(best, best_columns, weight, v)
                    floor = max(threshold, best[0])
            for rank in range(top_k if crowded else 0):
                if best_columns[rank] < size:
                    indices[end], data[end] = best_columns[rank], best[rank]
                    end += ONE
            if min_shared > 1:
                _count_shared(u, first, left, right, shared, -1)
            indptr[place + 1] = end
        return fingerprint

    return compile_kernel(score_rows)
