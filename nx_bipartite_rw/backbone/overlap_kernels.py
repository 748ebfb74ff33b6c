"""The compiled loops of ``Overlaps``. Importing them needs Numba."""

from typing import Any

import numpy as np

from ..projection.compiled.indexing import ONE, ZERO, Index
from ..support.compiling import compile_kernel, helper
from .hubs import skipped_between

helper(skipped_between)


@helper
def _skipped(masks: Any, u: Any, v: Any) -> Any:
    return skipped_between(masks[u, 0], masks[u, 1], masks[v, 0], masks[v, 1])


@helper
def _count(u: Any, cells: Any, paths: Any, counts: Any, partners: Any) -> Any:
    """Count what u shares with each later row, and list those rows. Returns how many."""
    indptr, starts, stops, members = cells
    found = ZERO
    crowded = paths[u] > 2 * (len(counts) - u)  # then one scan beats a test at every step
    for cell in range(Index(indptr[u]), Index(indptr[u + 1])):
        if crowded:
            for at in range(Index(starts[cell]), Index(stops[cell])):
                counts[members[at]] += 1
        else:
            for at in range(Index(starts[cell]), Index(stops[cell])):
                v = members[at]
                partners[found] = v  # kept only if new: no branch to mispredict
                found += Index(counts[v] == 0)
                counts[v] += 1
    for v in range(Index(u + 1), Index(len(counts) if crowded else 0)):
        partners[found] = v
        found += Index(counts[v] != 0)
    return found


@compile_kernel
def tally_rows(
    start: Any, stop: Any, cells: Any, paths: Any, classes: Any, masks: Any, scratch: Any,
    bases: Any, widths: Any, table: Any,
) -> None:  # fmt: skip
    counts, partners = scratch
    for u in range(start, stop):
        base, width = bases[classes[u]], widths[classes[u]]
        for at in range(_count(u, cells, paths, counts, partners)):
            v = partners[at]
            cell = base + classes[v] * width
            if len(masks):
                hubs = _skipped(masks, u, v)
                cell += hubs
                table[cell] -= hubs != ZERO
            table[cell + counts[v]] += 1
            counts[v] = 0


@compile_kernel
def select_rows(
    start: Any, stop: Any, cells: Any, paths: Any, classes: Any, masks: Any, scratch: Any,
    upper: Any, lower: Any, found: Any,
) -> None:  # fmt: skip
    counts, partners = scratch
    indptr, targets, shared = found
    end = ZERO
    for u in range(start, stop):
        own = classes[u]
        for at in range(_count(u, cells, paths, counts, partners)):
            v = partners[at]
            count, counts[v] = np.int64(counts[v]), 0
            if len(masks):
                count += np.int64(_skipped(masks, u, v))
            if count >= upper[own, classes[v]] or count <= lower[own, classes[v]]:
                targets[end], shared[end] = v, count
                end += ONE
        indptr[u - start + 1] = end
