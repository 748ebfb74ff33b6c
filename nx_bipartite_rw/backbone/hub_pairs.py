"""How many pairs of rows share each number of hubs, found without visiting a pair.

A pair that shares h hubs shares C(h, j) subsets of j. So the sum of C(h, j) over all pairs follows
from how many rows hold each subset, and binomial inversion gives the number of pairs at each h.
"""

from collections.abc import Iterator
from math import comb

import numpy as np
from scipy.sparse import csr_array

from ..support.arrays import distinct_keys, offsets, ranges
from ..support.types import Array
from .hubs import HUBS, alike


class HubPairs:
    """Rows have ``masks`` of hubs, and come in runs of one class within one of the ``tasks``."""

    def __init__(self, masks: Array, classes: Array, tasks: list[slice]) -> None:
        new = np.diff(classes, prepend=-1) != 0
        new[[task.start for task in tasks]] = True
        self._starts, self._classes = np.flatnonzero(new), classes[new]
        self._holders = [(x, x.T.tocsr()) for x in _holders(masks, new.cumsum() - 1)]

    def tally(self, rows: slice, bases: Array, widths: Array, table: Array) -> None:
        """As ``Overlaps.tally`` for one task, counting these hubs alone."""
        first, stop = self._starts.searchsorted([rows.start, rows.stop])
        own = np.arange(stop - first)
        sums = []
        for by_run, by_subset in self._holders:
            part = by_run[first:stop]
            both = np.triu((part @ by_subset)[:, first:].toarray())
            both[own, own] = (both[own, own] - part.sum(axis=1)) // 2
            sums.append(both)
        for h in range(1, len(sums) + 1):
            # Integers may wrap around on the way. Only the top bit is lost, to the halving above.
            pairs = np.zeros_like(sums[0])
            for j in range(h, len(sums) + 1):
                pairs += (-1) ** (j - h) * comb(j, h) * sums[j - 1]
            pairs &= np.iinfo(np.int64).max
            a, b = np.nonzero(pairs)
            u, v = self._classes[first + a], self._classes[first + b]
            np.add.at(table, bases[u] + v * widths[u] + h, pairs[a, b])


def _holders(masks: Array, runs: Array) -> Iterator[csr_array]:
    """For subsets of 1, 2, ... hubs, how many rows of each run hold each."""
    distinct, inverse = alike(runs, masks)
    bits = np.unpackbits(masks[distinct, None].view(np.uint8), axis=1).view(bool)
    owner, hub = np.nonzero(bits)
    repeats, ends = np.bincount(inverse), offsets(np.bincount(owner))[1:]
    # A subset grows by each hub that follows its last.
    last, subset = np.arange(len(hub)), hub
    while len(last):
        group = owner[last]
        keys, subset = distinct_keys(subset, int(subset.max()) + 1)
        shape = runs[-1] + 1, len(keys)
        yield csr_array((repeats[group], (runs[distinct[group]], subset)), shape)
        later = ends[group] - last - 1
        last = ranges(last + 1, later)
        subset = subset.repeat(later) * HUBS + hub[last]
