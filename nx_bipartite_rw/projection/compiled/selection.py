"""Pick the strongest of a row's pairs, which lie side by side in two arrays."""

from typing import Any

import numpy as np

from ...support.compiling import helper
from .indexing import ONE, ZERO, Index

# The maxima of this many interleaved parts of a row tell how weak its best few can be.
LANES = 32
TINY = 5e-324  # the least positive double


@helper
def floor_of_best(weights: Any, found: Any, k: Any, lanes: Any) -> Any:
    """A weight that at least k of the row reach, found without a branch on the data."""
    if k > LANES or found <= LANES:
        return -np.inf
    width = Index(len(lanes))  # with a constant here, the loops are unrolled and not vectorised
    for lane in range(width):
        lanes[lane] = weights[found + lane] = -np.inf
    for start in range(ZERO, found, width):
        for lane in range(width):
            weight = weights[Index(start) + lane]
            lanes[lane] = weight if weight > lanes[lane] else lanes[lane]
    floor = -np.inf
    for lane in range(width):
        reached = ZERO
        for other in range(width):
            reached += Index(lanes[other] >= lanes[lane])
        floor = max(floor, lanes[lane] if reached >= k else -np.inf)
    return floor


@helper
def keep_from(floor: Any, keys: Any, found: Any, weights: Any, columns: Any) -> Any:
    kept = ZERO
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
def move_best_to_front(weights: Any, columns: Any, found: Any, k: Any) -> None:
    for step in range(k >> ONE):
        hole = (k >> ONE) - ONE - step
        _sink(weights, columns, k, hole, weights[hole], columns[hole])
    for at in range(k, found):
        if _weaker(weights[0], columns[0], weights[at], columns[at]):
            _sink(weights, columns, k, ZERO, weights[at], columns[at])
