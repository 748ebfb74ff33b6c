"""The nulls that need no fitting, and the shape that every analytic null has."""

from typing import Protocol

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logsumexp

from ..significance.log_gamma import log_binomial
from ..significance.tabulated import log_symmetric_sums, split_table, table_length
from ..significance.tails import Split
from ..significance.urn_tails import urn_split
from ..support.arrays import slices
from ..support.sparse import column_sums, row_sums
from ..support.types import Array


class Law(Protocol):
    """Rows fall into classes, and a pair's law depends only on its two classes, u ≤ v."""

    classes: Array

    def mean(self, u: Array, v: Array) -> Array: ...

    def split(self, count: Array, u: Array, v: Array) -> Split: ...


class FixedRow:
    """Each row keeps its degree and picks its columns at random: a hypergeometric overlap."""

    def __init__(self, A: csr_array) -> None:
        self.degrees, self.classes = np.unique(row_sums(A), return_inverse=True)
        self.columns = max(A.shape[1], 1)

    def mean(self, u: Array, v: Array) -> Array:
        mean: Array = self.degrees[u] * self.degrees[v] / self.columns
        return mean

    def split(self, count: Array, u: Array, v: Array) -> Split:
        return urn_split(count, self.degrees[v], self.columns - self.degrees[v], 1, self.degrees[u])


class FixedColumn:
    """Each column keeps its sum t, so it holds a given pair with chance t (t − 1) / (n (n − 1))."""

    def __init__(self, A: csr_array) -> None:
        self.classes = np.zeros(A.shape[0], int)
        sums, self.repeats = np.unique(column_sums(A), return_counts=True)
        self.chances = sums * (sums - 1) / max(A.shape[0] * (A.shape[0] - 1), 1)

    def mean(self, u: Array, v: Array) -> Array:
        return np.full(len(u), self.chances @ self.repeats)

    def split(self, count: Array, u: Array, v: Array) -> Split:
        free = (self.chances > 0) & (self.chances < 1)
        chances, count = self.chances[free, None], count - self.repeats[self.chances == 1].sum()
        length = int(table_length(count, self.mean(u, v)).max())
        table = log_symmetric_sums(chances / (1 - chances), self.repeats[free], length)
        return split_table(table, 0, count)


class FixedFill:
    """Only the number of ones is kept: every matrix that has as many is equally likely."""

    def __init__(self, A: csr_array) -> None:
        self.classes = np.zeros(A.shape[0], int)
        self.ones, self.columns = A.nnz, A.shape[1]
        self.cells = A.shape[0] * A.shape[1]

    def mean(self, u: Array, v: Array) -> Array:
        both = self.ones * (self.ones - 1) / max(self.cells * (self.cells - 1), 1)
        return np.full(len(u), self.columns * both)

    def split(self, count: Array, u: Array, v: Array) -> Split:
        """Sum the ways to have s columns with both rows and r with one, over r near its mode."""
        length = min(int(table_length(count, self.mean(u, v)).max()), self.columns + 1)
        s = np.arange(length, dtype=float)[:, None]
        free, ones, elsewhere = self.columns - s, self.ones - 2 * s, self.cells - 2 * self.columns
        low, high = np.maximum(ones - elsewhere, 0), np.minimum(free, ones)
        while (searching := low < high).any():
            r = (low + high) // 2
            rising = 2 * (free - r) * (ones - r) > (r + 1) * (elsewhere - ones + r + 1)
            low, high = np.where(
                searching & rising, (r + 1, high), (low, np.where(searching, r, high))
            )
        reach = int(9 * np.sqrt(min(low.max(), self.columns) + 1) + 25)
        table = log_binomial(self.columns, s[:, 0])
        for part in slices(length, max(1, (1 << 16) // reach)):
            r = low[part] + np.arange(-reach, reach + 1)
            ways = (
                log_binomial(free[part], r)
                + r * np.log(2)
                + log_binomial(elsewhere, ones[part] - r)
            )
            with np.errstate(divide="ignore"):
                table[part] += logsumexp(ways, axis=1)
        return split_table(table[None], 0, count)
