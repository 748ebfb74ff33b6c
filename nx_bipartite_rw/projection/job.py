"""A projection as users ask for it: a method by name, and its options."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..support.arrays import find_sorted
from ..support.checks import check_number, check_whole
from ..support.memory import require_room
from ..support.parallel import thread_count
from ..support.sparse import Edges, Rows
from ..support.types import Array
from .engine import Engine
from .gathering import MATRIX_BYTES_PER_ENTRY, WAYS_OUT, count_entries, gather
from .methods import METHODS, method_named
from .product import Product
from .pruning import Pruning, lenient

# Counting edges exactly is cheap up to this many two-step paths.
CHEAP_PATHS = 5e8
BYTES_TO_MERGE = 60


class Projection:
    """A checked job on a clean matrix. With ``as_edges``, an undirected pair appears once.

    ``among`` and ``sources`` are sorted rows. The job then numbers only the rows that it needs, and
    ``nodes`` gives their places in the matrix. ``keep(make, settings)`` may reuse a product.
    """

    def __init__(
        self,
        A: csr_array,
        method: str,
        *,
        as_edges: bool,
        lam: float | None = None,
        among: Array | None = None,
        sources: Array | None = None,
        threshold: float | None = None,
        top_k: int | None = None,
        min_shared: int = 1,
        self_loops: bool = False,
        all_pairs: bool = False,
        workers: int | None = None,
        progress: bool = False,
        keep: Callable[[Callable[[], Product], Any], Product] | None = None,
    ) -> None:
        parameters: dict[str, Any] = {} if lam is None else {"lam": lam}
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
        least = -np.inf if threshold is None else check_number("threshold", threshold)
        pruning = Pruning(
            threshold=lenient(least) - self.method.slack,
            top_k=0 if top_k is None else check_whole("top_k", top_k),
            min_shared=0 if all_pairs else min_shared,
            self_loops=bool(self_loops),
            triangle=undirected and top_k is None and sources is None,
        )
        self.either_end_chooses = undirected and not pruning.triangle
        self.workers, self.progress, self.pruning = thread_count(workers), progress, pruning
        self.sources, self.nodes = sources, among
        make = partial(self.method.product, A, **parameters)
        self.product = keep(make, (method, lam)) if keep else make(pruned=pruning.prunes)
        if sources is not None and among is None:
            self.nodes = np.arange(A.shape[0]) if all_pairs else self.product.reach(sources)
        if self.nodes is not None:
            self.product = self.product.between(
                self.nodes if sources is None else sources, self.nodes
            )
        self.size = self.product.right.shape[1]

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.product, self.pruning)

    def rows(self, per_edge: float = MATRIX_BYTES_PER_ENTRY, per_node: float = 0) -> Rows:
        """The whole result, if it fits at so many bytes each. An edge is in its source's row."""
        per_entry = per_edge
        if self.either_end_chooses:  # both ends may have chosen the same edge
            per_entry = max(per_edge / 2, BYTES_TO_MERGE)
        running: dict[str, Any] = {"workers": self.workers, "progress": self.progress}
        rows = self._once(gather(self.engine, per_entry, beside=per_node * self.size, **running))
        if self.either_end_chooses:
            what = f"a projection with {len(rows.data):,} edges"
            require_room(len(rows.data) * per_edge + per_node * self.size, what, WAYS_OUT)
        return rows

    def _once(self, rows: Rows) -> Rows:
        if self.product.own is not None:
            rows = rows._replace(
                indptr=rows.indptr[self.product.own.searchsorted(np.arange(self.size + 1))]
            )
        if not self.either_end_chooses:
            return rows
        chosen = Edges.of(rows)
        if self.sources is not None:
            return rows.keep(_not_listed_earlier(chosen, self.size))
        once = chosen_once(chosen, weakest_choices(chosen, 0, self.size))
        return Rows.of(once.to_csr((self.size, self.size)))

    def edge_blocks(self) -> Iterator[Edges]:
        """The result in sorted pieces, which need not fit in memory together."""
        if self.either_end_chooses or self.sources is not None:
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


def check_within(sources: Array | None, among: Array | None, name: Callable[[int], str]) -> None:
    if among is not None and sources is not None and len(out := np.setdiff1d(sources, among)):
        raise ValueError(f"{name(out[0])} is in sources but not in among. Add it there")


def over_all_pairs(method: str, options: dict[str, Any]) -> dict[str, Any]:
    """Options for recommending and evaluating, where a method scores every pair that it can."""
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


def _not_listed_earlier(edges: Edges, size: int) -> Array:
    u, v = edges.sources.astype(np.int64), edges.targets.astype(np.int64)
    listed = np.sort((u * size + v)[u < v])
    first: Array = (u <= v) | (find_sorted(listed, v * size + u) == len(listed))
    return first
