"""Score, for each column, the rows that it does not have yet, a block of columns at a time."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import chain, islice, starmap
from operator import add, matmul
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array, issparse

from ..projection.engine import SECONDS_PER_PATH
from ..projection.pruning import may_be_strongest, strongest
from ..support.arrays import row_of_entries, slices_by_cost
from ..support.compiling import worth_compiling
from ..support.parallel import ordered_map
from ..support.sparse import Edges, Rows, binary, transposed, with_data
from ..support.types import Array
from .popularity import Popularity
from .routes import COMPILED, SCIPY, Term, cheaper_route
from .scoring import POPULARITY, Scoring
from .ties import equals, settled

Result = TypeVar("Result")

# The score of a row that the column has, or that no path reaches.
UNLISTED = -np.inf


class Recommender:
    """The score of v for column j is an aggregate of w(u → v) over the rows u of j."""

    def __init__(self, A: csr_array, scoring: Scoring, columns: int) -> None:
        self._job = job = scoring.job(A, as_edges=False)
        self._owned, self._size = transposed(binary(_padded(A, A.shape[0], columns))), A.shape[0]
        self._pruned = scoring.prunes
        self._complete = job.pruning.min_shared == 0 and not self._pruned  # zero is a score too
        self._aggregate = scoring.aggregate or ("sum" if job.method.walk else "mean")
        by_density = self._aggregate == "density"
        self._divisors = self._incoming_weights(scoring.method) if by_density else np.empty(0)

    def longest_lists(self, columns: Array) -> Array:
        """The most rows that each of these columns can be recommended."""
        owned = self._owned[columns]
        reach = owned @ self._job.engine.row_bounds()
        lengths: Array = np.minimum(reach, self._size - np.diff(owned.indptr))
        return lengths

    def best(self, columns: Array, k: int) -> Iterator[tuple[slice, Rows]]:
        """Parts of ``columns``, each with its k best new rows, best first."""
        return self._blocks(columns, k, lambda part, scores: (part, _best(scores, k)))

    def standings(self, hidden: csr_array) -> tuple[Array, Array]:
        """For each hidden cell, how many new rows beat it, and how many at least tie with it."""
        columns = np.flatnonzero(np.diff(hidden.indptr))

        def place(part: slice, scores: Rows) -> Array:
            return _standings(scores, hidden[columns[part]])

        above, level = np.concatenate(list(self._blocks(columns, self._size, place)), axis=1)
        new_rows = hidden.shape[1] - np.diff(self._owned.indptr)
        return above, np.minimum(level, new_rows.repeat(np.diff(hidden.indptr)))

    def _blocks(
        self, columns: Array, k: int, use: Callable[[slice, Rows], Result]
    ) -> Iterator[Result]:
        """``use(a part of columns, their scores)``, which include at least the k best of each."""
        job, owned = self._job, self._owned[columns]
        steps = float(job.engine.row_bounds()[owned.indices].sum())
        compiled = worth_compiling(steps * SECONDS_PER_PATH)
        route = cheaper_route(
            job,
            owned,
            COMPILED if compiled else SCIPY,
            pruned=self._pruned,
            complete=self._complete,
        )

        def score(part: slice) -> Result:
            block = owned[part]
            scores = self._new_scores(route.terms(block), block, k, compiled)
            if self._aggregate == "mean":
                degrees = np.maximum(np.diff(block.indptr), 1).astype(float)
                scores.data[:] /= degrees.repeat(np.diff(scores.indptr))
            return use(part, scores)

        parts = slices_by_cost(route.sizes + 1, route.block_scores)
        return ordered_map(score, parts, workers=job.workers, progress=job.progress)

    def _new_scores(self, terms: Iterator[Term], owned: csr_array, k: int, compiled: bool) -> Rows:
        first = list(islice(terms, 3))
        if compiled and len(first) < 3 and all(map(_is_sparse_and_real, chain(*first))):
            from .kernel import new_scores

            return new_scores(first, owned, self._divisors, k)
        sums = reduce(add, starmap(matmul, chain(first, terms)))
        if issparse(sums):
            signed = np.iscomplexobj(sums.data)
            scores = Rows.of(sums + with_data(owned, np.full(owned.nnz, UNLISTED)))
            scores = scores._replace(data=settled(scores.data) if signed else scores.data)
        else:
            unreached = self._without_weights(owned) if self._complete else sums == 0
            table = settled(sums) if np.iscomplexobj(sums) or sums.min(initial=0) < 0 else sums
            table[unreached] = UNLISTED
            table[row_of_entries(owned.indptr), owned.indices] = UNLISTED
            scores = Rows.of_dense(table)
        if len(self._divisors):
            scores.data[:] /= self._divisors[scores.indices]
        return scores

    def _without_weights(self, owned: csr_array) -> Array:
        """The cells that even a complete projection does not reach: a constant row has no edge."""
        has_edges = ~np.isnan(self._job.product.targets[0])
        unreached: Array = (owned @ has_edges == 0)[:, None] | ~has_edges
        return unreached

    def _incoming_weights(self, method: str) -> Array:
        """Σ_u w(u → v) for each v, or 1 where that is 0."""
        job, totals = self._job, np.zeros(self._size)
        for _, block in job.engine.blocks(workers=job.workers, progress=job.progress):
            if block.data.min(initial=0) < 0:
                raise ValueError(
                    f"aggregate='density' is a share of a total weight, but {method!r} gives "
                    "negative weights here. Pass threshold=0, or choose another method"
                )
            totals += np.bincount(block.indices, block.data, self._size)
        return np.where(totals > 0, totals, 1)


def recommender(A: csr_array, scoring: Scoring, shape: tuple[int, int]) -> Recommender | Popularity:
    """``shape`` may add new nodes. They stay out of the weights, some of which count the nodes."""
    if scoring.method == POPULARITY:
        return Popularity(_padded(A, *shape))
    return Recommender(A, scoring, shape[1])


def _padded(A: csr_array, rows: int, columns: int) -> csr_array:
    indptr = np.pad(A.indptr, (0, rows - A.shape[0]), "edge")
    return Rows(indptr, A.indices, A.data).to_csr(columns)


def _is_sparse_and_real(matrix: Any) -> bool:
    return bool(issparse(matrix) and matrix.dtype == float)


def _best(scores: Rows, k: int) -> Rows:
    """Each column's k best listed rows, best first. Ties go to the lower row."""
    values = scores.data
    scores = scores.keep((may_be_strongest(scores, k) | (values <= 0)) & (values > UNLISTED))
    # Those that tie with the k-th best become its exact equals, so that the lower ones are taken.
    first = Edges.of(strongest(scores, k))
    last = np.full(len(scores.indptr) - 1, np.inf)
    np.minimum.at(last, first.sources, first.weights)
    last = last.repeat(np.diff(scores.indptr))
    low, high = equals(last)
    np.copyto(scores.data, last, where=(scores.data >= low) & (scores.data <= high))
    best = strongest(scores, k)

    found = Edges.of(best)
    found = found.take(np.lexsort((-found.weights, found.sources)))
    leads = np.diff(found.sources, prepend=-1) > 0
    leads[1:] |= found.weights[1:] < equals(found.weights[:-1])[0]
    ties = leads.cumsum() - 1
    rows = found.targets[np.lexsort((found.targets, ties))]
    return Rows(best.indptr, rows, found.weights[leads][ties])


def _standings(scores: Rows, hidden: csr_array) -> Array:
    """Two rows: how many scores beat each hidden cell's, and how many reach it (all, if none)."""
    table = np.full(hidden.shape[1], UNLISTED)
    standings = np.empty((2, hidden.nnz), np.int64)
    for column in range(hidden.shape[0]):
        listed, own = (slice(*x.indptr[column : column + 2]) for x in (scores, hidden))
        rows, values = scores.indices[listed], scores.data[listed]
        table[rows] = values
        low, high = equals(table[hidden.indices[own]])
        table[rows] = UNLISTED
        ordered = np.sort(values)
        standings[0, own] = len(ordered) - ordered.searchsorted(high, "right")
        standings[1, own] = np.where(
            low > UNLISTED, len(ordered) - ordered.searchsorted(low), len(table)
        )
    return standings
