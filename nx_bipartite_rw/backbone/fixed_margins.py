"""The nulls that need no fitting."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logsumexp

from ..significance.log_gamma import log_binomial
from ..significance.tabulated import log_symmetric_sums, split_table, table_length
from ..significance.tails import Laws, Split
from ..significance.urn_tails import urn_split
from ..support.arrays import slices
from ..support.types import Array
from .class_laws import GivenLaws, degree_classes

# A sum over the columns with one row takes this many terms on each side of its mode (B13).
REACH = 48


class FixedRow:
    """Each row keeps its degree and picks its columns at random: a hypergeometric overlap."""

    costly_tails = True

    def __init__(self, A: csr_array) -> None:
        self.degrees, self.classes, _ = degree_classes(A)
        self.columns = max(A.shape[1], 1)

    def most(self, u: Array, v: Array) -> Array:
        return self.degrees[v]

    def between(self, u: Array, v: Array) -> Laws:
        k_u, k_v = self.degrees[u], self.degrees[v]

        def split(count: Array, which: Array) -> Split:
            return urn_split(count, k_u[which], self.columns - k_u[which], 1, k_v[which])

        return GivenLaws(k_u * k_v / self.columns, split)


class _OneLaw:
    """Every pair has one law: ``forced``, plus a count with the log weights of ``table``."""

    costly_tails = False
    mean: float
    table: Array
    forced = 0

    def __init__(self, A: csr_array) -> None:
        self.classes, self.columns = np.zeros(A.shape[0], int), A.shape[1]
        self.largest = np.sort(np.diff(A.indptr))[:-1].max(initial=0)  # overlap that can be seen

    def most(self, u: Array, v: Array) -> Array:
        return np.full(len(u), self.columns)

    def between(self, u: Array, v: Array) -> Laws:
        return GivenLaws(
            np.full(len(u), self.mean),
            lambda count, _: split_table(self.table, 0, count - self.forced),
        )


class FixedColumn(_OneLaw):
    """Each column keeps its sum t, so it holds a given pair with chance t (t − 1) / (n (n − 1))."""

    def __init__(self, A: csr_array) -> None:
        super().__init__(A)
        sums, repeats = np.unique(np.bincount(A.indices), return_counts=True)
        chances = sums * (sums - 1) / max(A.shape[0] * (A.shape[0] - 1), 1)
        free = (chances > 0) & (chances < 1)
        self.mean, self.forced = float(chances @ repeats), int(repeats[chances == 1].sum())
        odds = chances[free, None] / (1 - chances[free, None])
        self.table = log_symmetric_sums(odds, repeats[free], table_length(self.largest, self.mean))


class FixedFill(_OneLaw):
    """Only the number of ones is kept: every matrix that has as many is equally likely."""

    def __init__(self, A: csr_array) -> None:
        super().__init__(A)
        cells = A.shape[0] * A.shape[1]
        self.mean = self.columns * A.nnz * (A.nnz - 1) / max(cells * (cells - 1), 1)
        length = min(int(table_length(self.largest, self.mean)), self.columns + 1)
        s, elsewhere = np.arange(length, dtype=float), cells - 2 * self.columns
        ways = [
            _log_ways(self.columns - s[part], A.nnz - 2 * s[part], elsewhere)
            for part in slices(length, 1 << 9)
        ]
        self.table = (log_binomial(self.columns, s) + np.concatenate(ways))[None]


def _log_ways(free: Array, ones: Array, elsewhere: int) -> Array:
    """To place ``ones`` with r in distinct ``free`` columns of two rows, summed over r (B13)."""
    low, high = np.maximum(ones - elsewhere, 0), np.minimum(free, ones)
    while (searching := low < high).any():
        r = (low + high) // 2
        rising = 2 * (free - r) * (ones - r) > (r + 1) * (elsewhere - ones + r + 1)
        low, high = np.where(searching & rising, (r + 1, high), (low, np.where(searching, r, high)))
    cells = np.array([low, free - low, ones - low, elsewhere - ones + low])
    deviation = (1 / np.maximum(cells, 1)).sum(axis=0) ** -0.5
    stride = np.maximum(deviation // 2, 1)
    r = low[:, None] + stride[:, None] * np.arange(-REACH, REACH + 1)
    ways = log_binomial(free[:, None], r) + log_binomial(elsewhere, ones[:, None] - r)
    with np.errstate(divide="ignore"):
        total: Array = logsumexp(ways + r * np.log(2), axis=1) + np.log(stride)
    return total
