"""A row that reaches many targets: add into a full vector, and then look at all of it.

``shortlist`` is k and the targets' ranking. With k > 0, only pairs near the k best are listed.
"""

from typing import Any

import numpy as np

from ...support.compiling import helper, subroutine
from ..pruning import SHORT_OF_ROUNDING
from .bit_sums import sum_bit_columns, sum_exactly
from .indexing import ONE, ZERO, Index
from .selection import TINY, floor_of_best, places_from
from .sums import add

SINGLE_ROUNDING, TINY_SINGLE = 2.0**-23, 2.0**-126


@helper
def _list_from(least: Any, sums: Any, first: Any, size: Any, pairs: Any) -> Any:
    (columns, weights), found = pairs, ZERO
    for v in range(first, size):
        total = sums[v]
        columns[found], weights[found] = v, total
        found += Index(total >= least)
    return found


@subroutine
def pairs_by_scanning(
    entries: Any, first: Any, left: Any, right: Any, sums: Any, pairs: Any, all_pairs: Any,
    shortlist: Any, maxima: Any,
) -> Any:  # fmt: skip
    """Fill ``pairs`` from ``sums`` and the entries."""
    (columns, weights), (k, ranking), size = pairs, shortlist, Index(len(sums))
    for v in range(first, size):
        weights[v] = sums[v]
    add(entries, first, left, right, weights)
    if not k:
        return _list_from(0.0 if all_pairs else TINY, weights, first, size, pairs)
    floor = floor_of_best(weights, ranking, size, k, maxima) * SHORT_OF_ROUNDING
    found = places_from(max(floor, TINY), weights, ranking, size, columns)
    for at in range(found):
        weights[at] = weights[columns[at]]
    return found


@subroutine
def pairs_by_bits(
    entries: Any, first: Any, left: Any, right: Any, size: Any, pairs: Any, min_shared: Any,
    k: Any, bit_columns: Any, scratch: Any,
) -> Any:  # fmt: skip
    """The same in single precision. Unless sums are counts, the shortlist is summed again."""
    (columns, weights), (bits, words, ranking, are_counts) = pairs, bit_columns
    rough, maxima, for_planes = scratch
    start, stop = entries
    scattered, error = start, 0.0
    while scattered < stop and left[1][scattered] + 1 < bits.shape[1]:
        scattered += ONE
    if scattered > start:
        packed = start, scattered
        error = sum_bit_columns(packed, first, left, words, are_counts, for_planes, rough)
    else:
        for v in range(first, size):
            rough[v] = 0
    add((scattered, stop), first, left, right, rough)
    if not k:
        return _list_from(min_shared, rough, first, size, pairs)

    roundings = 8 if are_counts else 16 + np.int64(stop - scattered)
    floor = floor_of_best(rough, ranking, size, k, maxima)
    floor = max(floor / (1 + error), 0) * (1 - roundings * SINGLE_ROUNDING)
    found = places_from(max(floor, TINY_SINGLE), rough, ranking, size, columns)
    if are_counts:
        for at in range(found):
            weights[at] = rough[columns[at]]
        return found
    sum_exactly((start, scattered), left, bits, columns[:found], weights)
    add((scattered, stop), first, left, right, weights)
    for at in range(found):
        weights[at] = weights[columns[at]]
    return found
