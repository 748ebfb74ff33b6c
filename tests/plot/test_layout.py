"""What a reader takes from positions must be true of the graph."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

import nx_bipartite_rw as brw
from nx_bipartite_rw.plot import scene


def points(G, **options):
    pos = brw.plot.layout(G, **options)
    assert list(pos) == list(G)
    return np.array(list(pos.values()))


def test_the_seed_decides():
    G = nx.les_miserables_graph()
    assert brw.plot.layout(G) == brw.plot.layout(G, seed=np.int64(0)) != brw.plot.layout(G, seed=1)


def test_a_cycle_is_a_regular_polygon():
    xy = points(nx.cycle_graph(12))
    np.testing.assert_allclose(np.hypot(*(xy - xy.mean(axis=0)).T), 1, atol=0.05)
    sides = np.hypot(*(xy - np.roll(xy, 1, axis=0)).T)
    np.testing.assert_allclose(sides, sides.mean(), rtol=0.02)


@pytest.mark.parametrize("seed", range(2))
def test_planted_groups_lie_apart(seed):
    xy = points(nx.planted_partition_graph(8, 30, 0.3, 0.006, seed=seed), seed=seed)
    nearest = KDTree(xy).query(xy, 4)[1]
    assert np.mean(nearest // 30 == np.arange(240)[:, None] // 30) > 0.95


@pytest.mark.parametrize(
    "G", [nx.random_labeled_tree(600, seed=0), nx.barabasi_albert_graph(600, 1, seed=0)]
)
def test_a_tree_fills_the_page_with_short_edges(G):
    xy = points(G)
    assert np.abs(xy).max() == pytest.approx(1)
    assert np.mean(np.histogram2d(*xy.T, (8, 6))[0] > 0) > 0.9
    lengths = [np.hypot(*(xy[u] - xy[v])) for u, v in G.edges]
    assert np.mean(lengths) < pdist(xy).mean() / 8


def test_equal_weights_in_a_dense_graph_favour_no_nodes():
    xy = points(nx.planted_partition_graph(3, 70, 0.9, 0.02, seed=0))
    nearest = KDTree(xy).query(xy, 4)[1]
    assert np.mean(nearest // 70 == np.arange(210)[:, None] // 70) > 0.98
    spreads = xy.reshape(3, 70, 2).std(axis=1).prod(axis=1)
    assert spreads.max() < 1.5 * spreads.min()


def test_components_are_packed_and_do_not_meet():
    sizes = np.random.default_rng(0).permutation([60, 20, 9, 9, 5, 3, 3, 2, 2, 2, *[1] * 20])
    G = nx.disjoint_union_all(nx.random_labeled_tree(int(n), seed=1) for n in sizes)
    xy = points(G)
    parts = [xy[list(nodes)] for nodes in nx.connected_components(G)]
    for a, b in combinations(parts, 2):
        assert (a.max(axis=0) < b.min(axis=0)).any() or (b.max(axis=0) < a.min(axis=0)).any()
    assert np.mean(np.histogram2d(*xy.T, (4, 3))[0] > 0) > 0.9


def test_strong_edges_are_short_and_negative_ones_do_not_pull():
    G = nx.complete_graph(12)
    nx.set_edge_attributes(G, {(u, v): 1 + 9 * (u % 2 == v % 2) for u, v in G.edges}, "weight")
    alike, lengths = np.array([u % 2 == v % 2 for u, v in G.edges]), pdist(points(G))
    assert lengths[alike].mean() < 0.7 * lengths[~alike].mean()
    signed = nx.path_graph(9)
    signed.add_edge(0, 8, sign=-1, weight=50)
    assert brw.plot.layout(signed) == brw.plot.layout(nx.path_graph(9))


def test_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(scene, "MOST_NODES", 5)
    with pytest.raises(ValueError, match="can show 5 nodes, not 6"):
        brw.plot.layout(nx.path_graph(6))
    monkeypatch.setattr(scene, "BYTES_PER_EDGE", 1e15)
    with pytest.raises(MemoryError, match=r"drawing 4 edges.*network_map"):
        brw.plot.layout(nx.path_graph(5))


def test_small_components_stand_beside_a_large_one():
    G = brw.ghype_filter(nx.les_miserables_graph(), 0.2, alternative="two-sided", correction=None)
    pos = brw.plot.layout(G)
    allies = nx.Graph((u, v) for u, v, sign in G.edges(data="sign") if sign == 1)
    large = [pos[node] for node in max(nx.connected_components(allies), key=len)]
    assert np.ptp(large, axis=0)[1] > 0.75 * np.ptp(list(pos.values()), axis=0)[1]
