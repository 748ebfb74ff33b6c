"""Thin a projection down to a map that can be drawn."""

import math
from typing import Any

import networkx as nx

from ...data import networkx_internals, provenance
from ...data.adjacency import check_graph, flat_attributes, positions, read_edges
from ...projection.texts import PROJECTING
from ...projection.wording import SOURCES
from ...support.checks import check_number
from ...support.docstrings import documented
from ...support.notices import warn
from ..spanning import map_edges

USUAL_DEGREE = 3


@documented(PROJECTING, SOURCES)
def network_map(
    P: nx.Graph,
    average_degree: float | None = None,
    *,
    threshold: float | None = None,
    weight: str | None = "weight",
) -> nx.Graph:
    """A maximum spanning forest, and then the strongest other edges.

    The map has ⌊average_degree · nodes / 2⌋ edges, or the whole forest if that is larger, as in
    Yildirim and Coscia (2014). With ``threshold`` it has the forest and every edge that strong,
    as the product space does (Hidalgo et al. 2007). Time is that of sorting the edges.

    Parameters
    ----------
    P : NetworkX graph
        A projection or a backbone. A directed pair has the weight and the attributes of its
        stronger direction. Parallel edges add up. Loops are left out, and so are the pairs that
        meet less than by chance: edges of ``sign`` −1, and all those of a result of
        ``alternative="less"``. If that leaves no edge, it warns.
    average_degree : float, optional
        Edges beyond the forest are added up to this. Ties go to earlier nodes. The default is 3,
        or no limit if there is a ``threshold``.
    threshold : float, optional
        Edges beyond the forest need at least this weight. One that equals it but for rounding
        stays.
    weight : str or None, default "weight"
        The edge attribute that holds weights, which may be negative. An edge without it counts 1.

    Returns
    -------
    networkx.Graph
        All nodes and the chosen edges, with their attributes.

    See Also
    --------
    nx_bipartite_rw.plot.network_map : Draw it.
    projection_backbone : Choose edges by a test instead.

    References
    ----------
    $yildirim_coscia

    $hidalgo

    Examples
    --------
    >>> brw.network_map(nx.les_miserables_graph()).number_of_edges()  # 77 nodes
    115
    >>> P = nx.Graph()
    >>> P.add_weighted_edges_from([(0, 1, 0.9), (0, 2, 0.8), (1, 2, 0.6), (1, 3, 0.1), (2, 3, 0.2)])
    >>> list(brw.network_map(P, threshold=0.55).edges)
    [(0, 1), (0, 2), (1, 2), (2, 3)]
    """
    check_graph("P", P)
    if threshold is not None:
        threshold = check_number("threshold", threshold)
    if average_degree is not None:
        average_degree = check_number("average_degree", average_degree, 0)
    elif threshold is None:
        average_degree = USUAL_DEGREE
    labels = list(P)
    degree = len(labels) if average_degree is None else min(average_degree, len(labels))
    links, avoided = split_by_sign(P)
    if avoided and nx.is_empty(links):
        warn(
            "every edge of P is a pair that meets less than by chance, so the map has no link. "
            "To see those pairs, draw P itself"
        )
    edges, attributes = read_edges(links, positions(labels), weight, signed=True)
    wanted = int(degree * len(labels) / 2 + 1e-9)
    chosen = map_edges(edges, len(labels), wanted, -math.inf if threshold is None else threshold)
    sources, targets, weights = edges.take(chosen)
    if attributes is None:
        data = [{weight or "weight": total} for total in weights.tolist()]
    else:
        data = list(map(dict, attributes[chosen]))
    G = networkx_internals.new_graph(
        nx.Graph, flat_attributes(P), labels, networkx_internals.node_attributes(P).values()
    )
    networkx_internals.fill_unsorted(G, sources, targets, data)
    provenance.record(
        G,
        "network_map",
        average_degree=average_degree,
        threshold=threshold,
        weight=weight or "none",
    )
    return G


def split_by_sign(G: nx.Graph) -> tuple[nx.Graph, list[tuple[Any, ...]]]:
    """G without the pairs that meet less than by chance, and those edges."""
    keys = {"keys": True} if G.is_multigraph() else {}
    every = _holds_lower_tail(G)
    avoided = [edge[:-1] for edge in G.edges(data="sign", **keys) if every or edge[-1] == -1]
    if avoided:
        G = G.copy()
        G.remove_edges_from(avoided)
    return G, avoided


def _holds_lower_tail(G: nx.Graph) -> bool:
    """One-sided tests write no ``sign``, so only the record tells what their edges mean."""
    for step in reversed(provenance.steps(G.graph)):
        if "alternative" in step or not step["function"].endswith("_filter"):
            return bool(step.get("alternative") == "less")
    return False
