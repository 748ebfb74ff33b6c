"""Which paths through the largest columns a backbone's passes need not follow.

A row skips its few largest hubs. For a pair found by another path, bit masks add what was skipped.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..support.arrays import distinct_rows, offsets, row_of_entries
from ..support.types import Array

HUBS = 64  # the bits of a mask
# A pair costs more with masks, so they must cut the work to this share, and save this many paths.
WORTHWHILE, LEAST_SAVING = 0.5, 1e6
# A subset of a row's hubs costs as much as this many paths, and a quarter more for each class.
PATHS_PER_SUBSET = 60
# Memory allows this many subsets, and one for each cell of the matrix.
MOST_SUBSETS = 1 << 21

_PAIRS, _NIBBLES, _BYTES, _SUM = (np.uint64((2**64 - 1) // x) for x in (3, 5, 17, 255))


class Skipped(NamedTuple):
    masks: Array  # for each row, the hubs that it holds, and those of them that it skips
    cells: Array  # for each cell of the matrix, whether it is skipped


def skipped_between(held_u: Any, skipped_u: Any, held_v: Any, skipped_v: Any) -> Any:
    """How many hubs two rows both hold and either skips."""
    x = held_u & held_v & (skipped_u | skipped_v)
    # NumPy 1 cannot count bits. Compilers turn this into one instruction.
    x = x - ((x >> np.uint64(1)) & _PAIRS)
    x = (x & _NIBBLES) + ((x >> np.uint64(2)) & _NIBBLES)
    return (((x + (x >> np.uint64(4))) & _BYTES) * _SUM) >> np.uint64(56)


def skip_to_select(A: csr_array, least: Array) -> Skipped | None:
    """For pairs that share the ``least`` of both rows: no path is needed that either end skips.

    The smallest of m shared columns is not among the m − 1 largest of either row.
    """
    if (hubs := _Hubs.of(A)) is None:
        return None
    chosen = hubs.depths < least[hubs.rows] - 1
    if hubs.paths(hubs.depths >= 0) - hubs.paths(~chosen) < hubs.wanted:
        return None
    masks = np.column_stack([hubs.masks(hubs.depths >= 0), hubs.masks(chosen)])
    return Skipped(masks, hubs.among_all(chosen))


def skip_to_tally(A: csr_array, classes: Array) -> Skipped | None:
    """For a tally of all pairs: ``HubPairs`` stands in for the paths that both ends skip.

    Each further hub doubles a row's subsets, so rows skip as many as gains most.
    """
    if (hubs := _Hubs.of(A)) is None:
        return None
    price = PATHS_PER_SUBSET + classes.max() / 4
    best, gain, possible = None, hubs.wanted, hubs.paths(hubs.depths >= 0)
    for depth in range(hubs.depths.max() + 1):
        chosen = hubs.depths <= depth
        masks = hubs.masks(chosen)
        distinct = masks[alike(classes, masks)[0]]
        subsets = (2.0 ** skipped_between(distinct, distinct, distinct, distinct) - 1).sum()
        if subsets > MOST_SUBSETS + A.nnz or possible - subsets * price < gain:
            break
        if (net := hubs.paths(chosen) - subsets * price) > gain:
            best, gain = Skipped(np.column_stack([masks, masks]), hubs.among_all(chosen)), net
    return best


def alike(groups: Array, masks: Array) -> tuple[Array, Array]:
    """One row for each group and mask, and each row's place among them."""
    return distinct_rows(groups, *np.divmod(masks, np.uint64(2**32)))  # halves fit a float


class _Hubs(NamedTuple):
    """The cells of the largest columns, by row and then by falling size."""

    A: csr_array
    cells: Array
    rows: Array
    ranks: Array
    depths: Array  # how many larger hubs the row holds
    wanted: float  # the least saving of paths that is worthwhile

    @classmethod
    def of(cls, A: csr_array) -> "_Hubs | None":
        sizes = np.bincount(A.indices, minlength=1)
        paths, count = sizes * (sizes - 1.0) / 2, min(HUBS, len(sizes))
        wanted = max((1 - WORTHWHILE) * paths.sum(), LEAST_SAVING)
        if np.partition(paths, -count)[-count:].sum() <= wanted:
            return None
        rank_of = np.full(len(sizes), HUBS, np.uint8)
        rank_of[np.argsort(-sizes, kind="stable")[:count]] = np.arange(count)
        cells = np.flatnonzero(rank_of[A.indices] < HUBS)
        rows, ranks = row_of_entries(A.indptr)[cells], rank_of[A.indices[cells]]
        order = np.lexsort((ranks, rows))
        depths = np.arange(len(rows)) - offsets(np.bincount(rows))[rows]
        return cls(A, cells[order], rows, ranks[order], depths, wanted)

    def paths(self, chosen: Array) -> float:
        sizes = np.bincount(self.ranks[chosen])
        return float(sizes @ (sizes - 1.0) / 2)

    def masks(self, chosen: Array) -> Array:
        masks = np.zeros(self.A.shape[0], np.uint64)
        np.add.at(masks, self.rows[chosen], np.uint64(1) << self.ranks[chosen].astype(np.uint64))
        return masks

    def among_all(self, chosen: Array) -> Array:
        skipped = np.zeros(self.A.nnz, bool)
        skipped[self.cells[chosen]] = True
        return skipped
