"""A row's pairs under ``min_shared``, or with hubs skipped. ``hub_skipping.py`` chooses those."""

from typing import Any

import numpy as np

from ...support.compiling import subroutine
from ...support.lanes import bits_set
from .indexing import ONE, ZERO, Index
from .sums import add, add_hubs, count_and_list


@subroutine
def pairs_beyond_hubs(
    u: Any, first: Any, left: Any, right: Any, skipping: Any, scratch: Any, pairs: Any
) -> Any:
    """Fill ``pairs`` with the targets that share enough, and their sums."""
    skipped, hubs, min_shared, sums_are_counts = skipping
    sums, shared, touched = scratch
    columns, weights = pairs
    start, stop = left[0][u], left[0][u + ONE]
    followed = start + skipped[u], stop
    own_hubs = ZERO
    for entry in range(start, followed[0]):
        own_hubs |= ONE << Index(left[1][entry])

    reached, found = count_and_list(followed, first, left, right, shared, touched), ZERO
    for v in touched[:reached]:
        count = shared[v] + (np.int64(bits_set(hubs[v] & own_hubs)) if own_hubs else 0)
        columns[found], weights[found], shared[v] = v, count, 0
        found += Index(count >= min_shared)
    if sums_are_counts or not found:
        return found

    # The hubs go first, as on every route, so that the sums round alike.
    add_hubs((start, followed[0]), left, right, hubs, sums, columns, found)
    add(followed, first, left, right, sums)
    for at in range(found):
        weights[at] = sums[columns[at]]
    for v in touched[:reached]:
        sums[v] = 0
    kept = ZERO
    for at in range(found):  # columns whose factor is zero give no edge
        columns[kept], weights[kept] = columns[at], weights[at]
        kept += Index(weights[at] != 0)
    return kept
