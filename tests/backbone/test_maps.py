"""Network maps."""

import networkx as nx
import numpy as np
import pytest

import nx_bipartite_rw as brw


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("degree", [0, 3, 4.5, 100])
def test_a_map_is_the_spanning_forest_and_then_the_strongest_edges(kind, degree):
    rng = np.random.default_rng(0)
    P = nx.disjoint_union_all(
        nx.gnp_random_graph(n, 0.6, 1, kind is nx.DiGraph) for n in (12, 8, 1)
    )
    nx.set_edge_attributes(P, {edge: rng.normal() for edge in P.edges}, "weight")
    plain = nx.empty_graph(P)
    plain.add_weighted_edges_from(sorted(P.edges(data="weight"), key=lambda edge: edge[2]))
    expected = nx.maximum_spanning_tree(plain)
    for u, v, w in sorted(plain.edges(data="weight"), key=lambda edge: -edge[2]):
        if 2 * (expected.size() + 1) <= degree * len(P):
            expected.add_edge(u, v, weight=w)
    P.add_edge(3, 3, weight=99)
    assert nx.utils.graphs_equal(brw.network_map(P, degree), expected)
