"""A row that reaches most targets: add into a full vector, and then look at all of it.

Under ``top_k``, nearly full columns of ones are added many targets at a time, as short whole
numbers. That rounds their factors, so it only shortlists, and the few that pass are summed again.
"""

from typing import Any

import numpy as np

from ...support.compiling import helper
from ..pruning import SHORT_OF_ROUNDING
from .indexing import ONE, ZERO, Index
from .selection import TINY, floor_of_best
from .sums import add

LARGEST_SHORT = 65535


@helper
def _add_vectors(entries: Any, left: Any, vectors: Any, unit: Any, shorts: Any) -> Any:
    """Set ``shorts`` to the sums in whole units. Returns the largest relative error of a term."""
    start, stop = entries
    error = 0.0
    for v in range(Index(len(shorts))):
        shorts[v] = 0
    for first in range(start, stop, Index(4)):
        a, p, error = _vector(Index(first), stop, left, vectors, unit, error)
        b, q, error = _vector(Index(first + ONE), stop, left, vectors, unit, error)
        c, r, error = _vector(Index(first + Index(2)), stop, left, vectors, unit, error)
        d, s, error = _vector(Index(first + Index(3)), stop, left, vectors, unit, error)
        for v in range(Index(len(shorts))):
            shorts[v] += (a[v] & p) + (b[v] & q) + (c[v] & r) + (d[v] & s)
    return error


@helper
def _vector(entry: Any, stop: Any, left: Any, vectors: Any, unit: Any, error: Any) -> Any:
    """An entry's column and its factor in units, which is 0 past the end and else at least 1."""
    real = min(entry, stop - ONE)
    units = np.ceil(left[2][real] / unit)
    error = max(error, units * unit / left[2][real] - 1)
    return vectors[left[1][real]], np.int32(units if entry < stop else 0), error


@helper
def pairs_by_scanning(
    entries: Any, first: Any, left: Any, right: Any, sums: Any, pairs: Any, all_pairs: Any,
    shortlist: Any, dense: Any, buffers: Any,
) -> Any:  # fmt: skip
    """Fill ``pairs`` from ``sums`` and the entries. With k > 0, only those near the k best."""
    (columns, weights), (statistics, lanes), size = pairs, buffers, Index(len(sums))
    (k, ranking), (vectors, shorts, sums_are_counts) = shortlist, dense
    start, stop = entries
    scattered, total, error = start, 0.0, 0.0
    while scattered < stop and left[1][scattered] < len(vectors):
        scattered, total = scattered + ONE, total + left[2][scattered]
    if scattered > start:
        unit = 1.0 if sums_are_counts else total / (LARGEST_SHORT - 1.0 - (scattered - start))
        error = _add_vectors((start, scattered), left, vectors, unit, shorts)
        for v in range(size):
            weights[v] = shorts[v] * unit
    else:
        for v in range(first, size):
            weights[v] = sums[v]
    add((scattered, stop), first, left, right, weights)

    found = ZERO
    if not k:
        for v in range(first, size):
            columns[found], weights[found] = v, weights[v]
            found += Index((weights[v] != 0) | all_pairs)
        return found
    keys = statistics[0] if len(ranking) else weights
    for v in range(size if len(ranking) else ZERO):
        keys[v] = weights[v] * ranking[v]
    floor = floor_of_best(keys, size, k, lanes) * SHORT_OF_ROUNDING / (1 + error)
    floor = max(floor, TINY)
    for v in range(size):
        if keys[v] >= floor:
            columns[found] = v
            found += ONE
    if scattered > start and not sums_are_counts:
        for v in columns[:found]:
            weights[v] = 0
        for entry in range(start, scattered):
            for v in columns[:found]:
                weights[v] += left[2][entry] * (vectors[left[1][entry], v] & 1)
        add((scattered, stop), first, left, right, weights)
    for at in range(found):
        weights[at] = weights[columns[at]]
    return found
