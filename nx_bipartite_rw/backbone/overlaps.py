"""The two passes over a projection's shared counts, with Numba or with SciPy alike."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..projection.engine import SECONDS_PER_PATH
from ..support.arrays import offsets, slices_by_cost
from ..support.compiling import LOADING_SECONDS, worth_compiling
from ..support.sparse import Edges, Rows, index_type, with_data
from ..support.types import Array
from .hubs import skipped_between

SCIPY_PAIRS = 1 << 20
SECONDS_PER_PAIR = 6e-8


class Overlaps:
    """How many columns each row shares with each later one. ``classes`` has one for each row.

    Paths between two ``skipped`` cells are not followed. The ``masks`` of ``hubs.Skipped``
    complete the counts of the pairs that are found.
    """

    def __init__(
        self, A: csr_array, classes: Array, masks: Array | None = None, skipped: Array | None = None
    ) -> None:
        self.size, self.classes = A.shape[0], classes.astype(np.uint32)
        self._masks = np.zeros((0, 2), np.uint64) if masks is None else masks
        index = index_type(2 * A.nnz, self.size)
        by_column = with_data(A, np.arange(A.nnz, dtype=index)).T.tocsr()
        # For each cell, where the later members of its column lie.
        starts = np.empty(A.nnz, index)
        starts[by_column.data] = np.arange(1, A.nnz + 1, dtype=index)
        if skipped is not None:
            A, by_column, starts = _diverted(A, by_column, starts, skipped)
        stops = by_column.indptr[1:].astype(index)[A.indices]
        self.paths: Array = with_data(A, (stops - starts).astype(float)) @ np.ones(A.shape[1])
        self.candidates = np.minimum(self.paths, np.arange(self.size)[::-1]).astype(np.int64)
        # SciPy follows each path from both ends.
        self._seconds = 2 * self.paths * SECONDS_PER_PATH + self.candidates * SECONDS_PER_PAIR
        ones = np.ones(by_column.nnz, np.int32)
        self._left, self._right = with_data(A, ones[: A.nnz]), with_data(by_column, ones)
        self._spans = starts, stops

    def tally(self, rows: slice, bases: Array, widths: Array, table: Array) -> None:
        """Add 1 for each pair at ``bases[u's class] + v's class × widths[u's class] + count``.

        A pair that shares skipped hubs is taken off that count, where ``HubPairs`` puts it.
        """
        if self._use_kernel(rows):
            from .overlap_kernels import tally_rows

            layout = bases.astype(np.uint64), widths.astype(np.uint64)
            tally_rows(rows.start, rows.stop, *self._arguments(), *layout, table)
            return
        for u, v, count in self._with_scipy(rows):
            own = self.classes[u]
            cells = bases[own] + self.classes[v] * widths[own]
            if len(self._masks):
                hubs = self._skipped_between(u, v)
                cells += hubs
                np.add.at(table, cells[hubs > 0], table.dtype.type(-1))
            np.add.at(table, cells + count, table.dtype.type(1))

    def select(self, rows: slice, upper: Array, lower: Array) -> Edges:
        """The sorted pairs whose count is at least ``upper`` or at most ``lower``, by classes."""
        if self._use_kernel(rows):
            from .overlap_kernels import select_rows

            indptr = np.zeros(rows.stop - rows.start + 1, np.int64)
            targets, counts = np.empty((2, self.candidates[rows].sum()), np.int32)
            found = indptr, targets, counts
            select_rows(rows.start, rows.stop, *self._arguments(), upper, lower, found)
            block = Rows(indptr, targets[: indptr[-1]], counts[: indptr[-1]]).to_csr(self.size)
        else:
            parts = []
            for pairs in self._with_scipy(rows):
                if len(self._masks):
                    pairs.weights[:] += self._skipped_between(pairs.sources, pairs.targets)
                cell = self.classes[pairs.sources], self.classes[pairs.targets]
                parts.append(pairs.take((pairs[2] >= upper[cell]) | (pairs[2] <= lower[cell])))
            u, v, counts = map(np.concatenate, zip(*parts, strict=True))
            block = Edges(u - rows.start, v, counts).to_csr((rows.stop - rows.start, self.size))
        block.sort_indices()
        return Edges(*(x.astype(np.int64) for x in Edges.of(block, rows.start)))

    def _skipped_between(self, u: Array, v: Array) -> Array:
        counts: Array = skipped_between(*self._masks.take(u, 0).T, *self._masks.take(v, 0).T)
        return counts.astype(np.int32)

    def _use_kernel(self, rows: slice) -> bool:
        whole = self._seconds.sum()
        return worth_compiling(whole if whole > LOADING_SECONDS else self._seconds[rows].sum())

    def _arguments(self) -> tuple[Any, ...]:
        index = index_type(self._right.nnz, self.size)
        arrays = self._left.indptr, *self._spans, self._right.indices
        # Unsigned indices spare Numba a test for negative ones. Dask's arrays can be read-only.
        cells = tuple(np.require(x, index, ["C", "W"]).view(f"u{index().itemsize}") for x in arrays)
        scratch = np.zeros(self.size, np.uint32), np.empty(self.size + 1, np.uint32)
        return (
            cells,
            np.require(self.paths, None, "W"),
            np.require(self.classes, None, "W"),
            np.require(self._masks, None, ["C", "W"]),
            scratch,
        )

    def _with_scipy(self, rows: slice) -> Iterator[Edges]:
        reach = with_data(self._left[rows], np.diff(self._right.indptr)[self._left[rows].indices])
        costs = np.minimum(reach @ np.ones(reach.shape[1]), self.size) + 1
        for part in slices_by_cost(costs, max(SCIPY_PAIRS, self.size)):
            first = rows.start + part.start
            pairs = Edges.of(self._left[first : rows.start + part.stop] @ self._right, first)
            yield pairs.take(np.flatnonzero(pairs.sources < pairs.targets))


def _diverted(
    A: csr_array, by_column: csr_array, starts: Array, skipped: Array
) -> tuple[csr_array, csr_array, Array]:
    """Move each skipped cell to a copy of its column that lists no skipped cell."""
    (size, width), kept = A.shape, ~skipped[by_column.data]
    place = (A.nnz + offsets(kept)).astype(starts.dtype)
    members = np.append(by_column.indices, by_column.indices[kept])
    indptr = np.append(by_column.indptr, place[by_column.indptr[1:]])
    return (
        Rows(A.indptr, A.indices + width * skipped, A.data).to_csr(2 * width),
        Rows(indptr, members, members).to_csr(size),
        np.where(skipped, place[starts], starts),
    )
