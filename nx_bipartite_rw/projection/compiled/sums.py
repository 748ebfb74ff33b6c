"""The inner loops, which follow the paths of some entries of ``left``.

``right`` is three CSR arrays, with no values if all are 1, and whether terms are minima.
"""

from typing import Any

from ...support.compiling import helper
from ...support.lanes import load, prefetch, store
from .indexing import ONE, STEP, ZERO, Index


@helper
def span(right: Any, via: Any, first: Any) -> Any:
    """Where the members of ``via`` from ``first`` onwards are stored."""
    start, stop = right[0][via], right[0][via + ONE]
    high = stop if first else start
    while start < high:
        middle = (start + high) >> ONE
        start, high = (middle + ONE, high) if right[1][middle] < first else (start, middle)
    return start, stop


@helper
def fetch_row(rows: Any, place: Any, left: Any) -> None:
    """Start the cache misses of a later row."""
    if place + 2 < len(rows):
        prefetch(left[0], rows[place + 2])
        prefetch(left[1], left[0][rows[place]])
        prefetch(left[2], left[0][rows[place]])


@helper
def fetch_ahead(rows: Any, levels: Any, place: Any, left: Any, right: Any) -> None:
    """Each of the next rows gets one link further along its chain of cache misses."""
    if place + 2 >= len(rows):
        return
    fetch_row(rows, place + 3, left)
    for entry in range(left[0][rows[place + 2]], left[0][rows[place + 2] + ONE]):
        prefetch(right[0], left[1][entry])
    u = rows[place + 1]
    for entry in range(left[0][u] + levels[place + 1], left[0][u + ONE]):
        prefetch(right[1], right[0][left[1][entry]])
        prefetch(right[1], right[0][left[1][entry]] + STEP)


@helper
def add(entries: Any, first: Any, left: Any, right: Any, sums: Any) -> None:
    _, members, values, minima = right
    for entry in range(entries[0], entries[1]):
        factor = sums.dtype.type(left[2][entry])
        start, stop = span(right, left[1][entry], first)
        if minima:
            for at in range(start, stop):
                sums[members[at]] += min(factor, values[at])
        elif len(values):
            for at in range(start, stop):
                sums[members[at]] += factor * values[at]
        else:
            for at in range(start, stop):
                sums[members[at]] += factor


@helper
def _term(factor: Any, right: Any, at: Any) -> Any:
    _, _, values, minima = right
    if minima:
        return min(factor, values[at])
    return factor * values[at] if len(values) else factor


@helper
def add_and_list(entries: Any, first: Any, left: Any, right: Any, sums: Any, touched: Any) -> Any:
    """Add to sums that were zero, and list each target once."""
    found = ZERO
    for entry in range(entries[0], entries[1]):
        factor = left[2][entry]
        if factor == 0:
            continue
        start, stop = span(right, left[1][entry], first)
        for at in range(start, stop):
            v = right[1][at]
            before = sums[v]
            touched[found] = v  # kept only if new: no branch to mispredict
            found += Index(before == 0)
            sums[v] = before + _term(factor, right, at)
    return found


@helper
def list_paths(entries: Any, left: Any, right: Any, pairs: Any) -> Any:
    """Each path's target and term, so that one loop can take them all, however short a column."""
    (columns, weights), listed = pairs, ZERO
    for entry in range(entries[0], entries[1]):
        factor = left[2][entry]
        start, stop = span(right, left[1][entry], ZERO)
        size = stop - start if factor else ZERO
        if len(right[2]) or stop + STEP > Index(len(right[1])):
            for at in range(size):
                columns[listed + at] = right[1][start + at]
                weights[listed + at] = _term(factor, right, start + at)
        else:
            for at in range(ZERO, size, STEP):
                store(columns, listed + at, load(right[1], start + at))
                store(weights, listed + at, factor)
        listed += size
    return listed


@helper
def count_and_list(
    entries: Any, first: Any, left: Any, right: Any, shared: Any, touched: Any
) -> Any:
    found = ZERO
    for entry in range(entries[0], entries[1]):
        start, stop = span(right, left[1][entry], first)
        for at in range(start, stop):
            v = right[1][at]
            before = shared[v]
            touched[found] = v
            found += Index(before == 0)
            shared[v] = before + 1
    return found


@helper
def add_hubs(
    entries: Any, left: Any, right: Any, hubs: Any, sums: Any, columns: Any, found: Any
) -> None:
    """Add skipped entries to the sums of the listed pairs alone, by looking each up."""
    for entry in range(entries[0], entries[1]):
        hub = Index(left[1][entry])
        for v in columns[:found]:
            if (hubs[v] >> hub) & ONE:
                at = span(right, hub, Index(v))[0] if len(right[2]) else ZERO
                sums[v] += _term(left[2][entry], right, at)
