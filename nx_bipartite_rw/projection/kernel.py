"""The compiled path: multiply, score and prune each row in one pass. Importing it needs Numba."""

import threading
import zlib
from functools import cache
from typing import Any

import numpy as np

from ..support.compiling import compile_kernel, helper
from ..support.sparse import Rows
from ..support.types import Array
from .methods import Formula, Product
from .pruning import SHORT_OF_ROUNDING, Pruning

# Unsigned indices spare Numba a test for negative ones at every access.
Index: Any = np.uint64
ONE = Index(1)
# The maxima of this many interleaved parts of a row tell how weak its best few can be.
LANES = 32


class FusedScorer:
    """Scores blocks of rows. Pairs that need repair come out unpruned, with infinite weight."""

    def __init__(self, product: Product, pruning: Pruning) -> None:
        left, right = product.left, product.right
        self._kernel = _kernel(product.formula)
        self._index_type = right.indices.dtype
        self._columns = right.shape[1]
        sources = np.zeros((2, left.shape[0]))
        for row, values in zip(sources, product.sources, strict=False):
            row[:] = values
        right_data = np.empty(0) if (right.data == 1).all() else right.data
        shortlists = product.ranking is not None and 0 < pruning.top_k <= LANES
        ranking = np.empty(0) if product.ranking is None else product.ranking
        self._arguments = (
            (_unsigned(left.indptr), _unsigned(left.indices), _writable(left.data)),
            (_unsigned(right.indptr), _unsigned(right.indices), _writable(right_data)),
            sources,
            np.array(product.targets, float).reshape(len(product.targets), self._columns),
            (*product.constants, 0.0, 0.0, 0.0)[:3],
            ranking,
            (pruning.threshold, pruning.top_k, pruning.min_shared),
            (pruning.self_loops, pruning.triangle, product.repair is not None, shortlists),
        )
        self._thread = threading.local()

    def __call__(self, rows: Array, paths: Array, capacity: int) -> Rows:
        # The kernel leaves its scratch arrays ready for the next block, so a thread keeps them.
        if not hasattr(self._thread, "scratch"):
            size = self._columns + LANES
            touched = _unsigned(np.empty(size, self._index_type))
            tallies = np.zeros(self._columns), np.zeros(self._columns, np.int64)
            buffers = np.zeros(size), np.zeros((2, size)), np.empty(LANES)
            self._thread.scratch = *tallies, touched, *buffers
        indptr = np.zeros(len(rows) + 1, np.int64)
        indices, data = np.empty(capacity + 1, self._index_type), np.empty(capacity + 1)
        output = indptr, _unsigned(indices), data
        self._kernel(_unsigned(rows), paths, *self._arguments, self._thread.scratch, output)
        return Rows(indptr, indices[: indptr[-1]], data[: indptr[-1]])


def _writable(values: Array) -> Array:
    # Numba would compile again for each mix of read-only and strided arrays.
    return np.require(values, requirements=["C", "W"])


def _unsigned(indices: Array) -> Array:
    return _writable(indices).view(f"u{indices.itemsize}")


@helper
def _span(right: Any, via: Any, first: Any) -> Any:
    """Where the members of ``via`` from ``first`` onwards are stored."""
    start, stop = Index(right[0][via]), Index(right[0][via + ONE])
    high = stop if first else start
    while start < high:
        middle = (start + high) >> ONE
        start, high = (middle + ONE, high) if right[1][middle] < first else (start, middle)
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
def _floor_of_best(weights: Any, found: Any, k: Any, lanes: Any) -> Any:
    """A weight that at least k of the row reach, found without a branch on the data."""
    if k > LANES or found <= LANES:
        return -np.inf
    for lane in range(Index(LANES)):
        lanes[lane] = weights[found + lane] = -np.inf
    for start in range(Index(0), found, Index(LANES)):
        for lane in range(Index(LANES)):
            weight = weights[Index(start) + lane]
            lanes[lane] = weight if weight > lanes[lane] else lanes[lane]
    floor = -np.inf
    for lane in range(Index(LANES)):
        reached = 0
        for other in range(Index(LANES)):
            reached += lanes[other] >= lanes[lane]
        floor = max(floor, lanes[lane] if reached >= k else -np.inf)
    return floor


@helper
def _keep_from(floor: Any, keys: Any, found: Any, weights: Any, columns: Any) -> Any:
    kept = Index(0)
    for at in range(found):
        if keys[at] >= floor:
            weights[kept], columns[kept] = weights[at], columns[at]
            kept += ONE
    return kept


