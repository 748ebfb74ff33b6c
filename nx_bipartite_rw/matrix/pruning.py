"""Which pairs of a projection to keep."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..support.types import Array
from .sparse import Rows


@dataclass(frozen=True)
class Pruning:
    threshold: float = -np.inf
    top_k: int = 0  # 0 keeps all
    min_shared: int = 1  # 0 also scores the pairs that share nothing
    self_loops: bool = False
    triangle: bool = False  # only the targets from the source onwards


def strongest(rows: Rows, k: int) -> Rows:
    """The ``k`` largest entries of each row. Ties go to the lower column."""
    rows = rows.keep(rows.data >= _spread(rows, _kth_largest(rows, k, k)))
    if np.diff(rows.indptr).max(initial=0) <= k:
        return rows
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
