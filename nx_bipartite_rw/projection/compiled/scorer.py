"""Choose each row's route, and feed the kernel. Importing it needs Numba."""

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
from ..product import EQUAL, Product
from ..pruning import Pruning
from ..survey import Survey
from .bit_columns import BitColumns, padded
from .indexing import Index, factor, indices
from .kernel import close_gaps, score_rows
from .selection import WORD
from .sharing import LEVELS, Plan, plan_sharing, source_classes

# Finding pairs apart from adding them up costs about this many times as much a path.
TWO_PASSES = 3
# Shared sums are tried from this many paths for each entry, and keep a level's best up to this k.
PATHS_TO_SHARE, MOST_SHARED_K = 30, 10_000
# Choosing a row's best costs as much as this many paths, and starting a thread as much as these.
PATHS_TO_CHOOSE, PATHS_TO_START = 100, 1 << 18
ONE_AFTER_ANOTHER = np.empty(0, np.uint64)


class CompiledScorer:
    """Scores blocks of rows. Pairs that need repair come out unpruned, with infinite weight."""

    def __init__(self, product: Product, pruning: Pruning, survey: Survey) -> None:
        rows, self._columns = product.left.shape[0], product.right.shape[1]
        self._left, self._top_k, self._survey = factor(product.left), pruning.top_k, survey
        paths, needed_paths, candidates = survey.paths, survey.needed_paths, survey.candidates
        bounded = pruning.top_k > 0 and not product.repair
        #: Whether its rows come out pruned and sorted.
        self.sorts = bool(bounded and pruning.top_k <= WORD)
        #: The entries that the kernel may write for each row.
        self.room: Array = np.minimum(candidates, pruning.top_k) if bounded else candidates

        ranked = product.ranking is not None and pruning.min_shared == 1 and 0 < self._top_k < WORD
        # Nothing sorts such rows later, so they must come as from SciPy: in order only if dense.
        as_found = pruning.min_shared == 1 and not (pruning.prunes or pruning.triangle)
        self._bits = BitColumns(product, survey)
        if as_found:
            self._bit_work = self._bits.work() if survey.dense else np.full(rows, np.inf)
        else:
            wanted = (survey.are_counts or ranked) and self._bits.can_pay()
            self._bit_work = self._bits.work() if wanted else np.full(rows, np.inf)

        self.shares_sums = bool(
            bounded
            and pruning.min_shared == 1
            and pruning.top_k <= MOST_SHARED_K
            and np.minimum(paths, self._bit_work).sum() > PATHS_TO_SHARE * product.left.nnz
            and paths.sum() < LEVELS * needed_paths.sum()  # else the threshold spares more
        )
        worth_skipping = (pruning.min_shared > 1) | (paths > TWO_PASSES * needed_paths)
        skipped = survey.skipped * (worth_skipping & (not self.shares_sums))
        self._paths = np.where(skipped, needed_paths, paths)
        if as_found and survey.dense:
            self._paths = np.full(rows, np.inf)
        self._classes = source_classes(product) if self.shares_sums else EQUAL
        scored = PATHS_TO_CHOOSE if ranked else candidates
        #: What each row costs, in paths, unless sums are shared.
        self.work: Array = np.minimum(self._paths, self._bit_work) + scored

        indptr, members, values = factor(product.right)
        hubs = hubs_of_targets(product) if skipped.any() else np.empty(0, np.uint64)
        in_scipys_order = as_found and not survey.dense
        switches = pruning.self_loops, pruning.triangle, bool(product.repair), in_scipys_order
        self._arguments = (
            self._left,
            (indptr, members, np.empty(0) if survey.of_ones else values, product.minima),
            product.own_targets(np.arange(rows)).astype(np.uint32),
            _weighing(product, bool(ranked)),
            (indices(skipped), hubs, int(pruning.min_shared), survey.are_counts),
            (float(pruning.threshold), Index(pruning.top_k), *switches),
            self._bits.arguments(),
        )
        self._thread = threading.local()

    def __call__(
        self, rows: Array, paths_at_once: int, workers: int | None, progress: bool
    ) -> Rows:
        rows = indices(rows)
        starts = offsets(self.room[rows]).view(np.uint64)
        ends = np.zeros(len(rows) + 1, np.uint64)
        columns, weights = np.empty(int(starts[-1]) + 1, np.uint32), np.empty(int(starts[-1]) + 1)
        if not self.shares_sums:
            plan = self._with_bits(Plan.unshared(rows, self._paths[rows]))
            self._run(plan, (ONE_AFTER_ANOTHER, ends[1:], columns, weights))
            indptr = ends.view(np.int64)
        else:
            order, plan, work = self._shared_plan(rows)
            # Each part builds its first stack anew, which must stay a small share of its work.
            least = 4 * self._largest_stack()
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

    def _shared_plan(self, rows: Array) -> tuple[Array, Plan, Array]:
        """The order of the rows, their plan, and what each costs."""
        smallest = 2 * self._top_k + 32  # a smaller column is followed as fast as its best
        order, plan, stacked = plan_sharing(rows, self._classes, self._left, self._survey, smallest)
        bit_work = self._bit_work[plan.rows]
        work = np.minimum(plan.work, bit_work) + 2 * stacked
        alone = np.minimum(self._paths[plan.rows], bit_work)
        if alone.sum() < work.sum():
            plan, work = Plan.unshared(plan.rows, self._paths[plan.rows]), alone
        return order, self._with_bits(plan), work + PATHS_TO_CHOOSE + 8 * self._top_k

    def _with_bits(self, plan: Plan) -> Plan:
        return plan._replace(by_bits=self._bit_work[plan.rows] < plan.work)

    def _run(self, plan: Plan, output: tuple[Array, ...]) -> None:
        # The kernel leaves its scratch arrays ready for the next block, so a thread keeps them.
        if not hasattr(self._thread, "scratch"):
            self._thread.scratch = self._scratch(), self._bits.scratch(), self._stack()
        score_rows(tuple(plan), *self._arguments, *self._thread.scratch, output)

    def _scratch(self) -> tuple[Any, ...]:
        size = self._columns + self._top_k + 2 * int(WORD)
        tallies = np.zeros(self._columns), np.zeros(self._columns, np.int32)
        touched, columns = np.empty((2, size), np.uint32)
        pairs, statistics = (columns, np.zeros(size)), np.zeros((2, size))
        lists = ((np.empty(WORD, np.uint32), np.empty(WORD)) for _ in range(2))
        return *tallies, pairs, statistics, np.zeros(size), (touched, np.empty(WORD), *lists)

    def _largest_stack(self) -> int:
        return int(np.sort(self._survey.sizes)[-LEVELS:].sum()) if self.shares_sums else 0

    def _stack(self) -> tuple[Array, ...]:
        saved_ends, best_sizes = np.zeros((2, LEVELS + 1), np.uint64)
        best = np.empty((LEVELS + 1, self._top_k + 1 if self.shares_sums else 1), np.uint32)
        saved = np.empty(self._largest_stack() + self._columns + 1)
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
