"""The pairs that a test may look at, and what it found for them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..distributions.tails import Verdict
from ..support.arrays import find_sorted, ranges, slices_by_cost
from ..support.memory import require_room
from ..support.types import Array
from .sparse import Edges

PAIRS_AT_ONCE = 1 << 20
BYTES_PER_SCORED_PAIR = 90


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


class ScoredLinks(NamedTuple):
    """Tested pairs, sorted, with their observed weights. ``tests`` also counts those not listed."""

    edges: Edges
    expected: Array
    verdict: Verdict
    tests: int
    trials: int = 0  # if the p-values come from sampling


def joined(parts: Iterable[Array]) -> Array:
    return np.concatenate([np.empty(0, np.int64), *parts])


def with_absent(
    space: PairSpace, edges: Edges, pairs: Iterable[tuple[Array, Array]] | None
) -> Edges:
    """The sorted ``edges`` and, at weight 0, further pairs: by default all of them."""
    present = space.keys(edges.sources, edges.targets)
    if pairs is None:
        remedy = "Use the one-call filter with alpha ≤ 0.5, which skips hopeless absent pairs"
        require_room(space.size * BYTES_PER_SCORED_PAIR, f"testing {space.size:,} pairs", remedy)
        keys = space.all_keys()
    else:
        keys = np.sort(joined([present, *(space.keys(u, v) for u, v in pairs)]))
        keys = keys[np.diff(keys, prepend=-1) != 0]
    return Edges(*space.ends(keys), np.append(edges.weights, 0)[find_sorted(present, keys)])
