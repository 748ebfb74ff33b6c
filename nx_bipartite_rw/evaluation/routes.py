"""Two ways to add up w(u → v) over the rows u that a column holds, and the choice between them.

Walking passes through every column that shares a row, so with few rows and many columns its time
is quadratic in the columns. Looking the weights up is linear in them, once the weights are known.
Each route gives the sums of a block of columns as terms: pairs of matrices, whose products add up.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from ..projection.job import Projection
from ..support import memory
from ..support.arrays import slices_by_cost
from ..support.parallel import ordered_map
from ..support.sparse import Rows, column_sums, with_data
from ..support.types import Array

Term: TypeAlias = tuple[Any, Any]

# Scores in a block of columns, and weights that a block may compute at a time.
MOST_SCORES = 1 << 22
# Weights that may be kept: so many, or so many for each edge of the input, as memory allows.
KEPT_WEIGHTS, KEPT_PER_EDGE = 1 << 25, 16
# Twice what a weight takes while its block is joined to the others.
BYTES_PER_KEPT_WEIGHT = 64


class Multiplier(NamedTuple):
    """What suits the code that multiplies the terms."""

    dense_steps: int  # of a dense product, which cost as much as one step of a sparse one
    dense_overhead: int  # sparse steps that it takes, in addition, to sift one dense score
    block_scores: int


SCIPY, COMPILED = Multiplier(8, 0, 1 << 19), Multiplier(2, 8, MOST_SCORES)


class Walking:
    """Spreads each column's resource over two steps. It needs a walk that is not pruned."""

    def __init__(self, job: Projection, owned: csr_array, multiplier: Multiplier) -> None:
        assert job.product.scales is not None
        self._leaving, arriving = job.product.scales
        self._left, right = job.product.left, job.product.right
        self._right = with_data(right, right.data * arriving[right.indices])
        self._dense_work = right.nnz / multiplier.dense_steps + sum(right.shape)
        first, second = owned @ np.diff(self._left.indptr), owned @ job.engine.paths
        self.work = float(first.sum() + np.minimum(second, self._dense_work).sum())
        self.sizes: Array = np.minimum(first + second, sum(right.shape))
        # Each product sets up arrays as long as a row.
        self.block_scores = max(multiplier.block_scores, *right.shape)

    def terms(self, owned: csr_array) -> Iterator[Term]:
        halfway = with_data(owned, owned.data * self._leaving[owned.indices]) @ self._left
        steps = np.diff(self._right.indptr)[halfway.indices].sum()
        dense = steps > owned.shape[0] * self._dense_work
        yield halfway.toarray() if dense else halfway, self._right


class LookingUp:
    """Multiplies by rows of the projection, and keeps those that most columns need.

    Where weights can cancel, each carries an imaginary 1, so that their sum is never lost as a
    zero. A ``complete`` projection needs no such mark, since every pair has a weight.
    """

    def __init__(
        self, job: Projection, owned: csr_array, multiplier: Multiplier, complete: bool
    ) -> None:
        self._job, self._complete = job, complete
        # What a cell of dense weights costs, in sparse steps. A column's rows share the overhead.
        overhead = multiplier.dense_overhead * owned.shape[0] / max(owned.nnz, 1)
        self._cell_cost = 1 / multiplier.dense_steps + overhead
        self._bounds = bounds = job.engine.row_bounds()
        uses = column_sums(owned)
        needed = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
        self._room = _room_for_weights(float(bounds[needed].sum()), job.product.left.nnz)
        kept, rest = np.split(needed, [bounds[needed].cumsum().searchsorted(self._room, "right")])
        self._kept, self._places = np.sort(kept), np.full(job.size, -1)
        self._places[self._kept] = np.arange(len(kept))
        self.sizes: Array = np.minimum(owned @ bounds, job.size)
        self._keeps_all = not len(rest)
        self.block_scores = max(MOST_SCORES if len(rest) else multiplier.block_scores, job.size)

        paths, blocks = job.engine.paths, self.sizes.sum() / self.block_scores + 1
        self._computing = float(paths[kept].sum() + paths[rest] @ np.minimum(uses[rest], blocks))
        adding = uses @ bounds
        if self._is_dense(len(kept), bounds[kept].sum(), self._cell_cost):
            adding += uses[kept] @ (job.size * self._cell_cost - bounds[kept])
        self.work = self._computing + float(adding)

    def prepare(self) -> None:
        """Compute the weights that are kept, before threads share them."""
        job = self._job
        job.engine.accelerate(self._computing)
        self._weights = self._weights_from(self._kept, True, job.workers, job.progress)
        self._dense = isinstance(self._weights, np.ndarray)
        if self._dense:
            self.sizes[:] = job.size
            if self._keeps_all:  # SciPy multiplies them, and its blocks fit the cache
                self.block_scores = min(self.block_scores, max(SCIPY.block_scores, job.size))

    def terms(self, owned: csr_array) -> Iterator[Term]:
        places = self._places[owned.indices]
        kept = Rows(owned.indptr, places, owned.data).keep(places >= 0)
        yield kept.to_csr(len(self._kept)), self._weights
        rest = np.unique(owned.indices[places < 0])
        for part in slices_by_cost(self._bounds[rest], MOST_SCORES):
            yield owned[:, rest[part]], self._weights_from(rest[part], self._dense)

    def _weights_from(
        self, rows: Array, may_be_dense: bool, workers: int = 1, progress: bool = False
    ) -> Any:
        engine, size = self._job.engine, self._job.size
        if len(parts := engine.split(rows)) == 1:  # the engine can use threads within it
            blocks = [engine.score(rows, workers, progress)]
        else:
            blocks = list(ordered_map(engine.score, parts, workers=workers, progress=progress))
        weights = vstack([csr_array((0, size)), *(x.to_csr(size) for x in blocks)], "csr")
        del blocks
        cost = self._cell_cost
        if not self._complete and weights.data.min(initial=1) <= 0:  # only SciPy multiplies these
            weights, cost = with_data(weights, weights.data + 1j), 1 / SCIPY.dense_steps
        dense = self._complete or (may_be_dense and self._is_dense(len(rows), weights.nnz, cost))
        return weights.toarray() if dense else weights

    def _is_dense(self, rows: int, entries: int, cell_cost: float) -> bool:
        return bool(0 < rows * self._job.size <= min(entries / cell_cost, 2 * self._room))


def _room_for_weights(wanted: float, edges: int) -> float:
    room = float(max(KEPT_WEIGHTS, KEPT_PER_EDGE * edges))
    if wanted * SCIPY.dense_steps * BYTES_PER_KEPT_WEIGHT > memory.TRIVIAL_BYTES:
        room = min(room, memory.available_bytes() / BYTES_PER_KEPT_WEIGHT)
    return room


def cheaper_route(
    job: Projection, owned: csr_array, multiplier: Multiplier, *, pruned: bool, complete: bool
) -> Walking | LookingUp:
    """The route with less work for these columns, as far as the degrees tell, ready for use."""
    looking_up = LookingUp(job, owned, multiplier, complete)
    if job.method.walk and not pruned:
        walking = Walking(job, owned, multiplier)
        if walking.work < looking_up.work:
            return walking
    looking_up.prepare()
    return looking_up
