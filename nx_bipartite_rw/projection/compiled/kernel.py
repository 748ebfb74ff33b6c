"""The loop over rows: find a row's pairs by its route, weigh them, and keep the wanted ones."""

from typing import Any

import numpy as np

from ...support.compiling import compile_kernel, helper
from ...support.lanes import store
from ..pruning import SHORT_OF_ROUNDING
from .indexing import ONE, STEP, ZERO, Index
from .scanning import TINY, pairs_by_bits, pairs_by_scanning
from .selection import HALF, WORD, floor_of_best, keep_from, write_best
from .skipping import pairs_beyond_hubs
from .sums import add_and_list, fetch_ahead, list_paths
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
    ranks: Any,
) -> Any:  # fmt: skip
    """Each path's target and the best so far. Repeats get no positive sum. ``sums`` is restored."""
    (columns, weights), (saved, best, alone) = pairs, history
    logged = list_paths(entries, left, right, pairs)
    if alone and entries[1] - entries[0] == ONE and logged <= HALF:
        return logged, logged, ranks[:0]  # its terms are its sums
    for at in range(logged):  # a sum that has changed is marked by its sign
        v = columns[at]
        saved[at] = before = sums[v]
        sums[v] = -abs(before) - weights[at]
    found = logged + Index(len(best))
    ranked = len(ranking) and found > HALF
    for at in range(logged, found):
        v = best[at - logged]
        columns[at], weights[at] = v, sums[v]
        if ranked:
            ranks[at] = ranking[v]
    for at in range(logged):
        v = columns[at]
        now, before = sums[v], saved[at]
        weights[at], sums[v] = -now, before if before > now else now
        if ranked:
            ranks[at] = ranking[v]
    return found, logged, ranks if ranked else ranks[:0]


@helper
def _weigh(
    u: Any, own: Any, least: Any, pairs: Any, found: Any, weighing: Any, statistics: Any
) -> None:
    """Turn sums into weights. ``own`` gets none, nor does a sum below ``least``."""
    which, sources, targets, constants, _, _ = weighing
    columns, weights = pairs
    # Gathered side by side and padded, the pairs go through the formula several at a time.
    for statistic in range(len(targets)):
        for at in range(found):
            statistics[statistic, at] = targets[statistic, columns[at]]
    store(weights, found, np.nan)
    padded = (found + STEP - ONE) // STEP * STEP
    for at in range(padded):
        # A product, since a store that is sometimes skipped is slow on some processors.
        weights[at] *= np.nan if (columns[at] == own) | (weights[at] < least) else 1.0
    apply_formula(which, weights, padded, (sources[0, u], sources[1, u]), statistics, constants)


@compile_kernel
def score_rows(
    plan: Any, left: Any, right: Any, own_targets: Any, weighing: Any, skipping: Any, limits: Any,
    bit_columns: Any, scratch: Any, bit_scratch: Any, stack: Any, output: Any,
) -> None:  # fmt: skip
    rows, kept, levels, work, by_bits = plan
    threshold, top_k, self_loops, triangle, repairs, in_scipys_order = limits
    sums, shared, pairs, statistics, ranks, choosing = scratch
    touched, maxima = choosing[:2]
    saved, saved_ends, best, best_sizes, best_weights = stack
    (columns, weights), (starts, ends, indices, data) = pairs, output
    min_shared, size, (ranking, ranked) = skipping[2], Index(len(sums)), weighing[4:]
    shortlisted = top_k + ONE if ranked else ZERO  # one may be the row's own node
    full_row = size * (FULL_ROW_FOR_TOP_K if top_k else FULL_ROW)
    end, level, u = ZERO, ZERO, ZERO
    for place in range(len(rows) + 1):
        while level > (kept[place] if place < len(rows) else ZERO):
            level -= ONE
            members = right[0][left[1][left[0][u] + level]]
            for at in range(saved_ends[level + ONE] - saved_ends[level]):
                sums[right[1][members + at]] = saved[saved_ends[level] + at]
        if place == len(rows):
            break
        if not by_bits[place]:
            fetch_ahead(rows, levels, place, left, right)
        u, end = rows[place], starts[place] if len(starts) else end
        first = Index(own_targets[u]) if triangle else ZERO
        # Each new level is pruned like a row of its own, and the row itself comes last.
        while True:
            stacking, start = level < levels[place], left[0][u] + level
            entries = start, start + ONE if stacking else left[0][u + ONE]
            scans = not stacking and not in_scipys_order and work[place] > full_row
            k = top_k + Index(stacking)  # a level must serve rows that are among its best
            if by_bits[place] and not stacking:
                entries = left[0][u], entries[1]
                found = pairs_by_bits(
                    entries, first, left, right, size, pairs, min_shared, shortlisted,
                    bit_columns, bit_scratch,
                )  # fmt: skip
            elif min_shared > 1 or skipping[0][u]:
                tallies = sums, shared, touched
                found = pairs_beyond_hubs(u, first, left, right, skipping, tallies, pairs)
            elif scans or not min_shared:
                shortlist = shortlisted, ranking
                found = pairs_by_scanning(
                    entries, first, left, right, sums, pairs, not min_shared, shortlist, maxima
                )
            elif not top_k:
                found = _pairs_by_listing(entries, first, left, right, sums, pairs)
            else:
                history = (
                    saved[saved_ends[level] :],
                    best[level, : best_sizes[level]],
                    not levels[place],
                )
                found, changed, factors = _pairs_by_logging(
                    entries, left, right, sums, pairs, history, ranking, ranks
                )
                if stacking:
                    saved_ends[level + ONE] = saved_ends[level] + changed
                    for at in range(changed):
                        sums[columns[at]] = weights[at]
                # Only pairs that can be among the best are worth the formula.
                if found > (HALF if len(weighing[2]) else WORD):
                    floor = floor_of_best(weights, factors, found, k + ONE, maxima) if ranked else 0
                    floor = max(floor * SHORT_OF_ROUNDING, TINY)
                    found = keep_from(floor, pairs, factors, found, touched)

            own = np.uint32(size) if stacking or self_loops else own_targets[u]
            _weigh(u, own, TINY if min_shared else 0.0, pairs, found, weighing, statistics)
            if not top_k:
                for step in range(found):
                    at = found - ONE - step if in_scipys_order else step
                    indices[end], data[end] = columns[at], weights[at]
                    end += Index(weights[at] >= threshold)
                break
            for at in range(found if repairs else ZERO):
                if weights[at] == np.inf:
                    indices[end], data[end], weights[at] = columns[at], np.inf, np.nan
                    end += ONE
            least, chosen, at = threshold, (indices, data), end
            if stacking:
                least, chosen, at = -np.inf, (best[level + ONE], best_weights), ZERO
            found = write_best(pairs, found, k, least, choosing, chosen, at)
            if not stacking:
                end += found
                break
            level += ONE
            best_sizes[level] = found
        ends[place] = end


@compile_kernel
def close_gaps(starts: Any, ends: Any, indices: Any, data: Any) -> None:
    """Move rows that were written apart up against each other."""
    end = ZERO
    for row in range(len(starts)):
        for at in range(starts[row], ends[row]):
            indices[end], data[end] = indices[at], data[at]
            end += ONE
