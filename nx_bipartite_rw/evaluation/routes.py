"""Two ways to add up w(u → v) over the rows u that a column holds, and the choice between them.

Walking passes through every column that shares a row, so with few rows and many columns its time
is quadratic in the columns. Looking the weights up is linear in them, once the weights are known.
"""

from functools import reduce
from operator import add
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from ..projection.job import Projection
from ..support import memory
from ..support.arrays import slices_by_cost
from ..support.parallel import ordered_map
from ..support.sparse import Rows, column_sums, with_data
from ..support.types import Array

# A step of a sparse product costs about as much as this many steps of a dense one.
DENSE_STEPS = 8
# Scores in a block of columns: few, for the cache, unless each block computes weights again. It is
# never below the length of a row, for which each SciPy product sets up arrays.
CACHED_SCORES, MOST_SCORES = 1 << 18, 1 << 22
# Weights that may be kept: so many, or so many for each edge of the input, as memory allows.
KEPT_WEIGHTS, KEPT_PER_EDGE = 1 << 25, 16
# Twice what a weight takes while its block is joined to the others.
BYTES_PER_KEPT_WEIGHT = 64


class Walking:
    """Spreads each column's resource over two steps. It needs a walk that is not pruned."""

    def __init__(self, job: Projection, owned: csr_array) -> None:
        assert job.product.scales is not None
        self._leaving, self._arriving = job.product.scales
        self._left, self._right = job.product.left, job.product.right
        self._dense_work = self._right.nnz / DENSE_STEPS + sum(self._right.shape)
        first, second = owned @ np.diff(self._left.indptr), owned @ job.engine.paths
        self.work = float(first.sum() + np.minimum(second, self._dense_work).sum())
        self.block_scores = max(CACHED_SCORES, *self._right.shape)
        self.sizes: Array = np.minimum(first + second, sum(self._right.shape))

    def sums(self, owned: csr_array) -> Any:
        halfway = with_data(owned, owned.data * self._leaving[owned.indices]) @ self._left
        ends = self._right.indptr
        steps = (ends[halfway.indices + 1] - ends[halfway.indices]).sum()
        if steps > owned.shape[0] * self._dense_work:
            return np.multiply(halfway.toarray() @ self._right, self._arriving, order="C")
        scores = halfway @ self._right
        return with_data(scores, scores.data * self._arriving[scores.indices])


class LookingUp:
    """Multiplies by rows of the projection, and keeps those that most columns need.

    Where weights can cancel, each carries an imaginary 1, so that their sum is never lost as a
    zero. A ``complete`` projection needs no such mark, since every pair has a weight.
    """

    def __init__(self, job: Projection, owned: csr_array, complete: bool) -> None:
        self._job, self._complete = job, complete
        self._bounds = bounds = job.engine.row_bounds()
        uses = column_sums(owned)
        needed = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
        self._room = _room_for_weights(float(bounds[needed].sum()), job.product.left.nnz)
        kept, rest = np.split(needed, [bounds[needed].cumsum().searchsorted(self._room, "right")])
        self._kept, self._places = np.sort(kept), np.full(job.size, -1)
        self._places[self._kept] = np.arange(len(kept))
        self.block_scores = max(MOST_SCORES if len(rest) else CACHED_SCORES, job.size)
        self.sizes: Array = np.minimum(owned @ bounds, job.size)

        paths, blocks = job.engine.paths, self.sizes.sum() / MOST_SCORES + 1
        self._computing = float(paths[kept].sum() + paths[rest] @ np.minimum(uses[rest], blocks))
        adding = uses @ bounds
        if self._is_dense(len(kept), bounds[kept].sum()):
            adding += uses[kept] @ (job.size / DENSE_STEPS - bounds[kept])
        self.work = self._computing + float(adding)

    def prepare(self) -> None:
        """Compute the weights that are kept, before threads share them."""
        job = self._job
        job.engine.accelerate(self._computing)
        self._weights = self._weights_from(self._kept, True, job.workers, job.progress)
        self._dense = isinstance(self._weights, np.ndarray)
        if self._dense:
            self.sizes[:] = job.size

    def sums(self, owned: csr_array) -> Any:
        places = self._places[owned.indices]
        rest = np.unique(owned.indices[places < 0])
        parts = [rest[part] for part in slices_by_cost(self._bounds[rest], MOST_SCORES)]
        others = (owned[:, rows] @ self._weights_from(rows, self._dense) for rows in parts)
        held = Rows(owned.indptr, places, owned.data).keep(places >= 0).to_csr(len(self._kept))
        return reduce(add, others, held @ self._weights)

    def _weights_from(
        self, rows: Array, may_be_dense: bool, workers: int = 1, progress: bool = False
    ) -> Any:
        engine, size = self._job.engine, self._job.size
        blocks = ordered_map(engine.score, engine.split(rows), workers=workers, progress=progress)
        weights = vstack([csr_array((0, size)), *(x.to_csr(size) for x in blocks)], "csr")
        if not self._complete and weights.data.min(initial=1) <= 0:
            weights = with_data(weights, weights.data + 1j)
        dense = self._complete or (may_be_dense and self._is_dense(len(rows), weights.nnz))
        return weights.toarray() if dense else weights

    def _is_dense(self, rows: int, entries: int) -> bool:
        return bool(0 < rows * self._job.size <= min(DENSE_STEPS * entries, 2 * self._room))


def _room_for_weights(wanted: float, edges: int) -> float:
    room = float(max(KEPT_WEIGHTS, KEPT_PER_EDGE * edges))
    if wanted * DENSE_STEPS * BYTES_PER_KEPT_WEIGHT > memory.TRIVIAL_BYTES:
        room = min(room, memory.available_bytes() / BYTES_PER_KEPT_WEIGHT)
    return room


def cheaper_route(
    job: Projection, owned: csr_array, *, pruned: bool, complete: bool
) -> Walking | LookingUp:
    """The route with less work for these columns, as far as the degrees tell, ready for use."""
    looking_up = LookingUp(job, owned, complete)
    if job.method.walk and not pruned and (walking := Walking(job, owned)).work < looking_up.work:
        return walking
    looking_up.prepare()
    return looking_up
