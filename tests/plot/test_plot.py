"""The pictures hold the numbers that they should."""

import networkx as nx
import numpy as np
import pytest
from helpers import davis

import nx_bipartite_rw as brw

Figure = pytest.importorskip("matplotlib.figure").Figure


@pytest.fixture
def ax(tmp_path):
    axes = Figure().subplots()
    yield axes
    axes.figure.savefig(tmp_path / "drawn.png")


def test_curves(ax):
    B, women = davis()
    roc = brw.evaluate_projection(B, women, observed=nx.path_graph(women))
    score = brw.evaluate_recommendations(B, women, seed=0)
    assert brw.plot.roc_curves({"costs $5 or $^": roc}, ax=ax) is ax
    assert ax.lines[-1].get_ydata().tolist() == roc.tpr.tolist()
    assert brw.plot.ranking_curves(score, ax=ax).lines[-1].get_ydata().tolist() == sorted(
        score.positions
    )
    lengths, rates = brw.plot.hit_rate_curves(score, ax=ax).lines[-1].get_data()
    assert list(rates) == [np.mean(score.ranks <= length) for length in lengths]


def test_distributions(ax):
    G = nx.disjoint_union(nx.path_graph(4), nx.empty_graph(1))
    assert brw.plot.path_lengths(G, ax=ax).lines[-1].get_xydata().tolist() == [
        [1, 3],
        [2, 2],
        [3, 1],
    ]
    assert brw.plot.degree_distributions(G, ax=ax).lines[-1].get_xydata().tolist() == [
        [1, 0.8],
        [2, 0.4],
    ]


def test_map(ax):
    brw.plot.network_map(nx.karate_club_graph(), groups="club", ax=ax)
    assert len(ax.collections[0].get_segments()) == 78
    assert [len(points.get_offsets()) for points in ax.collections[1:]] == [17, 17]


def test_matrices_are_ordered_by_group(ax):
    G = nx.karate_club_graph()
    H, order = brw.ghype_filter(G), sorted(G, key=lambda node: G.nodes[node]["club"])
    panels = brw.plot.filter_matrices(G, H, groups="club", ax=ax).child_axes
    observed, kept, filtered = (panel.images[0].get_array() for panel in panels)
    np.testing.assert_allclose(np.expm1(observed), nx.to_numpy_array(G, order))
    np.testing.assert_allclose(kept, nx.to_numpy_array(H, order, weight=None))
    np.testing.assert_allclose(np.expm1(filtered), nx.to_numpy_array(H, order))
