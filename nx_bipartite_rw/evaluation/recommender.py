"""Score, for each column, the rows that it does not have yet, a block of columns at a time."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from ..projection.job import Projection, over_all_pairs
from ..projection.pruning import Pruning, strongest
from ..support.arrays import row_of_entries, slices_by_cost
from ..support.parallel import ordered_map
from ..support.sparse import Edges, Rows, binary, transposed, with_data
from ..support.types import Array

Result = TypeVar("Result")

# Scores held at once. Without a walk's shortcut each block recomputes its similarities.
WALK_SCORES, OTHER_SCORES = 1 << 18, 1 << 22


class Recommender:
    """The score of v for column j is the sum, or the mean, of w(u → v) over the rows u of j."""

    def __init__(self, A: csr_array, method: str, **options: Any) -> None:
        self.job = job = Projection(A, method, as_edges=False, **over_all_pairs(method, options))
        self.owned, self.size = transposed(binary(A)), A.shape[0]
        self._complete = job.pruning == Pruning(min_shared=0)  # so a zero is a score too
        self._by_walking = job.method.walk and job.pruning == Pruning()

    def blocks(self, columns: Array, use: Callable[[Array, Rows], Result]) -> Iterator[Result]:
        """``use(some columns, their scores)``. A row that a column cannot reach has no entry."""
        engine, owned = self.job.engine, self.owned[columns]
        reach = np.minimum(owned @ engine.row_bounds(), self.size) + 1
        costs = np.full(len(columns), self.size) if self._complete else reach
        if self._by_walking:
            costs = reach + np.minimum(owned @ np.diff(engine.product.left.indptr), owned.shape[0])
        else:
            engine.accelerate(engine.work)

        def score(part: slice) -> Result:
            dense = self._complete or (part.stop - part.start) * self.size <= 8 * reach[part].sum()
            block = owned[part]
            scores = self._walk(block, dense) if self._by_walking else self._add_up(block, dense)
            new = self._new(scores, block)
            if not self.job.method.walk:  # dividing last keeps equal sums equal
                new.data[:] /= np.diff(block.indptr).repeat(np.diff(new.indptr))
            return use(columns[part], new)

        parts = slices_by_cost(costs, WALK_SCORES if self._by_walking else OTHER_SCORES)
        return ordered_map(score, parts, workers=self.job.workers, progress=self.job.progress)

    def _walk(self, owned: csr_array, dense: bool) -> Any:
        """Spread the resource over two steps, without the projection."""
        product = self.job.product
        assert product.scales is not None
        leaving, arriving = product.scales
        halfway = with_data(owned, owned.data * leaving[owned.indices]) @ product.left
        if dense and halfway.shape[0] * halfway.shape[1] <= 8 * halfway.nnz:
            halfway = halfway.toarray()
        scores = halfway @ product.right
        if isinstance(scores, np.ndarray):
            return scores * arriving
        return with_data(scores, scores.data * arriving[scores.indices])

    def _add_up(self, owned: csr_array, dense: bool) -> Any:
        engine = self.job.engine
        by_row = owned.tocsc()
        total = np.zeros(owned.shape) if dense else csr_array(owned.shape)
        for rows in engine.split(np.unique(owned.indices)):
            similar = engine.score(rows).to_csr(self.size)
            if dense and len(rows) * self.size <= 8 * similar.nnz:
                similar = similar.toarray()
            givers = by_row[:, rows].tocsr()
            if dense:
                active = np.flatnonzero(np.diff(givers.indptr))
                added = givers[active] @ similar
                total[active] += added if isinstance(added, np.ndarray) else added.toarray()
            else:
                total = total + givers @ similar
        return total

    def _new(self, scores: Any, owned: csr_array) -> Rows:
        if not isinstance(scores, np.ndarray):
            scores = scores - scores.multiply(owned)
            return Rows.of(scores)
        listed = np.ascontiguousarray(scores != 0)
        if self._complete:
            listed[np.diff(owned.indptr) > 0] = True
        listed[row_of_entries(owned.indptr), owned.indices] = False
        return Rows.of_dense(scores).keep(listed.ravel())


def best_new_rows(A: csr_array, method: str, k: int, **options: Any) -> Iterator[Edges]:
    """From each column to its k best new rows, best first."""

    def best(columns: Array, scores: Rows) -> Edges:
        found = Edges.of(strongest(scores, min(k, A.shape[0])), int(columns[0]))
        return found.take(np.lexsort((found.targets, -found.weights, found.sources)))

    return Recommender(A, method, **options).blocks(np.arange(A.shape[1]), best)


def split_probe(
    A: csr_array, share: float, rng: np.random.Generator
) -> tuple[csr_array, csr_array]:
    """The training matrix, and the hidden cells."""
    count = round(share * A.nnz)
    if not 0 < count < A.nnz:
        raise ValueError(
            f"probe={share:g} of {A.nnz} edges hides {count} of them. Choose a share that hides "
            "some and leaves some"
        )
    hidden = np.zeros(A.nnz, bool)
    hidden[rng.choice(A.nnz, count, replace=False)] = True
    cells = Rows.of(A)
    return cells.keep(~hidden).to_csr(A.shape[1]), cells.keep(hidden).to_csr(A.shape[1])


def probe_ranks(training: csr_array, hidden: csr_array, method: str, **options: Any) -> Array:
    """Two rows: each hidden cell's rank in its column's list, and the length of that list."""
    recommender, wanted = Recommender(training, method, **options), hidden.T.tocsr()
    lengths = training.shape[0] - np.diff(recommender.owned.indptr)

    def rank(columns: Array, scores: Rows) -> Array:
        found, ranks = np.zeros(training.shape[0]), []
        for column, start, stop in zip(columns, scores.indptr, scores.indptr[1:], strict=False):
            rows, values = scores.indices[start:stop], scores.data[start:stop]
            found[rows] = values
            own = found[wanted.indices[wanted.indptr[column] : wanted.indptr[column + 1]]]
            found[rows] = 0
            ordered, zeros = np.sort(values), lengths[column] - len(values)
            # Twice the number of lower scores, plus the ties: unlisted rows all score zero.
            beaten = ordered.searchsorted(own) + ordered.searchsorted(own, "right")
            ranks.append(lengths[column] + 0.5 - (beaten + zeros * (np.sign(own) + 1)) / 2)
        return np.concatenate(ranks)

    probed = np.diff(wanted.indptr)
    ranks = np.concatenate(list(recommender.blocks(np.flatnonzero(probed), rank)))
    return np.array([ranks, lengths.repeat(probed)])
