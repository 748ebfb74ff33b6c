"""The curves hold the numbers that they should."""

import networkx as nx
import pytest
from helpers import davis

import nx_bipartite_rw as brw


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
    assert list(rates) == [score.hit_rate[length] for length in lengths]
    assert (rates[0], rates[-1]) == (0, 1)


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


@pytest.mark.parametrize("curve", [brw.plot.path_lengths, brw.plot.degree_distributions])
def test_distributions_count_the_links_that_a_map_shows(ax, curve):
    G = nx.MultiDiGraph([(0, 1), (1, 0), (1, 2), (1, 2), (2, 3), (3, 3)])
    G.add_edge(0, 3, sign=-1)
    odd, plain = curve({"odd": G, "plain": nx.path_graph(4)}, ax=ax).lines
    assert odd.get_xydata().tolist() == plain.get_xydata().tolist()


def test_no_two_curves_look_alike(ax):
    lines = brw.plot.path_lengths(dict.fromkeys(range(21), nx.path_graph(3)), ax=ax).lines
    assert len({(line.get_color(), line.get_linestyle()) for line in lines}) == 21
