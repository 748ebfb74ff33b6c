"""Choose each row's route from the degrees. Costs are counted in paths."""

import numpy as np

from ...support.types import Array
from ..product import EQUAL, Product
from ..pruning import Pruning
from ..survey import Survey
from .bit_columns import BitColumns
from .indexing import factor, indices
from .selection import WORD
from .sharing import LEVELS, Plan, plan_sharing, source_classes

# Finding pairs apart from adding them up costs about this many times as much a path.
TWO_PASSES = 3
# Shared sums are tried from this many paths for each entry, and keep a level's best up to this k.
PATHS_TO_SHARE, MOST_SHARED_K = 30, 10_000
PATHS_TO_CHOOSE = 100  # a row's best


class Routes:
    def __init__(self, product: Product, pruning: Pruning, survey: Survey) -> None:
        self.left, self._survey, self._top_k = factor(product.left), survey, pruning.top_k
        paths, needed_paths, any_shared = survey.paths, survey.needed_paths, pruning.min_shared == 1
        #: Whether no row gives more than ``top_k`` entries.
        self.bounded = pruning.top_k > 0 and not product.repair
        #: Whether the best can be shortlisted by their sums, before the formula.
        self.ranked = bool(product.ranking is not None and any_shared and 0 < self._top_k < WORD)
        # Nothing sorts such rows later, so they must come as from SciPy: in order only if dense.
        as_found = any_shared and not (pruning.prunes or pruning.triangle)
        self.in_scipys_order = as_found and not survey.dense

        self.bits = BitColumns(product, survey)
        possible = survey.are_counts or self.ranked
        takes_bits = survey.dense if as_found else possible and self.bits.can_pay()
        self._bit_work = self.bits.pack_where_cheaper() if takes_bits else _never(paths)
        self.shares_sums = bool(
            self.bounded
            and any_shared
            and pruning.top_k <= MOST_SHARED_K
            and paths.sum() > (enough := PATHS_TO_SHARE * product.left.nnz)
            and np.minimum(paths, self._bit_work).sum() > enough
            and paths.sum() < LEVELS * needed_paths.sum()  # else the threshold spares more
        )
        self._classes = source_classes(product) if self.shares_sums else EQUAL
        self.largest_stack = int(np.sort(survey.sizes)[-LEVELS:].sum()) if self.shares_sums else 0

        worth_skipping = (pruning.min_shared > 1) | (paths > TWO_PASSES * needed_paths)
        #: How many of its first columns each row skips.
        self.skipped: Array = survey.skipped * (worth_skipping & (not self.shares_sums))
        self._paths = np.where(self.skipped, needed_paths, paths) if self.skipped.any() else paths
        if as_found and survey.dense:
            self._paths = _never(paths)
        #: What each row costs, unless sums are shared.
        self.work: Array = np.minimum(self._paths, self._bit_work)
        self.work += PATHS_TO_CHOOSE if self.ranked else survey.candidates

    def plan(self, rows: Array) -> Plan:
        return self._with_bits(Plan.unshared(rows, self._paths[rows]))

    def shared_plan(self, rows: Array) -> tuple[Array, Plan, Array]:
        """The order of the rows, their plan, and what each costs."""
        smallest = 2 * self._top_k + 32  # a smaller column is followed as fast as its best
        order, plan, stacked = plan_sharing(rows, self._classes, self.left, self._survey, smallest)
        bit_work = self._bit_work[plan.rows]
        work = np.minimum(plan.work, bit_work) + 2 * stacked
        alone = np.minimum(self._paths[plan.rows], bit_work)
        if alone.sum() < work.sum():
            plan, work = self.plan(plan.rows), alone
        return order, self._with_bits(plan), work + PATHS_TO_CHOOSE + 8 * self._top_k

    def work_with_sharing(self) -> Array:
        work = self.work.copy()
        if self.shares_sums:
            order, _, shared = self.shared_plan(indices(np.arange(len(work))))
            work[order] = shared
        return work

    def _with_bits(self, plan: Plan) -> Plan:
        return plan._replace(by_bits=self._bit_work[plan.rows] < plan.work)


def _never(paths: Array) -> Array:
    return np.broadcast_to(np.inf, paths.shape)
