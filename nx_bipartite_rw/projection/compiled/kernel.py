"""The loop over rows: find a row's pairs by its route, weigh them, and keep the wanted ones."""

from typing import Any

import numpy as np

from ...support.compiling import compile_kernel, helper
from .indexing import ONE, ZERO, Index
from .listing import pairs_by_listing, pairs_by_logging, shorten_log
from .scanning import pairs_by_bits, pairs_by_scanning
from .selection import TINY, write_best
from .skipping import pairs_beyond_hubs
from .sums import fetch_ahead
from .weighing import weigh

# From this many paths for each target, looking at every target beats listing the touched ones.
FULL_ROW, FULL_ROW_FOR_TOP_K = 2, 0.6


@helper
def _write_all(pairs: Any, found: Any, least: Any, backwards: Any, output: Any, end: Any) -> Any:
    for step in range(found):
        at = found - ONE - step if backwards else step
        output[0][end], output[1][end] = pairs[0][at], pairs[1][at]
        end += Index(pairs[1][at] >= least)
    return end


@compile_kernel
def score_rows(
    plan: Any, left: Any, right: Any, own_targets: Any, weighing: Any, skipping: Any, limits: Any,
    bit_columns: Any, scratch: Any, bit_scratch: Any, stack: Any, output: Any,
) -> None:  # fmt: skip
    """Rows are written from their ``starts``, or one after another if there are none."""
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
                found = pairs_by_listing(entries, first, left, right, sums, pairs)
            else:
                so_far = best[level, : best_sizes[level]]
                history = saved[saved_ends[level] :], so_far, not levels[place]
                found, changed, factors = pairs_by_logging(
                    entries, left, right, sums, pairs, history, ranking, ranks
                )
                if stacking:
                    saved_ends[level + ONE] = saved_ends[level] + changed
                    for at in range(changed):
                        sums[columns[at]] = weights[at]
                wanted = k + ONE if ranked else ZERO
                found = shorten_log(pairs, found, factors, wanted, len(weighing[2]) > 0, choosing)

            own = np.uint32(size) if stacking or self_loops else own_targets[u]
            weigh(u, own, TINY if min_shared else 0.0, pairs, found, weighing, statistics)
            if not top_k:
                end = _write_all(pairs, found, threshold, in_scipys_order, (indices, data), end)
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
