"""The loop over rows: find a row's pairs by its route, weigh them, and keep the wanted ones."""

from typing import Any

import numpy as np

from ...support.compiling import compile_kernel, helper
from ..pruning import SHORT_OF_ROUNDING
from .indexing import ONE, ZERO, Index
from .scanning import pairs_by_scanning
from .selection import LANES, TINY, floor_of_best, keep_from, move_best_to_front
from .skipping import pairs_beyond_hubs
from .sums import add_and_list, add_and_log
from .weighing import apply_formula

# From this many paths for each target, looking at every target beats listing the touched ones.
FULL_ROW, FULL_ROW_FOR_TOP_K = 2, 0.6


@helper
def _pairs_by_listing(
    entries: Any, first: Any, left: Any, right: Any, sums: Any, pairs: Any
) -> Any:
    columns, weights = pairs
    found = add_and_list(entries, first, left, right, sums, columns)
    for at in range(found):
        weights[at], sums[columns[at]] = sums[columns[at]], 0
    return found


@helper
def _pairs_by_logging(
    entries: Any, left: Any, right: Any, sums: Any, pairs: Any, history: Any, ranking: Any,
    keys: Any,
) -> Any:  # fmt: skip
    """Each path's target and the best so far. Repeats get no positive sum. ``sums`` is restored."""
    (columns, weights), (saved, best) = pairs, history
    logged = add_and_log(entries, left, right, sums, columns, saved)
    for at in range(Index(len(best))):
        v = best[at]
        columns[logged + at], weights[logged + at] = v, sums[v]
        keys[logged + at] = sums[v] * ranking[v] if len(ranking) else sums[v]
    for at in range(logged):
        v = columns[at]
        now, before = sums[v], saved[at]
        weights[at], sums[v] = -now, before if before > now else now
        if len(ranking):
            keys[at] = -now * ranking[v]
    return logged + Index(len(best)), logged


@helper
def _weigh(u: Any, own: Any, pairs: Any, found: Any, weighing: Any, statistics: Any) -> None:
    """Turn sums into weights. ``own`` gets none."""
    which, sources, targets, constants, _, _ = weighing
    columns, weights = pairs
    # Gathered side by side, the pairs go through the formula several at a time.
    for statistic in range(len(targets)):
        for at in range(found):
            statistics[statistic, at] = targets[statistic, columns[at]]
    apply_formula(which, weights, found, (sources[0, u], sources[1, u]), statistics, constants)
    for at in range(found):
        weights[at] = np.nan if columns[at] == own else weights[at]


@compile_kernel
def score_rows(
    plan: Any, left: Any, right: Any, own_targets: Any, weighing: Any, skipping: Any, limits: Any,
    vectors: Any, scratch: Any, stack: Any, output: Any,
) -> None:  # fmt: skip
    rows, kept, levels, work = plan
    threshold, top_k, self_loops, triangle, repairs, in_scipys_order = limits
    sums, shared, shorts, touched, pairs, buffers = scratch
    saved, saved_ends, best, best_sizes = stack
    (columns, weights), (indptr, indices, data) = pairs, output
    min_shared, nobody = skipping[2], np.uint32(len(sums))
    (statistics, lanes), ranking = buffers, weighing[4]
    keys = statistics[0] if len(ranking) else weights
    ranked = weighing[5] and min_shared == 1 and ZERO < top_k < LANES
    shortlist, dense = (
        (top_k + ONE if ranked else ZERO, ranking),
        (vectors, shorts, skipping[3]),
    )
    full_row = len(sums) * (FULL_ROW_FOR_TOP_K if top_k else FULL_ROW)
    end, level, u = ZERO, ZERO, ZERO
    for place in range(len(rows) + 1):
        while level > (kept[place] if place < len(rows) else ZERO):
            level -= ONE
            members = right[0][left[1][left[0][u] + level]]
            for at in range(saved_ends[level + ONE] - saved_ends[level]):
                sums[right[1][members + at]] = saved[saved_ends[level] + at]
        if place == len(rows):
            break
        u = rows[place]
        first = Index(own_targets[u]) if triangle else ZERO
        # Each new level is pruned like a row of its own, and the row itself comes last.
        while True:
            stacking, start = level < levels[place], left[0][u] + level
            entries = start, start + ONE if stacking else left[0][u + ONE]
            scans = not stacking and not in_scipys_order and work[place] > full_row
            k = top_k + Index(stacking)  # a level must serve rows that are among its best
            if min_shared > 1 or skipping[0][u]:
                tallies = sums, shared, touched
                found = pairs_beyond_hubs(u, first, left, right, skipping, tallies, pairs)
            elif scans or not min_shared or len(vectors):
                found = pairs_by_scanning(
                    entries,
                    first,
                    left,
                    right,
                    sums,
                    pairs,
                    not min_shared,
                    shortlist,
                    dense,
                    buffers,
                )
            elif not top_k:
                found = _pairs_by_listing(entries, first, left, right, sums, pairs)
            else:
                history = saved[saved_ends[level] :], best[level, : best_sizes[level]]
                found, changed = _pairs_by_logging(
                    entries, left, right, sums, pairs, history, ranking, keys
                )
                if stacking:
                    saved_ends[level + ONE] = saved_ends[level] + changed
                    for at in range(changed):
                        sums[columns[at]] = weights[at]
                # Only pairs that can be among the best are worth the formula. One may be u.
                floor = floor_of_best(keys, found, k + ONE, lanes) if ranked else 0.0
                found = keep_from(
                    max(floor * SHORT_OF_ROUNDING, TINY), keys, found, weights, columns
                )

            own = nobody if stacking or self_loops else own_targets[u]
            _weigh(u, own, pairs, found, weighing, statistics)
            if top_k:
                for at in range(found if repairs else ZERO):
                    if weights[at] == np.inf:
                        indices[end], data[end], weights[at] = columns[at], np.inf, np.nan
                        end += ONE
                floor = floor_of_best(weights, found, k, lanes)
                floor = floor if stacking else max(floor, threshold)
                found = keep_from(floor, weights, found, weights, columns)
                move_best_to_front(weights, columns, found, min(found, k))
                found = min(found, k)
            if not stacking:
                break
            level += ONE
            best_sizes[level] = found
            for at in range(found):
                best[level, at] = columns[at]

        for step in range(found):
            at = found - ONE - step if in_scipys_order else step
            indices[end], data[end] = columns[at], weights[at]
            end += Index(weights[at] >= threshold)
        indptr[place + 1] = end
