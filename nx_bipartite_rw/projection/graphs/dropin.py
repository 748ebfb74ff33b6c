"""NetworkX's five projections, with their signatures and results."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np

from ...data import networkx_internals
from ...data.biadjacency import Nodes, TwoMode
from ...support.docstrings import documented, texts
from .. import formulas, methods
from ..texts import PROJECTING
from .two_step_paths import paths_from

# Stands in for a share of zero, which a sparse product would drop along with its edge.
VANISHING = 1e-300

DROP_IN = texts(
    any_graph="""
    B : NetworkX graph or Biadjacency
        Directed or not, but no multigraph. It is never changed, and its weights are ignored.
    nodes : iterable
        The side to project onto, or part of it: second neighbours outside it then appear in the
        result too. Leave it out for a :class:`Biadjacency`.
    """,
    weighted="""
    networkx.Graph or networkx.DiGraph
        Directed if ``B`` is, with its graph and node attributes. Edges carry ``weight``.
    """,
)


@documented(DROP_IN, PROJECTING)
def projected_graph(B: TwoMode, nodes: Nodes = None, multigraph: bool = False) -> nx.Graph:
    """Join the nodes that share a neighbour, as ``bipartite.projected_graph`` does.

    There is an edge u → v for each path u → x → v. Time grows with the number of such paths.

    Parameters
    ----------
    $any_graph
    multigraph : bool, default False
        Give each path an edge of its own, whose key is the shared neighbour.

    Returns
    -------
    NetworkX graph
        Directed if ``B`` is, with its graph and node attributes. Edges have none.

    See Also
    --------
    weighted_projected_graph : With the number of shared neighbours.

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


@documented(DROP_IN, PROJECTING)
def weighted_projected_graph(B: TwoMode, nodes: Nodes = None, ratio: bool = False) -> nx.Graph:
    """Weigh pairs by their shared neighbours, as ``bipartite.weighted_projected_graph`` does.

    w(u, v) = ``|N(u) ∩ N(v)|``, divided by ``len(B) - len(nodes)`` with ``ratio=True`` (Borgatti
    and Halgin, 2011). Input weights are ignored. Time grows with the two-step paths.

    Parameters
    ----------
    $any_graph
    ratio : bool, default False
        Divide each count by the number of nodes outside ``nodes``.

    Returns
    -------
    $weighted

    See Also
    --------
    project : Any method, with pruning. This one is ``"count"``.

    References
    ----------
    $borgatti_halgin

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


@documented(DROP_IN, PROJECTING)
def collaboration_weighted_projected_graph(B: TwoMode, nodes: Nodes = None) -> nx.Graph:
    """Newman's (2001) weights, as in ``bipartite.collaboration_weighted_projected_graph``.

    w(u, v) = Σ 1 / (k_x − 1) over the shared neighbours x with degree k_x > 1. Time grows with
    the two-step paths.

    Parameters
    ----------
    $any_graph

    Returns
    -------
    $weighted

    See Also
    --------
    project : Any method, with pruning. This one is ``"newman"``.

    References
    ----------
    $newman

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


@documented(DROP_IN, PROJECTING)
def overlap_weighted_projected_graph(
    B: TwoMode, nodes: Nodes = None, jaccard: bool = True
) -> nx.Graph:
    """Weigh pairs by overlap, as ``bipartite.overlap_weighted_projected_graph`` does.

    w(u, v) = ``|N(u) ∩ N(v)|`` over ``|N(u) ∪ N(v)|``, or over the smaller degree with
    ``jaccard=False`` (Borgatti and Halgin, 2011). Time grows with the two-step paths.

    Parameters
    ----------
    $any_graph
    jaccard : bool, default True
        Divide by the union of the two neighbourhoods, or else by the smaller one.

    Returns
    -------
    $weighted

    See Also
    --------
    project : Any method, with pruning. These are ``"jaccard"`` and ``"overlap"``.

    References
    ----------
    $borgatti_halgin

    Examples
    --------
    >>> brw.overlap_weighted_projected_graph(nx.path_graph(5), [0, 2, 4])[0][2]
    {'weight': 0.5}
    """
    paths = paths_from(B, nodes)
    formula = formulas.over_union if jaccard else formulas.over_smaller
    return paths.weighted_graph(paths.weigh(formula, by_degree=True))


@documented(DROP_IN, PROJECTING)
def generic_weighted_projected_graph(
    B: TwoMode,
    nodes: Nodes = None,
    weight_function: Callable[[nx.Graph, Any, Any], Any] | None = None,
) -> nx.Graph:
    """Weigh pairs by your function, as ``bipartite.generic_weighted_projected_graph`` does.

    w(u, v) = ``weight_function(B, u, v)`` for each pair that shares a neighbour; the default
    counts those neighbours. The function is called in both directions, and in an undirected graph
    the later value stays. Its calls are most of the cost.

    Parameters
    ----------
    $any_graph
    weight_function : callable, optional
        Takes ``B`` and two nodes, and returns their weight.

    Returns
    -------
    $weighted

    See Also
    --------
    project : The built-in weights, which are far quicker than a Python function.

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
