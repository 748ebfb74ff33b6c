"""Feed the kernel with blocks of rows. Importing it needs Numba."""

import threading
from collections import deque
from typing import Any

import numpy as np

from ...support.arrays import offsets, slices_by_cost
from ...support.parallel import ordered_map, share_for_threads, thread_count
from ...support.sparse import Rows
from ...support.types import Array
from ..formulas import FORMULAS
from ..hub_skipping import hubs_of_targets
from ..product import Product
from ..pruning import Pruning
from ..survey import Survey
from .bit_columns import padded
from .indexing import Index, factor, indices
from .kernel import close_gaps, score_rows
from .routes import Routes
from .selection import WORD
from .sharing import LEVELS, Plan

PATHS_TO_START = 1 << 18  # a thread
ONE_AFTER_ANOTHER = np.empty(0, np.uint64)


class CompiledScorer:
    """Scores blocks of rows. Pairs that need repair come out unpruned, with infinite weight."""

    def __init__(self, product: Product, pruning: Pruning, survey: Survey) -> None:
        self.routes = routes = Routes(product, pruning, survey)
        self._columns, self._top_k = product.right.shape[1], pruning.top_k
        #: Whether its rows come out pruned and sorted.
        self.sorts = bool(routes.bounded and self._top_k <= WORD)
        #: The entries that the kernel may write for each row.
        self.room = survey.candidates.clip(max=self._top_k) if routes.bounded else survey.candidates

        indptr, members, values = factor(product.right)
        hubs = hubs_of_targets(product) if routes.skipped.any() else np.empty(0, np.uint64)
        switches = pruning.self_loops, pruning.triangle, product.repair, routes.in_scipys_order
        self._arguments = (
            routes.left,
            (indptr, members, np.empty(0) if survey.of_ones else values, product.minima),
            product.own_targets(np.arange(len(self.room), dtype=np.uint32)).astype(np.uint32),
            _weighing(product, routes.ranked),
            (routes.skipped, hubs, int(pruning.min_shared), survey.are_counts),
            (float(pruning.threshold), Index(self._top_k), *map(bool, switches)),
            routes.bits.arguments(),
        )
        self._thread = threading.local()

    def __call__(
        self, rows: Array, paths_at_once: int, workers: int | None, progress: bool
    ) -> Rows:
        rows = indices(rows)
        starts = offsets(self.room[rows]).view(np.uint64)
        ends = np.zeros(len(rows) + 1, np.uint64)
        columns, weights = np.empty(int(starts[-1]) + 1, np.uint32), np.empty(int(starts[-1]) + 1)
        if not self.routes.shares_sums:
            self._run(self.routes.plan(rows), (ONE_AFTER_ANOTHER, ends[1:], columns, weights))
            indptr = ends.view(np.int64)
        else:
            order, plan, work = self.routes.shared_plan(rows)
            # Each part builds its first stack anew, which must stay a small share of its work.
            least = 4 * self.routes.largest_stack
            threads, most = thread_count(workers), max(paths_at_once, least)
            budget = share_for_threads(work.sum(), threads, most, max(least, PATHS_TO_START))
            slots, filled = starts[order], np.empty(len(rows), np.uint64)

            def run(part: slice) -> None:
                self._run(plan.part(part), (slots[part], filled[part], columns, weights))

            parts = slices_by_cost(work, budget)
            deque(ordered_map(run, parts, workers=workers, progress=progress), maxlen=0)
            ends[order] = filled
            close_gaps(starts[:-1], ends, columns, weights)
            indptr = offsets((ends - starts)[:-1].view(np.int64))
        return Rows(indptr, columns[: indptr[-1]].view(np.int32), weights[: indptr[-1]])

    def _run(self, plan: Plan, output: tuple[Array, ...]) -> None:
        # The kernel leaves its scratch arrays ready for the next block, so a thread keeps them.
        if not hasattr(self._thread, "scratch"):
            self._thread.scratch = self._scratch(), self.routes.bits.scratch(), self._stack()
        score_rows(tuple(plan), *self._arguments, *self._thread.scratch, output)

    def _scratch(self) -> tuple[Any, ...]:
        size = self._columns + self._top_k + 2 * int(WORD)
        tallies = np.zeros(self._columns), np.zeros(self._columns, np.int32)
        touched, columns = np.empty((2, size), np.uint32)
        pairs, statistics = (columns, np.zeros(size)), np.zeros((2, size))
        lists = ((np.empty(WORD, np.uint32), np.empty(WORD)) for _ in range(2))
        return *tallies, pairs, statistics, np.zeros(size), (touched, np.empty(WORD), *lists)

    def _stack(self) -> tuple[Array, ...]:
        saved_ends, best_sizes = np.zeros((2, LEVELS + 1), np.uint64)
        best = np.empty((LEVELS + 1, self._top_k + 1 if self.routes.shares_sums else 1), np.uint32)
        saved = np.empty(self.routes.largest_stack + self._columns + 1)
        return saved, saved_ends, best, best_sizes, np.empty(best.shape[1])


def _weighing(product: Product, ranked: bool) -> tuple[Any, ...]:
    sources = np.zeros((2, product.left.shape[0]))
    for row, values in zip(sources, product.sources, strict=False):
        row[:] = values
    return (
        FORMULAS.index(product.formula),
        sources,
        np.array(product.targets, float).reshape(len(product.targets), product.right.shape[1]),
        (*map(float, product.constants), 0.0, 0.0, 0.0)[:3],
        padded(product.ranking if ranked else None, float),
        ranked,
    )
