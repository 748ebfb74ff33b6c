"""A row that reaches few targets: look only at those that its paths touch."""

from typing import Any

from ...support.compiling import helper
from ..pruning import SHORT_OF_ROUNDING
from .indexing import Index
from .selection import HALF, TINY, WORD, floor_of_best, keep_from
from .sums import add_and_list, list_paths


@helper
def pairs_by_listing(entries: Any, first: Any, left: Any, right: Any, sums: Any, pairs: Any) -> Any:
    columns, weights = pairs
    found = add_and_list(entries, first, left, right, sums, columns)
    for at in range(found):
        weights[at], sums[columns[at]] = sums[columns[at]], 0
    return found


@helper
def pairs_by_logging(
    entries: Any, left: Any, right: Any, sums: Any, pairs: Any, history: Any, ranking: Any,
    ranks: Any,
) -> Any:  # fmt: skip
    """Each path's target and the best so far. Repeats get no positive sum. ``sums`` is restored.

    Returns the number of pairs, how many of them are paths, and their ranking if they need one.
    """
    (columns, weights), (saved, best, alone) = pairs, history
    logged = list_paths(entries, left, right, pairs)
    if alone and entries[1] - entries[0] == Index(1) and logged <= HALF:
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
def shorten_log(pairs: Any, found: Any, ranks: Any, k: Any, costly: Any, scratch: Any) -> Any:
    """Drop the repeats and, with k > 0, what cannot be among the k best, unless pairs are few."""
    if found <= (HALF if costly else WORD):
        return found
    floor = floor_of_best(pairs[1], ranks, found, k, scratch[1]) if k else 0.0
    return keep_from(max(floor * SHORT_OF_ROUNDING, TINY), pairs, ranks, found, scratch[0])
