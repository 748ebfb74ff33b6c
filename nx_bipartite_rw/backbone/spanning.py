"""The edges of a network map."""

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from ..projection.pruning import lenient
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array


def strongest_first(edges: Edges, size: int) -> Array:
    """Positions of the edges but loops, each pair once, by its stronger direction."""
    keys = PairSpace((size, size), ordered=False, loops=False).keys(edges.sources, edges.targets)
    order = np.lexsort((keys, -edges.weights))
    order = order[edges.sources[order] != edges.targets[order]]
    once: Array = order[np.sort(np.unique(keys[order], return_index=True)[1])]
    return once


def map_edges(edges: Edges, size: int, wanted: int, threshold: float = -np.inf) -> Array:
    """Positions of a maximum spanning forest, and of the strongest others up to ``wanted`` in all.

    Only the others must reach ``threshold``.
    """
    order = strongest_first(edges, size)
    sources, targets, weights = edges.take(order)
    # Ranks stand in for weights, which may tie or be zero or negative.
    ranks = Edges(sources, targets, np.arange(1.0, len(order) + 1)).to_csr((size, size))
    chosen = np.zeros(len(order), bool)
    chosen[minimum_spanning_tree(ranks).data.astype(np.intp) - 1] = True
    others = np.flatnonzero(~chosen & (weights >= lenient(threshold)))
    chosen[others[: max(wanted - int(chosen.sum()), 0)]] = True
    found: Array = order[chosen]
    return found
