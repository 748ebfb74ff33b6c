"""The blockwise product behind every projection: each block is pruned before the next."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from ..support.arrays import slices_by_cost
from ..support.compiling import worth_compiling
from ..support.parallel import ordered_map, share_for_threads, thread_count
from ..support.sparse import Rows, transposed
from ..support.types import Array
from .product import Product
from .pruning import Pruning, strongest
from .scipy_scorer import ScipyScorer
from .survey import Survey

if TYPE_CHECKING:
    from .compiled.scorer import CompiledScorer

# A block holds about this many pairs before pruning, and follows up to eight times the paths.
BLOCK_PAIRS = 1 << 19
PATHS_PER_PAIR = 8
# Rows share sums only within a block, so such blocks hold this many times the pairs.
SHARING_BLOCKS = 12
# A block with fewer pairs is done before another thread has started.
SMALLEST_BLOCK = 1 << 16
SECONDS_PER_PATH = 4e-9


class Engine:
    """Scores and prunes any rows of one product."""

    def __init__(self, product: Product, pruning: Pruning) -> None:
        self.shape = product.left.shape[0], product.right.shape[1]
        self.pruning = replace(pruning, top_k=min(pruning.top_k, self.shape[1]))
        self.product = _without_hopeless_rows(product, pruning.min_shared)
        self._survey = Survey(self.product, self.pruning)
        self.paths, self._candidates = self._survey.paths, self._survey.candidates
        self._scipy = ScipyScorer(self.product, self.pruning, self._survey)
        self._compiled: CompiledScorer | None = None

    def __getstate__(self) -> dict[str, object]:
        # Each process loads its own kernel, and makes its own tables.
        scipy = ScipyScorer(self.product, self.pruning, self._survey)
        return vars(self) | {"_compiled": None, "_scipy": scipy}

    @property
    def work(self) -> float:
        """Two-step paths to follow, and pairs to score, if no hub is spared."""
        every_pair = not self.pruning.min_shared
        return float((np.maximum(self.paths, self._candidates) if every_pair else self.paths).sum())

    @cached_property
    def target_rows(self) -> csr_array:
        return transposed(self.product.right)

    def row_bounds(self) -> Array:
        """The most entries that each row of the result can have."""
        rows, columns = self.shape
        before = self.product.own_targets(np.arange(rows)) if self.pruning.triangle else 0
        bounds: Array = np.minimum(
            self._candidates, columns - before - (not self.pruning.self_loops)
        )
        return bounds.clip(max=self.pruning.top_k, out=bounds) if self.pruning.top_k else bounds

    def accelerate(self, work: float) -> None:
        """Switch to the compiled kernel, if that much work repays it."""
        if self._compiled is None and worth_compiling(work * SECONDS_PER_PATH):
            from .compiled.scorer import CompiledScorer

            self._compiled = CompiledScorer(self.product, self.pruning, self._survey)

    def row_work(self) -> Array:
        """What each row costs, in paths, once its hubs are spared."""
        self.accelerate(self.work)
        return self._compiled.routes.work_with_sharing() if self._compiled else self.paths

    def split(self, rows: Array, threads: int = 1) -> list[Array]:
        """Blocks of ``rows`` with about equal work, and enough of them for the threads."""
        # Each SciPy product sets up arrays as long as a row.
        budget = max(BLOCK_PAIRS, self.shape[1])
        if self._compiled is None:
            held = np.maximum(np.minimum(self.paths[rows], self.shape[1]), self._candidates[rows])
            held = np.maximum(held, self.shape[1] * self._survey.dense)
            costs = held + np.maximum(self.paths[rows], held) / PATHS_PER_PAIR
        elif self._compiled.routes.shares_sums:
            costs, budget = self._compiled.room[rows], BLOCK_PAIRS * SHARING_BLOCKS
        else:
            costs = self._compiled.routes.work[rows]
            costs /= PATHS_PER_PAIR
            costs += self._compiled.room[rows]
            budget = share_for_threads(costs.sum(), threads, budget, SMALLEST_BLOCK)
        costs += 1
        return [rows[part] for part in slices_by_cost(costs, budget)]

    def blocks(
        self, *, workers: int | None = None, progress: bool = False
    ) -> Iterator[tuple[int, Rows]]:
        """The first row and the entries of each block, in order."""
        self.accelerate(self.work)
        parts = self.split(np.arange(self.shape[0]), thread_count(workers))
        if self._compiled and self._compiled.routes.shares_sums:  # few blocks, each on all threads
            return ((int(rows[0]), self.score(rows, workers, progress)) for rows in parts)
        return ordered_map(
            lambda rows: (int(rows[0]), self.score(rows)), parts, workers=workers, progress=progress
        )

    def score(self, rows: Array, workers: int | None = 1, progress: bool = False) -> Rows:
        """The pruned entries of some rows."""
        pruning, repair = self.pruning, self.product.repair
        compiled = self._compiled  # another thread may load the kernel meanwhile
        if compiled is None:
            block = self._scipy(rows)
        else:
            block = compiled(rows, BLOCK_PAIRS * PATHS_PER_PAIR, workers, progress)
        if repair:
            doubtful = np.flatnonzero(block.data == np.inf)
            sources = rows[block.indptr.searchsorted(doubtful, "right") - 1]
            block.data[doubtful] = repair(sources, block.indices[doubtful])
            block = block.keep(block.data >= pruning.threshold)
        if not pruning.prunes or pruning.triangle or (compiled and compiled.sorts):
            return block
        # The order in which pairs are found depends on the route, and the result must not.
        best = (strongest(block, pruning.top_k) if pruning.top_k else block).to_csr(self.shape[1])
        if len(best.data) > 64 * len(rows) + self.shape[1]:
            return Rows.of(Rows.of(best).to_sorted_csr(self.shape[1]))
        best.sort_indices()
        return Rows.of(best)


def _without_hopeless_rows(product: Product, min_shared: int) -> Product:
    """Empty the nodes that have too few neighbours to share enough with anyone."""
    if min_shared <= 1:
        return product
    left, right = product.left, product.right
    degrees = np.diff(left.indptr)
    hopeful = np.bincount(right.indices, minlength=right.shape[1]) >= min_shared
    new_left = Rows.of(left).keep((degrees >= min_shared).repeat(degrees))
    new_right = Rows.of(right).keep(hopeful[right.indices])
    return product._replace(
        left=new_left.to_csr(left.shape[1]), right=new_right.to_csr(right.shape[1])
    )
