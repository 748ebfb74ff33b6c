"""Which pairs of a projection to keep."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..support.sparse import Rows
from ..support.types import Array

# Values that reach this share of another may be its equals, but for rounding.
SHORT_OF_ROUNDING = 1 - 1e-12


@dataclass(frozen=True)
class Pruning:
    threshold: float = -np.inf
    top_k: int = 0  # 0 keeps all
    min_shared: int = 1  # 0 also scores the pairs that share nothing
    self_loops: bool = False
    triangle: bool = False  # only the targets from the source onwards

    @property
    def prunes(self) -> bool:
        return self.top_k > 0 or self.min_shared > 1 or self.threshold > -np.inf


def lenient(threshold: float) -> float:
    """The least weight that may equal ``threshold`` but for rounding."""
    return min(threshold * SHORT_OF_ROUNDING, threshold / SHORT_OF_ROUNDING)


def may_be_strongest(rows: Rows, k: int) -> Array:
    """A cheap mask that spares the ``k`` largest of each row's positive entries, and few others."""
    # Cut a row into 2k runs: the k-th largest of their maxima is reached by k entries.
    lengths = np.diff(rows.indptr)
    long, runs = np.flatnonzero(lengths >= 4 * k), 2 * k
    floor = np.full(len(lengths), -np.inf)
    if len(long):
        cuts = rows.indptr[long, None] + np.arange(runs + 1) * (lengths[long, None] - 1) // runs
        maxima = np.maximum.reduceat(rows.data, cuts.ravel()).reshape(cuts.shape)[:, :runs]
        floor[long] = np.sort(maxima, axis=1)[:, -k]
    mask: Array = rows.data >= _spread(rows, floor * SHORT_OF_ROUNDING)
    return mask


def strongest(rows: Rows, k: int) -> Rows:
    """The ``k`` largest entries of each row. Ties go to the lower column."""
    if np.diff(rows.indptr).max(initial=0) <= k:
        return rows
    rows = rows.keep(rows.data >= _spread(rows, _kth_largest(rows, k, k)))
    tied = rows.data == _spread(rows, _kth_largest(rows, k, k))
    ties = rows._replace(data=-rows.indices.astype(float)).keep(tied)
    places = k - (np.diff(rows.indptr) - np.diff(ties.indptr))
    return rows.keep(~tied | (rows.indices <= _spread(rows, -_kth_largest(ties, places, k))))


def _spread(rows: Rows, per_row: Array) -> Array:
    return per_row.repeat(np.diff(rows.indptr))


def _kth_largest(rows: Rows, k: int | Array, most: int) -> Array:
    """Each row's k-th largest value, with k ≤ ``most``; −∞ if it has no more than k values."""
    lengths = np.diff(rows.indptr)
    ranks = np.broadcast_to(k, lengths.shape)
    result = np.full(len(lengths), -np.inf)
    long = np.flatnonzero(lengths > ranks)
    if not len(long):
        return result
    # Rows of like length form a rectangle, which NumPy partitions without a loop.
    padded = np.concatenate([rows.data, np.empty(lengths.max())])
    size_class = np.ceil(1.5 * np.log2(lengths[long]))
    for size in np.unique(size_class):
        group = long[size_class == size]
        width = lengths[group].max()
        table = sliding_window_view(padded, width)[rows.indptr[group]]
        table[np.arange(width) >= lengths[group, None]] = -np.inf
        cut = max(width - most, 0)
        table.partition(cut, axis=1)
        result[group] = np.sort(table[:, cut:], axis=1)[np.arange(len(group)), -ranks[group]]
    return result
