"""The pairs of nodes that a test or a model may look at."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import ranges, slices_by_cost
from .types import Array

PAIRS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class PairSpace:
    """The admissible pairs. Two-mode data is ordered, with loops: every cell of its matrix."""

    shape: tuple[int, int]
    ordered: bool
    loops: bool

    @property
    def size(self) -> int:
        rows, columns = self.shape
        cells = rows * columns if self.ordered else rows * (rows + 1) // 2
        return cells if self.loops else cells - rows

    def admits(self, u: Array, v: Array) -> Array:
        """Whether each cell is the one that stands for an admissible pair."""
        admitted: Array = ((u <= v) | self.ordered) & ((u != v) | self.loops)
        return admitted

    def keys(self, u: Array, v: Array) -> Array:
        """A number for each pair, which sorts them by row and then by column."""
        if not self.ordered:
            u, v = np.minimum(u, v), np.maximum(u, v)
        keys: Array = u.astype(np.int64) * self.shape[1] + v
        return keys

    def ends(self, keys: Array) -> tuple[Array, Array]:
        return np.divmod(keys, max(self.shape[1], 1))

    def among(self, rows: Array, columns: Array, counts: Array) -> Iterator[tuple[Array, Array]]:
        """In pieces, the admissible pairs of each row with its first ``counts`` columns."""
        for part in slices_by_cost(counts, PAIRS_AT_ONCE):
            u = rows[part].repeat(counts[part])
            v = columns[ranges(np.zeros_like(counts[part]), counts[part])]
            admitted = self.admits(u, v)
            yield u[admitted], v[admitted]

    def all_pairs(self) -> Iterator[tuple[Array, Array]]:
        rows, columns = self.shape
        return self.among(np.arange(rows), np.arange(columns), np.full(rows, columns))

    def all_keys(self) -> Array:
        return joined(self.keys(u, v) for u, v in self.all_pairs())


def joined(parts: Iterable[Array]) -> Array:
    return np.concatenate([np.empty(0, np.int64), *parts])
