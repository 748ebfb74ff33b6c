"""The edges of a network map."""

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array


def map_edges(edges: Edges, size: int, wanted: int) -> Array:
    """Positions of a maximum spanning forest, then of the strongest others up to ``wanted``."""
    space = PairSpace((size, size), ordered=False, loops=False)
    keys = space.keys(edges.sources, edges.targets)
    order = np.lexsort((keys, -edges.weights))
    order = order[edges.sources[order] != edges.targets[order]]
    order = order[np.sort(np.unique(keys[order], return_index=True)[1])]  # the stronger direction
    # Ranks stand in for weights, which may tie or be zero or negative.
    ranks = Edges(*space.ends(keys[order]), np.arange(1.0, len(order) + 1)).to_csr(space.shape)
    chosen = np.zeros(len(order), bool)
    chosen[minimum_spanning_tree(ranks).data.astype(np.intp) - 1] = True
    chosen[np.flatnonzero(~chosen)[: max(wanted - int(chosen.sum()), 0)]] = True
    found: Array = order[chosen]
    return found
