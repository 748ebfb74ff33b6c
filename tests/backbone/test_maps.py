"""Network maps."""

import networkx as nx
import numpy as np
import pytest

import nx_bipartite_rw as brw
from nx_bipartite_rw.data.provenance import steps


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
    assert brw.network_map(P, degree).adj == expected.adj


def triangles():
    P = nx.Graph()
    P.add_weighted_edges_from([(0, 1, 9), (0, 2, 8), (1, 2, 0.3), (0, 3, 7), (1, 3, 0.4)])
    P.add_weighted_edges_from([(2, 3, 0.2), (3, 4, 0.01), (2, 4, 0)])
    return P


@pytest.mark.parametrize(
    ("options", "beyond_the_forest"),
    [
        ({"threshold": 100}, []),
        ({"threshold": 0.1 + 0.2}, [(1, 2), (1, 3)]),  # 0.30000000000000004
        ({"threshold": 0}, [(1, 2), (1, 3), (2, 3), (2, 4)]),  # past the usual average degree
        ({"threshold": 0, "average_degree": 2}, [(1, 3)]),
    ],
)
def test_a_threshold_spares_the_forest(options, beyond_the_forest):
    expected = [(0, 1), (0, 2), (0, 3), (3, 4), *beyond_the_forest]
    assert sorted(brw.network_map(triangles(), **options).edges) == sorted(expected)


@pytest.mark.parametrize("threshold", ["0.5", float("nan"), True])
def test_a_threshold_is_a_number(threshold):
    with pytest.raises(ValueError, match="threshold="):
        brw.network_map(triangles(), threshold=threshold)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_an_edge_of_negative_sign_is_no_link(kind):
    P = kind([(0, 1, {"weight": 1, "sign": 1}), (1, 2, {"weight": 9, "sign": -1})])
    if kind is not nx.Graph:
        P.add_edge(1, 0, weight=5, sign=-1)
    G = brw.network_map(P)
    assert list(G) == [0, 1, 2]
    assert list(G.edges(data="weight")) == [(0, 1, 1)]


def test_two_camps_stay_apart():
    camps = brw.Biadjacency(np.eye(2).repeat(6, 0).repeat(20, 1))
    backbone = brw.projection_backbone(camps, null="fixedrow", alternative="two-sided")
    assert backbone.has_edge(0, 11)
    assert nx.number_connected_components(brw.network_map(backbone)) == 2


def test_a_map_records_how_it_was_made():
    backbone = brw.ghype_filter(nx.les_miserables_graph())
    before = dict(backbone.graph)
    first, last = steps(brw.network_map(backbone, threshold=np.float32(2)).graph)
    assert first["function"] == "ghype_filter"
    made = {"function": "network_map", "version": brw.__version__, "weight": "weight"}
    assert last == made | {"threshold": 2}
    assert steps(brw.network_map(backbone).graph)[-1] == made | {"average_degree": 3}
    assert backbone.graph == before


@pytest.mark.parametrize("then", [lambda G: G, lambda G: brw.lans_filter(G, 1)])
@pytest.mark.parametrize("test", ["backbone", "filter"])
def test_a_lower_tail_has_no_link(test, then):
    camps = np.eye(2, dtype=int).repeat(6, 0).repeat(20, 1)
    camps[:, 0] = 1
    if test == "backbone":
        apart = brw.projection_backbone(brw.Biadjacency(camps), null="fixedrow", alternative="less")
    else:
        apart = brw.ghype_filter(
            nx.from_numpy_array(np.triu(camps @ camps.T, 1)), alternative="less"
        )
    assert then(apart).has_edge(0, 11)
    with pytest.warns(UserWarning, match="less than by chance, so the map has no link"):
        assert nx.is_empty(brw.network_map(then(apart)))


def test_a_projection_of_a_lower_tail_has_links_of_its_own():
    counts = brw.Biadjacency([[1, 50], [1, 50], [90, 1]], rows="abc", columns="xy")
    rare = brw.ghype_filter(counts, alternative="less")
    assert list(brw.network_map(brw.project(rare, "abc")).edges) == [("a", "b")]
