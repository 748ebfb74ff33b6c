"""Choose each row's route, and feed the kernel. Importing it needs Numba."""

import threading
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...support.arrays import offsets, slices_by_cost
from ...support.parallel import ordered_map
from ...support.sparse import Rows, with_data
from ...support.types import Array
from ..formulas import FORMULAS
from ..hub_skipping import hubs_of_targets
from ..product import EQUAL, Product
from ..pruning import Pruning
from .indexing import Index, factor, floats, indices
from .kernel import score_rows
from .selection import LANES
from .sharing import LEVELS, Plan, plan_sharing, source_classes

# Finding pairs apart from adding them up costs about this many times as much a path.
TWO_PASSES = 3
# Shared sums are tried from this many paths for each entry, and keep a level's best up to this k.
PATHS_TO_SHARE, MOST_SHARED_K = 30, 10_000
# A column as a vector costs a path for this many targets. All such take at most these bytes.
TARGETS_PER_PATH, VECTOR_BYTES, MOST_VECTORS = 16, 1 << 26, 8192
NO_VECTORS = np.empty((0, 0), np.int8)


class CompiledScorer:
    """Scores blocks of rows. Pairs that need repair come out unpruned, with infinite weight."""

    def __init__(
        self,
        product: Product,
        pruning: Pruning,
        skipped: Array,
        paths: Array,
        needed_paths: Array,
        candidates: Array,
    ) -> None:
        rows, self._columns = product.left.shape[0], product.right.shape[1]
        self._left, self._top_k = factor(product.left), pruning.top_k
        self._sizes = floats(np.diff(product.right.indptr))
        bounded = pruning.top_k > 0 and not product.repair
        #: The entries that the kernel may write for each row.
        self.room: Array = np.minimum(candidates, pruning.top_k) if bounded else candidates
        worth_skipping = (pruning.min_shared > 1) | (paths > TWO_PASSES * needed_paths)
        self.shares_sums = bool(
            bounded
            and pruning.min_shared == 1
            and pruning.top_k <= MOST_SHARED_K
            and paths.sum() > PATHS_TO_SHARE * product.left.nnz
            and paths.sum() < LEVELS * needed_paths.sum()  # else the threshold spares more
        )
        skipped = skipped * (worth_skipping & (not self.shares_sums))
        #: The paths that it follows for each row, unless sums are shared, or the pairs it scores.
        self.work: Array = np.maximum(np.where(skipped, needed_paths, paths), candidates)
        self._classes = source_classes(product) if self.shares_sums else EQUAL

        indptr, members, values = factor(product.right)
        all_ones = not product.minima and bool((values == 1).all())
        self._weighted = not all_ones
        sums_are_counts = all_ones and pruning.min_shared > 0 and bool((self._left[2] == 1).all())
        hubs = hubs_of_targets(product) if skipped.any() else np.empty(0, np.uint64)
        in_scipys_order = pruning.min_shared == 1 and not (pruning.prunes or pruning.triangle)
        switches = pruning.self_loops, pruning.triangle, bool(product.repair), in_scipys_order
        self._arguments = (
            self._left,
            (indptr, members, np.empty(0) if all_ones else values, product.minima),
            product.own_targets(np.arange(rows)).astype(np.uint32),
            _weighing(product),
            (indices(skipped), hubs, int(pruning.min_shared), sums_are_counts),
            (float(pruning.threshold), Index(pruning.top_k), *switches),
        )
        self._thread, self._product = threading.local(), product
        self._full_columns = 0
        if self.shares_sums and all_ones and product.ranking is not None and self._top_k < LANES:
            is_full = self._sizes * TARGETS_PER_PATH >= max(self._columns, 2 * TARGETS_PER_PATH)
            most = min(MOST_VECTORS, VECTOR_BYTES // self._columns)
            self._full_columns = min(int(np.append(is_full, False).argmin()), most)

    @cached_property
    def _vectors(self) -> Array:
        """The nearly full columns, with every bit set for a member."""
        full = self._product.right[: self._full_columns]
        vectors: Array = with_data(full, np.full(full.nnz, -1, np.int8)).toarray()
        return vectors

    @cached_property
    def _vector_work(self) -> Array:
        costs = 2 * self._sizes
        costs[: self._full_columns] = self._columns / TARGETS_PER_PATH
        left = self._product.left
        work: Array = with_data(left, np.ones(left.nnz)) @ costs + self._columns
        return work

    def __call__(
        self, rows: Array, paths_at_once: int, workers: int | None, progress: bool
    ) -> Rows:
        rows = indices(rows)
        if not self.shares_sums:
            return self._run(Plan.unshared(rows, self.work[rows]))
        smallest = 2 * self._top_k + LANES  # a smaller column is followed as fast as its best
        factors = self._left, self._weighted, self._sizes
        order, plan, stacked = plan_sharing(rows, self._classes, *factors, smallest)
        # Each part builds its first stack anew, which must stay a small share of its work.
        budget = max(paths_at_once, 4 * np.sort(self._sizes)[-LEVELS:].sum())
        work, run = plan.work + stacked + 4 * smallest, self._run
        if self._full_columns and (by_vectors := self._vector_work[plan.rows]).sum() < work.sum():
            plan, work = Plan.unshared(plan.rows, by_vectors), by_vectors
            run = partial(self._run, vectors=self._vectors)
        parts = slices_by_cost(work, budget)
        pieces = list(
            ordered_map(run, list(map(plan.part, parts)), workers=workers, progress=progress)
        )
        lengths = np.concatenate([np.diff(piece.indptr) for piece in pieces])
        _, columns, weights = map(np.concatenate, zip(*pieces, strict=True))
        place = np.empty_like(order)
        place[order] = np.arange(len(order))
        return Rows.of(Rows(offsets(lengths), columns, weights).to_csr(self._columns)[place])

    def _run(self, plan: Plan, vectors: Array = NO_VECTORS) -> Rows:
        # The kernel leaves its scratch arrays ready for the next block, so a thread keeps them.
        if not hasattr(self._thread, "scratch"):
            self._thread.scratch = self._scratch(), self._stack()
        capacity = int(self.room[plan.rows].sum()) + 1
        indptr = np.zeros(len(plan.rows) + 1, np.int64)
        columns, weights = np.empty(capacity, np.int32), np.empty(capacity)
        output = indptr, columns.view(np.uint32), weights
        score_rows(tuple(plan), *self._arguments, vectors, *self._thread.scratch, output)
        return Rows(indptr, columns[: indptr[-1]], weights[: indptr[-1]])

    def _scratch(self) -> tuple[Any, ...]:
        size = self._columns + self._top_k + 1 + LANES
        tallies = np.zeros(self._columns), np.zeros(self._columns, np.int32)
        shorts = np.empty(self._columns, np.uint16)
        touched, columns = np.empty((2, size), np.uint32)
        return (
            *tallies,
            shorts,
            touched,
            (columns, np.zeros(size)),
            (np.zeros((2, size)), np.empty(LANES)),
        )

    def _stack(self) -> tuple[Array, ...]:
        stacked = np.sort(self._sizes)[-LEVELS:].sum() if self.shares_sums else 0
        saved_ends, best_sizes = np.zeros((2, LEVELS + 1), np.uint64)
        best = np.empty((LEVELS + 1, self._top_k + 1 if self.shares_sums else 1), np.uint32)
        return np.empty(int(stacked) + self._columns + 1), saved_ends, best, best_sizes


def _weighing(product: Product) -> tuple[Any, ...]:
    sources = np.zeros((2, product.left.shape[0]))
    for row, values in zip(sources, product.sources, strict=False):
        row[:] = values
    return (
        FORMULAS.index(product.formula),
        sources,
        np.array(product.targets, float).reshape(len(product.targets), product.right.shape[1]),
        (*map(float, product.constants), 0.0, 0.0, 0.0)[:3],
        floats(EQUAL if product.ranking is None else product.ranking),
        product.ranking is not None,
    )
