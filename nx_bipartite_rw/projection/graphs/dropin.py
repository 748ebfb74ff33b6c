"""NetworkX's five projections, with their signatures and results."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np

from ...data import networkx_internals
from ...data.biadjacency import Nodes, TwoMode
from .. import formulas, methods
from .two_step_paths import paths_from

# Stands in for a share of zero, which a sparse product would drop along with its edge.
VANISHING = 1e-300


def projected_graph(B: TwoMode, nodes: Nodes = None, multigraph: bool = False) -> nx.Graph:
    """Join the nodes that share a neighbour, as ``bipartite.projected_graph`` does.

    There is an edge u → v for each path u → x → v. With ``multigraph=True`` each path has its own
    edge, whose key is x. Time grows with the number of such paths.

    Examples
    --------
    >>> list(brw.projected_graph(nx.path_graph(5), [0, 2, 4]).edges)
    [(0, 2), (2, 4)]
    """
    if isinstance(B, nx.MultiGraph):
        raise nx.NetworkXError("not defined for multigraphs. Pass nx.Graph(B), or use project")
    paths = paths_from(B, nodes)
    with networkx_internals.collector_paused():
        if multigraph:
            return paths.multigraph()
        pairs = paths.weigh(formulas.plain)
        return paths.graph(pairs, [{} for _ in range(len(pairs.data))])


def weighted_projected_graph(B: TwoMode, nodes: Nodes = None, ratio: bool = False) -> nx.Graph:
    """Weigh pairs by their shared neighbours, as ``bipartite.weighted_projected_graph`` does.

    w(u, v) = ``|N(u) ∩ N(v)|``, divided by ``len(B) - len(nodes)`` with ``ratio=True`` (Borgatti
    and Halgin, 2011). Input weights are ignored. Time grows with the two-step paths.

    Examples
    --------
    >>> list(brw.weighted_projected_graph(nx.cycle_graph(4), [0, 2]).edges(data=True))
    [(0, 2, {'weight': 2})]
    """
    paths = paths_from(B, nodes)
    if paths.others < 1:
        raise nx.NetworkXAlgorithmError(
            f"nodes holds all {paths.sources} nodes of the graph. Pass one of its two sides"
        )
    if ratio:
        return paths.weighted_graph(paths.weigh(formulas.over_constant, constant=paths.others))
    return paths.counted_graph()


def collaboration_weighted_projected_graph(B: TwoMode, nodes: Nodes = None) -> nx.Graph:
    """Newman's (2001) weights, as in ``bipartite.collaboration_weighted_projected_graph``.

    w(u, v) = Σ 1 / (k_x − 1) over the shared neighbours x with degree k_x > 1. Time grows with
    the two-step paths.

    Examples
    --------
    >>> brw.collaboration_weighted_projected_graph(nx.star_graph(3), [1, 2, 3])[1][2]
    {'weight': 0.5}
    """
    paths = paths_from(B, nodes)
    shares = np.maximum(methods.newman_share(paths.middle_degrees), VANISHING)
    pairs = paths.weigh(formulas.plain, shares=shares)
    with networkx_internals.collector_paused():
        data = networkx_internals.weight_dicts(pairs.data)
        for edge in np.flatnonzero(pairs.data < VANISHING**0.5).tolist():
            data[edge]["weight"] = 0
        return paths.graph(pairs, data)


def overlap_weighted_projected_graph(
    B: TwoMode, nodes: Nodes = None, jaccard: bool = True
) -> nx.Graph:
    """Weigh pairs by overlap, as ``bipartite.overlap_weighted_projected_graph`` does.

    w(u, v) = ``|N(u) ∩ N(v)|`` over ``|N(u) ∪ N(v)|``, or over the smaller degree with
    ``jaccard=False`` (Borgatti and Halgin, 2011). Time grows with the two-step paths.

    Examples
    --------
    >>> brw.overlap_weighted_projected_graph(nx.path_graph(5), [0, 2, 4])[0][2]
    {'weight': 0.5}
    """
    paths = paths_from(B, nodes)
    formula = formulas.over_union if jaccard else formulas.over_smaller
    return paths.weighted_graph(paths.weigh(formula, by_degree=True))


def generic_weighted_projected_graph(
    B: TwoMode,
    nodes: Nodes = None,
    weight_function: Callable[[nx.Graph, Any, Any], Any] | None = None,
) -> nx.Graph:
    """Weigh pairs by your function, as ``bipartite.generic_weighted_projected_graph`` does.

    w(u, v) = ``weight_function(B, u, v)`` for each pair that shares a neighbour; the default
    counts those neighbours. The function is called in both directions, and in an undirected graph
    the later value stays. Its calls are most of the cost.

    Examples
    --------
    >>> P = brw.generic_weighted_projected_graph(nx.path_graph(3), [0, 2], lambda B, u, v: u + v)
    >>> P[0][2]
    {'weight': 2}
    """
    paths = paths_from(B, nodes)
    G = paths.counted_graph()
    if weight_function is not None:
        for u, neighbours in islice(G.adjacency(), paths.sources):
            for v, data in neighbours.items():
                data["weight"] = weight_function(B, u, v)
    return G
