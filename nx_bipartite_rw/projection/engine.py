"""The blockwise product behind every projection: each block is pruned before the next."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ..support.arrays import slices_by_cost
from ..support.compiling import worth_compiling
from ..support.parallel import ordered_map
from ..support.sparse import Rows, binary, with_data
from ..support.types import Array
from .methods import Product
from .pruning import Pruning, may_be_strongest, strongest

# A block holds about this many pairs before pruning.
BLOCK_PAIRS = 1 << 19
SECONDS_PER_PATH = 4e-9


class Engine:
    """Scores and prunes any rows of one product."""

    def __init__(self, product: Product, pruning: Pruning) -> None:
        self.shape = rows, columns = product.left.shape[0], product.right.shape[1]
        self.pruning = pruning = replace(pruning, top_k=min(pruning.top_k, columns))
        self.product = product = _without_hopeless_rows(product, pruning.min_shared)
        left = product.left
        reach = np.diff(product.right.indptr).astype(float)[left.indices]
        self.paths: Array = with_data(left, reach) @ np.ones(left.shape[1])
        self._candidates = np.minimum(self.paths if pruning.min_shared else np.inf, columns)
        self._candidates = np.broadcast_to(self._candidates, rows).astype(np.int64)
        self._score_compiled: Callable[[Array, Array, int], Rows] | None = None
        if pruning.min_shared > 1:
            self._patterns = binary(left), binary(product.right)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_score_compiled": None}  # each process loads its own kernel

    @property
    def work(self) -> float:
        """Two-step paths to follow, and pairs to score."""
        return float(np.maximum(self.paths, self._candidates).sum())

    def row_bounds(self) -> Array:
        """The most entries that each row of the result can have."""
        rows, columns = self.shape
        targets = columns - (np.arange(rows) if self.pruning.triangle else 0)
        bounds: Array = np.minimum(self._candidates, targets - (not self.pruning.self_loops))
        return np.minimum(bounds, self.pruning.top_k) if self.pruning.top_k else bounds

    def split(self, rows: Array) -> list[Array]:
        """Blocks of ``rows`` with about equal work."""
        held = self._room(rows) if self._score_compiled else self._candidates[rows]
        costs = held + np.maximum(self.paths[rows], self._candidates[rows]) / 8 + 1
        # Each SciPy product sets up arrays as long as a row.
        return [rows[part] for part in slices_by_cost(costs, max(BLOCK_PAIRS, self.shape[1]))]

    def accelerate(self, work: float) -> None:
        """Switch to the compiled kernel, if that much work repays it."""
        if self._score_compiled is None and worth_compiling(work * SECONDS_PER_PATH):
            from .kernel import FusedScorer

            self._score_compiled = FusedScorer(self.product, self.pruning)

    def blocks(
        self, *, workers: int | None = None, progress: bool = False
    ) -> Iterator[tuple[int, Rows]]:
        """The first row and the entries of each block, in order."""
        self.accelerate(self.work)
        return ordered_map(
            lambda rows: (int(rows[0]), self.score(rows)),
            self.split(np.arange(self.shape[0])),
            workers=workers,
            progress=progress,
        )

    def score(self, rows: Array) -> Rows:
        """The pruned entries of some rows."""
        top_k, repair = self.pruning.top_k, self.product.repair
        if self._score_compiled is None:
            block = self._score_with_scipy(rows)
        else:
            block = self._score_compiled(rows, self.paths[rows], int(self._room(rows).sum()))
        if repair:
            doubtful = np.flatnonzero(block.data == np.inf)
            sources = rows[block.indptr.searchsorted(doubtful, "right") - 1]
            with np.errstate(divide="ignore"):
                block.data[doubtful] = repair(sources, block.indices[doubtful])
            block = block.keep(block.data >= self.pruning.threshold)
        if top_k:
            best = strongest(block, top_k).to_csr(self.shape[1])
            best.sort_indices()
            return Rows.of(best)
        return block

    def _room(self, rows: Array) -> Array:
        """The entries that the compiled kernel may write for each row."""
        room: Array = self._candidates[rows]
        bounded = self.pruning.top_k and not self.product.repair
        return np.minimum(room, self.pruning.top_k) if bounded else room

    def _score_with_scipy(self, rows: Array) -> Rows:
        product, pruning = self.product, self.pruning
        block = self._multiply(rows)
        if pruning.top_k and product.ranking is not None:
            keys = block.data
            if len(product.ranking):
                keys = product.ranking[block.indices]
                keys *= block.data
            # One more than top_k, since a row may still hold its own node.
            block = block.keep(may_be_strongest(block._replace(data=keys), pruning.top_k + 1))
        lengths = np.diff(block.indptr)
        with np.errstate(divide="ignore", invalid="ignore"):
            weights = product.formula(
                block.data,
                [values[rows].repeat(lengths) for values in product.sources],
                [values[block.indices] for values in product.targets],
                product.constants,
            )
        keep = weights >= pruning.threshold
        if pruning.triangle or not pruning.self_loops:
            own = rows.astype(block.indices.dtype).repeat(lengths)
            if pruning.triangle:
                keep &= block.indices >= own
            if not pruning.self_loops:
                keep &= block.indices != own
        return block._replace(data=weights).keep(keep)

    def _multiply(self, rows: Array) -> Rows:
        """Rows of the product, at the pairs that share enough."""
        sums = self.product.left[rows] @ self.product.right
        if self.pruning.min_shared == 0:
            return Rows.of_dense(sums.toarray())
        if self.pruning.min_shared == 1:
            return Rows.of(sums)
        shared = self._patterns[0][rows] @ self._patterns[1]
        block = Rows.of(sums)
        return block.keep(_values_at(shared, sums) >= self.pruning.min_shared)


def _values_at(matrix: csr_array, pattern: csr_array) -> Array:
    values: Array = matrix.data
    if not np.array_equal(matrix.indices, pattern.indices):  # zero factors left cells out
        matrix.sort_indices()
        values = matrix[pattern.tocoo().coords] if pattern.nnz else np.empty(0)
    return values


def _without_hopeless_rows(product: Product, min_shared: int) -> Product:
    """Empty the nodes that have too few neighbours to share enough with anyone."""
    if min_shared <= 1:
        return product
    left, right = product.left, product.right
    degrees = np.diff(left.indptr)
    hopeful = degrees >= min_shared
    new_left = Rows.of(left).keep(hopeful.repeat(degrees))
    new_right = Rows.of(right).keep(hopeful[right.indices])
    return product._replace(
        left=new_left.to_csr(left.shape[1]), right=new_right.to_csr(right.shape[1])
    )
