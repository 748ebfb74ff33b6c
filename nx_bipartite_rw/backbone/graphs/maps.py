"""Thin a projection down to a map that can be drawn."""

import networkx as nx

from ...data import networkx_internals
from ...data.adjacency import check_graph, flat_attributes, positions, read_edges
from ...support.checks import check_number
from ..spanning import map_edges


def network_map(P: nx.Graph, average_degree: float = 3, *, weight: str = "weight") -> nx.Graph:
    """A maximum spanning forest, and then the strongest other edges up to an average degree.

    The map has ⌊average_degree · nodes / 2⌋ edges, or the whole forest if that is larger, as in
    Yildirim and Coscia (2014). Ties go to earlier nodes, and loops are left out. Time is that of
    sorting the edges.

    A directed projection is read as undirected: a pair has the weight and the attributes of its
    stronger direction. Parallel edges add up. The result is always a ``Graph``.

    Examples
    --------
    >>> brw.network_map(nx.les_miserables_graph()).number_of_edges()  # 77 nodes
    115
    """
    check_graph("P", P)
    labels = list(P)
    degree = min(check_number("average_degree", average_degree, 0), len(labels))
    edges, attributes = read_edges(P, positions(labels), weight, signed=True)
    chosen = map_edges(edges, len(labels), int(degree * len(labels) / 2 + 1e-9))
    sources, targets, weights = edges.take(chosen)
    if attributes is None:
        data = [{weight: total} for total in weights.tolist()]
    else:
        data = list(map(dict, attributes[chosen]))
    G = networkx_internals.new_graph(
        nx.Graph, flat_attributes(P), labels, networkx_internals.node_attributes(P).values()
    )
    networkx_internals.fill_unsorted(G, sources, targets, data)
    return G
