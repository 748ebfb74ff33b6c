"""A filter as three matrices."""

import networkx as nx
import numpy as np
import pytest
from helpers import davis

import nx_bipartite_rw as brw


def images(ax):
    observed, kept, filtered = (panel.images[0].get_array() for panel in ax.child_axes)
    return np.expm1(observed), kept, np.expm1(filtered)


@pytest.mark.parametrize("directed", [False, True])
def test_matrices_are_ordered_by_group(ax, directed):
    G = nx.karate_club_graph()
    if directed:
        G = G.to_directed()
        G.remove_edges_from(list(G.edges)[::3])
    G.add_edge(5, 5, weight=2)
    H = G.edge_subgraph(list(G.edges)[::2]).copy()
    H.add_nodes_from(G)
    order = sorted(G, key=lambda node: G.nodes[node]["club"])
    observed, kept, filtered = images(brw.plot.filter_matrices(G, H, groups="club", ax=ax))
    np.testing.assert_allclose(observed, nx.to_numpy_array(G, order))
    np.testing.assert_allclose(kept, nx.to_numpy_array(H, order, weight=None))
    np.testing.assert_allclose(filtered, nx.to_numpy_array(H, order))


@pytest.mark.parametrize("form", ["graph", "directed backwards", "Biadjacency"])
def test_two_mode_data_has_a_side_on_each_axis(ax, form):
    B, women = davis()
    events = [node for node in B if node not in women]
    late = {event: event > "E5" for event in events}
    H = nx.Graph([(events[8], women[0]), (women[17], events[10])])
    G, nodes = {
        "graph": (B, women),
        "directed backwards": (nx.DiGraph(list(B.edges(events))), women),
        "Biadjacency": (brw.Biadjacency.from_graph(B, women), None),
    }[form]
    observed, kept, _ = images(brw.plot.filter_matrices(G, H, nodes=nodes, groups=late, ax=ax))
    columns = sorted(events, key=late.get)
    np.testing.assert_allclose(observed, [[B.has_edge(u, x) for x in columns] for u in women])
    assert kept.tolist() == [[H.has_edge(u, x) for x in columns] for u in women]
    assert [x.get_text() for x in ax.child_axes[0].get_xticklabels()] == ["False", "True"]


def test_a_table_tells_apart_sides_that_share_labels(ax):
    data = brw.Biadjacency([[0, 7, 1], [2, 0, 3]])
    _, _, filtered = images(brw.plot.filter_matrices(data, {"source": [1], "target": [0]}, ax=ax))
    np.testing.assert_allclose(filtered, [[0, 0, 0], [2, 0, 0]])


def test_pixels_add_up_and_lose_nothing(ax):
    data = brw.Biadjacency(np.ones((1200, 3)))
    observed, _, _ = images(brw.plot.filter_matrices(data, nx.Graph(), ax=ax))
    np.testing.assert_allclose(observed, np.full((600, 3), 2))


def test_a_link_from_elsewhere_is_refused(ax):
    with pytest.raises(ValueError, match=r"filtered has the link \(0, 'x'\)"):
        brw.plot.filter_matrices(nx.path_graph(3), nx.Graph([(0, "x")]), ax=ax)


def test_a_pixel_of_the_filtered_counts_holds_only_what_was_kept(ax):
    data = brw.Biadjacency(np.full((1200, 3), 5))
    _, _, filtered = images(brw.plot.filter_matrices(data, {"source": [7], "target": [1]}, ax=ax))
    assert filtered.sum() == filtered[3, 1] == pytest.approx(5)
