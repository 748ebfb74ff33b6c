"""Weigh the significant links of a projection by any method."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..projection.engine import Engine
from ..projection.job import Projection
from ..projection.looking_up import weights_at
from ..projection.pruning import Pruning, strongest
from ..support.arrays import find_sorted, offsets
from ..support.pairs import PairSpace
from ..support.sparse import Edges, Rows
from ..support.types import Array


class Weighting:
    """A projection's method and pruning, to be applied to chosen pairs only."""

    def __init__(self, A: csr_array, method: str, among: Array | None, **options: Any) -> None:
        self.job = job = Projection(A, method, as_edges=False, among=among, **options)
        self._engines: dict[bool, Engine] = {}
        self.is_count, self.directed = method == "count", job.method.directed

    def arrange(self, links: Edges) -> tuple[Edges, Array]:
        """From sorted pairs u < v with their shared counts: edges, and the link behind each."""
        job, pruning = self.job, self.job.pruning
        origin = np.flatnonzero((links.weights >= pruning.min_shared) | (pruning.min_shared == 1))
        edges = links.take(origin)
        if self.directed or pruning.top_k:
            u, v = np.append(edges.sources, edges.targets), np.append(edges.targets, edges.sources)
            order = np.lexsort((v, u))
            edges, origin = (
                Edges(u, v, np.tile(edges.weights, 2)).take(order),
                np.tile(origin, 2)[order],
            )
        if not self.is_count:
            apart = job.method.all_pairs and not edges.weights.all()
            if apart not in self._engines:
                self._engines[apart] = Engine(job.product, Pruning(min_shared=0 if apart else 1))
            edges = edges._replace(
                weights=weights_at(self._engines[apart], *edges[:2], job.workers)
            )
        kept = edges.weights >= pruning.threshold
        edges, origin = edges.take(kept), origin[kept]
        if pruning.top_k:
            kept = self._chosen(edges, pruning.top_k)
            edges, origin = edges.take(kept), origin[kept]
        return edges, origin

    def _chosen(self, edges: Edges, k: int) -> Array:
        size = self.job.size
        rows = Rows(
            offsets(np.bincount(edges.sources, minlength=size)),
            edges.targets,
            edges.weights.astype(float),
        )
        space = PairSpace((size, size), self.directed, loops=False)
        best = np.unique(space.keys(*Edges.of(strongest(rows, k))[:2]))
        chosen = find_sorted(best, space.keys(*edges[:2])) < len(best)
        return chosen & space.admits(*edges[:2])
