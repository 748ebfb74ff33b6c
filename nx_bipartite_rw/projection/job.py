"""A projection as users ask for it: a method by name, and its options."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..support.checks import check_choice, check_number, check_whole
from ..support.parallel import thread_count
from ..support.sparse import Edges, Rows, binary, clean_matrix
from ..support.types import Array
from .engine import Engine
from .gathering import MATRIX_BYTES_PER_ENTRY, count_entries, gather
from .methods import METHODS, method_named
from .pruning import Pruning, lenient

# Counting edges exactly is cheap up to this many two-step paths.
CHEAP_PATHS = 5e8


class Projection:
    """A checked job on a clean matrix. With ``as_edges``, an undirected pair appears once."""

    def __init__(
        self,
        A: csr_array,
        method: str,
        *,
        as_edges: bool,
        lam: float | None = None,
        threshold: float | None = None,
        top_k: int | None = None,
        min_shared: int = 1,
        self_loops: bool = False,
        all_pairs: bool = False,
        workers: int | None = None,
        progress: bool = False,
    ) -> None:
        parameters = {} if lam is None else {"lam": lam}
        self.method = method_named(method, parameters)
        min_shared = check_whole("min_shared", min_shared)
        if all_pairs and not self.method.all_pairs:
            able = [name for name, entry in METHODS.items() if entry.all_pairs]
            raise ValueError(
                f"all_pairs=True is for {able}: {method!r} gives no weight to pairs that share no "
                "neighbour. Leave it out"
            )
        if all_pairs and min_shared > 1:
            raise ValueError(f"all_pairs=True contradicts min_shared={min_shared}. Leave one out")
        undirected = as_edges and not self.method.directed
        pruning = Pruning(
            threshold=-np.inf
            if threshold is None
            else lenient(check_number("threshold", threshold)),
            top_k=0 if top_k is None else check_whole("top_k", top_k),
            min_shared=0 if all_pairs else min_shared,
            self_loops=bool(self_loops),
            triangle=undirected and top_k is None,
        )
        self.either_end_chooses = undirected and top_k is not None
        self.workers, self.progress = thread_count(workers), progress
        self.size = A.shape[0]
        self.product, self.pruning = (
            self.method.product(A, pruned=pruning.prunes, **parameters),
            pruning,
        )

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.product, self.pruning)

    def rows(self, bytes_per_entry: float = MATRIX_BYTES_PER_ENTRY) -> Rows:
        """The whole result. Undirected edges lie in the upper triangle."""
        if self.either_end_chooses:
            bytes_per_entry /= 2  # both ends may have chosen the same edge
        rows = gather(self.engine, bytes_per_entry, workers=self.workers, progress=self.progress)
        if not self.either_end_chooses:
            return rows
        chosen = Edges.of(rows)
        once = chosen_once(chosen, weakest_choices(chosen, 0, self.size))
        return Rows.of(once.to_csr((self.size, self.size)))

    def edge_blocks(self) -> Iterator[Edges]:
        """The result in sorted pieces, which need not fit in memory together."""
        if self.either_end_chooses:
            yield self.sorted_edges(self.rows())
        else:
            for first, block in self.engine.blocks(workers=self.workers, progress=self.progress):
                yield self.sorted_edges(block, first)

    def sorted_edges(self, block: Rows, first_row: int = 0) -> Edges:
        edges = Edges.of(block.to_sorted_csr(self.size), first_row)
        return edges._replace(weights=self.typed(edges.weights))

    def typed(self, weights: Array) -> Array:
        return weights.astype(np.int64) if self.method.whole else weights

    def edge_count(self) -> tuple[int, bool]:
        """The number of edges and True, or an upper bound and False if counting is not cheap."""
        if self.engine.work <= CHEAP_PATHS:
            if self.either_end_chooses:
                return len(self.rows().data), True
            return count_entries(self.engine, self.workers), True
        bound = int(self.engine.row_bounds().sum())
        if self.engine.pruning.triangle and self.engine.pruning.min_shared:
            bound = min(bound, int(np.minimum(self.engine.paths, self.size).sum() + self.size) // 2)
        return bound, False


def over_all_pairs(method: str, options: dict[str, Any]) -> dict[str, Any]:
    """Options for recommending and evaluating, where a method scores every pair that it can."""
    if options.get("self_loops"):
        raise ValueError("a node is never a candidate for itself. Leave self_loops out")
    able = method_named(method).all_pairs and options.get("min_shared", 1) == 1
    return {"all_pairs": able, **options}


def weakest_choices(chosen: Edges, start: int, stop: int) -> Array:
    """Two rows: the weight and the target of the last choice of each source from start to stop."""
    weights, targets = weakest = np.full((2, stop - start), [[np.inf], [-1]])
    np.minimum.at(weights, chosen.sources - start, chosen.weights.astype(float))
    last = chosen.take(chosen.weights == weights[chosen.sources - start])
    np.maximum.at(targets, last.sources - start, last.targets.astype(float))
    return weakest


def chosen_once(chosen: Edges, weakest: Array) -> Edges:
    """Undirected edges, lower end first, less those that their lower end lists as well."""
    u, v, weights = chosen
    mutual = (weights > weakest[0, v]) | ((weights == weakest[0, v]) & (u <= weakest[1, v]))
    return Edges(np.minimum(u, v), np.maximum(u, v), weights).take((u <= v) | ~mutual)


def project(
    A: Any, method: str = "bpr", *, weight: str | None = "weight", **options: Any
) -> csr_array:
    """Project the rows of a matrix onto each other.

    Cell (u, v) of the result is the weight of the edge u → v. Time grows with the two-step paths
    Σ_j t_j², where t_j counts the entries of column j. Memory is the input and the result.

    Parameters
    ----------
    A : sparse or dense matrix
        Weights, none negative. It is never changed.
    method : str
        As in :func:`nx_bipartite_rw.project`, which has the formulas and sources.
    weight : "weight" or None
        None reads every entry as 1.
    **options
        ``threshold``, ``top_k``, ``min_shared``, ``self_loops``, ``all_pairs``, ``lam``,
        ``workers`` and ``progress``, as there. ``top_k`` gives each row its own k entries, so
        that result need not be symmetric.

    Returns
    -------
    scipy.sparse.csr_array
        Of floats. As in a SciPy product, columns are not sorted within rows, except with
        ``top_k``. A Pearson weight of zero is a stored entry.

    Examples
    --------
    >>> brw.matrix.project([[1, 1, 0], [1, 1, 1], [0, 0, 1]], "count").toarray()
    array([[0., 2., 0.],
           [2., 0., 1.],
           [0., 1., 0.]])
    """
    check_choice("weight", weight, ["weight", None])
    A = clean_matrix(A)
    job = Projection(A if weight else binary(A), method, as_edges=False, **options)
    return job.rows().to_csr(job.size)
