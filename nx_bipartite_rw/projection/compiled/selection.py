"""Pick the strongest of a row's pairs, which lie side by side in two arrays.

A set of up to 64 pairs is a word with a bit for each, so choosing among them takes few branches.
Every array has a word's length to spare. A ``ranking`` multiplies the values, unless it is empty.
"""

from typing import Any

import numpy as np

from ...support.compiling import helper
from ...support.lanes import bits_set, larger, load, lowest_bit, store
from .indexing import ONE, STEP, ZERO, Index

WORD, HALF = Index(64), Index(32)
ALL, SIGN_BIT = ~ZERO, 31
TINY = 5e-324  # the least positive double


@helper
def _keys(values: Any, ranking: Any, at: Any) -> Any:
    return load(values, at) * load(ranking, at) if len(ranking) else load(values, at)


@helper
def _first(count: Any) -> Any:
    return (ONE << count) - ONE if count < WORD else ALL


@helper
def _against(values: Any, size: Any, pivot: Any) -> Any:
    """The values above the pivot and those that reach it. Bits from ``size`` on mean nothing."""
    above = reach = ZERO
    for at in range(ZERO, size, STEP):
        above |= (load(values, at) > pivot) << Index(at)
        reach |= (load(values, at) >= pivot) << Index(at)
    return above, reach


@helper
def _kth_largest(values: Any, size: Any, among: Any, k: Any) -> Any:
    """Quickselect that moves nothing. Gives −∞ if there are fewer than k."""
    kth, unsure = -np.inf, among
    while unsure:
        pivot = values[lowest_bit(unsure)]
        above, reach = _against(values, size, pivot)
        count = bits_set(reach & among)
        if count == k:
            return pivot
        enough = count > k
        kth, unsure = pivot if enough else kth, unsure & (above if enough else ~reach)
    return kth


@helper
def floor_of_best(values: Any, ranking: Any, size: Any, k: Any, maxima: Any) -> Any:
    """A key that at least k reach: the k-th largest of the maxima of interleaved parts."""
    parts = HALF if k <= STEP else WORD
    if k > WORD or size <= parts:
        return -np.inf
    store(values, size, -np.inf)
    store(values, size + STEP, -np.inf)
    store(maxima, ZERO, -np.inf)
    nothing = load(maxima, ZERO)
    for first in range(ZERO, parts, HALF):
        low = high = nothing
        for at in range(Index(first), size, parts):
            low = larger(_keys(values, ranking, at), low)
            high = larger(_keys(values, ranking, at + STEP), high)
        store(maxima, first, low)
        store(maxima, first + STEP, high)
    return _kth_largest(maxima, parts, _first(parts), k)


@helper
def places_from(floor: Any, values: Any, ranking: Any, size: Any, places: Any) -> Any:
    """List where the keys reach the floor, in order. Returns how many do."""
    found = ZERO
    for start in range(ZERO, size, WORD):
        reach = ZERO
        for at in range(ZERO, WORD, STEP):
            reach |= (_keys(values, ranking, start + at) >= floor) << Index(at)
        reach &= _first(size - Index(start))
        while reach:
            places[found] = Index(start) + lowest_bit(reach)
            found, reach = found + ONE, reach & (reach - ONE)
    return found


@helper
def keep_from(floor: Any, pairs: Any, ranking: Any, found: Any, places: Any) -> Any:
    columns, weights = pairs
    kept = places_from(floor, weights, ranking, found, places)
    for at in range(kept):
        weights[at], columns[at] = weights[places[at]], columns[places[at]]
    return kept


@helper
def _append(chosen: Any, pairs: Any, shortlist: Any, end: Any) -> Any:
    while chosen:
        at = lowest_bit(chosen)
        shortlist[0][end], shortlist[1][end] = pairs[0][at], pairs[1][at]
        end, chosen = end + ONE, chosen & (chosen - ONE)
    return end


@helper
def _sort(pairs: Any, size: Any, higher: Any, output: Any, start: Any) -> None:
    """Copy a few pairs in the order of their columns, by counting the higher ones of each."""
    columns, weights = pairs
    for first in range(ZERO, size, STEP):
        own = load(columns, first)
        count = own ^ own
        for at in range(size):
            count = count + ((own - columns[at]) >> SIGN_BIT)
        store(higher, first, count)
    for at in range(size):
        place = start + size - ONE - higher[at]
        output[0][place], output[1][place] = columns[at], weights[at]


@helper
def write_best(
    pairs: Any, found: Any, k: Any, least: Any, scratch: Any, output: Any, start: Any
) -> Any:
    """The k strongest from ``least`` up, with ties to the lower column. Up to 64 come sorted."""
    (columns, weights), (places, maxima, shortlist, ties) = pairs, scratch
    if found > WORD:
        floor = floor_of_best(weights, weights[:0], found, k, maxima)
        found = keep_from(max(floor, least), pairs, weights[:0], found, places)
    if found > max(k, WORD):
        _move_best_to_front(weights, columns, found, k)
        found = k
    if found > WORD:
        for at in range(found):
            output[0][start + at], output[1][start + at] = columns[at], weights[at]
        return found

    chosen, listed = _against(weights, found, least)[1] & _first(found), ZERO
    if bits_set(chosen) > k:
        above, reach = _against(weights, found, _kth_largest(weights, found, chosen, k))
        if bits_set(chosen & reach) > k:
            _sort(
                ties, _append(chosen & (reach ^ above), pairs, ties, ZERO), places, shortlist, ZERO
            )
            reach, listed = above, k - bits_set(chosen & above)
        chosen &= reach
    found = _append(chosen, pairs, shortlist, listed)
    _sort(shortlist, found, places, output, start)
    return found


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
            _sink(weights, columns, k, ZERO, weights[at], columns[at])