@helper
def _weaker(weight: Any, v: Any, other_weight: Any, other: Any) -> Any:
    return (weight < other_weight) | ((weight == other_weight) & (v > other))


@helper
def _sink(weights: Any, columns: Any, size: Any, hole: Any, weight: Any, v: Any) -> None:
    """Put a pair into a heap that has the weakest on top, at ``hole`` or below."""
    child = hole + hole + ONE
    while child < size:
        twin = min(child + ONE, size - ONE)
        child += Index(_weaker(weights[twin], columns[twin], weights[child], columns[child]))
        if not _weaker(weights[child], columns[child], weight, v):
            break
        weights[hole], columns[hole] = weights[child], columns[child]
        hole, child = child, child + child + ONE
    weights[hole], columns[hole] = weight, v


@helper
def _move_best_to_front(weights: Any, columns: Any, found: Any, k: Any) -> None:
    for step in range(k >> ONE):
        hole = (k >> ONE) - ONE - step
        _sink(weights, columns, k, hole, weights[hole], columns[hole])
    for at in range(k, found):
        if _weaker(weights[0], columns[0], weights[at], columns[at]):
            _sink(weights, columns, k, Index(0), weights[at], columns[at])


@cache
def _kernel(formula: Formula) -> Any:
    helper(formula)
    # Numba keys its disk cache on the closure, and does not watch the formula's file.
    fingerprint = zlib.crc32(formula.__code__.co_code + repr(formula.__code__.co_consts).encode())

    def score_rows(
        rows: Any, paths: Any, left: Any, right: Any, sources: Any, targets: Any, constants: Any,
        ranking: Any, limits: Any, switches: Any, scratch: Any, output: Any,
    ) -> int:  # fmt: skip
        threshold, top_k, min_shared = limits
        self_loops, triangle, repairs, shortlists = switches
        sums, shared, columns, weights, statistics, lanes = scratch
        indptr, indices, data = output
        end = Index(0)
        for place in range(len(rows)):
            u = Index(rows[place])
            first = u if triangle else Index(0)
            # Scanning beats tracking in a full row, but only tracking gives SciPy's order.
            order_is_free = top_k > 0 or triangle
            scan = min_shared == 0 or (order_is_free and paths[place] > 2 * len(sums))
            found = _multiply(u, first, left, right, sums, columns, not scan)
            for v in range(first, Index(len(sums)) if scan else first):
                columns[found] = v
                found += Index((sums[v] != 0) | (min_shared == 0))

            if not self_loops:
                sums[u] = np.nan
            if min_shared > 1:
                _count_shared(u, first, left, right, shared, 1)
                for at in range(found):
                    sums[columns[at]] = (
                        np.nan if shared[columns[at]] < min_shared else sums[columns[at]]
                    )
                _count_shared(u, first, left, right, shared, -1)

            keys = statistics[0] if shortlists and len(ranking) else weights
            if shortlists and len(ranking):
                for at in range(found):
                    v = columns[at]
                    weights[at], keys[at], sums[v] = sums[v], sums[v] * ranking[v], 0
            else:
                for at in range(found):
                    weights[at], sums[columns[at]] = sums[columns[at]], 0
            if not self_loops:
                sums[u] = 0
            if shortlists:  # only pairs that can be among the best are worth the formula
                floor = _floor_of_best(keys, found, top_k, lanes) * SHORT_OF_ROUNDING
                found = _keep_from(floor, keys, found, weights, columns)

            # Gathered side by side, the pairs go through the formula several at a time.
            for which in range(len(targets)):
                for at in range(found):
                    statistics[which, at] = targets[which, columns[at]]
            source = sources[0, u], sources[1, u]
            for at in range(found):
                target = statistics[0, at], statistics[1, at]
                weights[at] = formula(weights[at], source, target, constants)

            if top_k:
                for at in range(found if repairs else Index(0)):
                    if weights[at] == np.inf:
                        indices[end], data[end], weights[at] = columns[at], np.inf, np.nan
                        end += ONE
                floor = max(threshold, _floor_of_best(weights, found, top_k, lanes))
                kept = _keep_from(floor, weights, found, weights, columns)
                found = min(kept, Index(top_k))
                _move_best_to_front(weights, columns, kept, found)
            for step in range(found):
                at = step if scan or order_is_free else found - ONE - step
                indices[end], data[end] = columns[at], weights[at]
                end += Index(weights[at] >= threshold)
            indptr[place + 1] = end
        return fingerprint

    return compile_kernel(score_rows)
