"""The filters for real weights."""

import math

import mpmath
import networkx as nx
import numpy as np
import pytest
from helpers import random_counts, reference, weights
from scipy import stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone.graphs.weight_filters import weight_significance
from nx_bipartite_rw.backbone.real_weights import WEIGHT_FILTERS
from nx_bipartite_rw.data.count_graph import as_counts

KINDS = [nx.Graph, nx.DiGraph]


@pytest.mark.parametrize(("name", "kind"), [("karate", nx.Graph), ("directed_noloops", nx.DiGraph)])
def test_disparity_against_r(name, kind):
    rows = reference(f"bb_{name}.pairs.csv")[["i", "j", "weight", "disparity_upper"]].tolist()
    H = brw.disparity_filter(kind([(u, v, {"weight": w / 7}) for u, v, w, _ in rows]), 1)
    assert [H[u][v]["p_value"] for u, v, *_ in rows] == pytest.approx(
        [r[3] for r in rows], rel=1e-9
    )


def test_disparity_of_parallel_edges_lone_pairs_and_dwarfed_rivals():
    G = nx.MultiGraph()
    G.add_weighted_edges_from([("h", "a", 9), ("h", "a", 9), ("h", "b", 2), ("x", "y", 5)])
    G.add_weighted_edges_from([("p", "q", 1e20), ("p", "r", 1)])
    H = brw.disparity_filter(G, 1)
    found = [H.edges[pair]["p_value"] for pair in ("ha", "xy", "pq")]
    assert found == pytest.approx([0.1, 1, 1e-20], rel=1e-12, abs=0)
    assert H["h"]["a"]["weight"] == 18
    H = brw.disparity_filter(nx.Graph([(0, 1, {"weight": 1e300}), (0, 2, {"weight": 1e-300})]))
    assert H[0][1]["log_p_value"] == pytest.approx(-600 * math.log(10))


@pytest.mark.parametrize("kind", KINDS)
def test_noise_corrected_is_the_binomial_tail(kind):
    G = random_counts(0, kind)
    N, H = nx.to_numpy_array(G), brw.noise_corrected_filter(G, 1)
    expected, units = np.outer(N.sum(axis=1), N.sum(axis=0)) / N.sum(), G.size("weight")
    assert (H.size(), H.graph["brw_tests"]) == (G.size(), 72 if G.is_directed() else 36)
    for u, v, found in H.edges(data=True):
        p = stats.binom.sf(N[u, v] - 1, units, expected[u, v] / units)
        assert (found["p_value"], found["expected"]) == pytest.approx((p, expected[u, v]))


@pytest.mark.parametrize("weight", [0.3, 7.5, 2000.5])
def test_noise_corrected_with_real_weights_and_far_tails(weight):
    G = nx.DiGraph([(0, 1, {"weight": weight}), (2, 3, {"weight": 5000.25})])
    chance = (weight / (weight + 5000.25)) ** 2
    with mpmath.workdps(40):
        expected = float(mpmath.log(mpmath.betainc(weight, 5001.25, 0, chance, regularized=True)))
    assert brw.noise_corrected_filter(G, 1)[0][1]["log_p_value"] == pytest.approx(expected)


@pytest.mark.parametrize("kind", KINDS)
def test_the_lift_test_against_the_delta_method_by_differences(kind):
    G = random_counts(1, kind)
    N, H = nx.to_numpy_array(G), brw.noise_corrected_filter(G, 1, test="lift")
    for u, v, p in H.edges(data="p_value"):
        w, a, b, total = N[u, v], N[u].sum(), N[:, v].sum(), N.sum()
        step = np.array([-1e-5, 0, 1e-5])
        lift = (w + step) * (total + step) / ((a + step) * (b + step))
        score = (lift - 1) / (lift + 1)
        mean, variance = stats.hypergeom(total, a, b).stats()
        mean, variance = mean / total, variance / total**2
        prior = mean * (1 - mean) / variance - 1
        chance = stats.beta(w + mean * prior, total - w + (1 - mean) * prior).mean()
        deviation = abs(score[2] - score[0]) / 2e-5 * stats.binom(total, chance).std()
        assert p == pytest.approx(stats.norm.sf(score[1] / deviation), rel=1e-5)


@pytest.mark.parametrize("mean", [0.1, 1, 20])
def test_noise_corrected_keeps_its_level_on_noise(mean):
    rng = np.random.default_rng(0)
    activity = rng.lognormal(0, 0.5, 100)
    G = nx.from_numpy_array(np.triu(rng.poisson(mean * np.outer(activity, activity)), 1))
    assert brw.noise_corrected_filter(G, 0.05).size() <= stats.binom.isf(1e-3, 4950, 0.05)


def test_noise_corrected_refuses_what_cannot_be_counts():
    with pytest.raises(ValueError, match="reads weights as counts"):
        brw.noise_corrected_filter(nx.Graph([(0, 1, {"weight": 1e300})]))
    with pytest.raises(ValueError, match="test='wald' is unknown"):
        brw.noise_corrected_filter(nx.path_graph(3), test="wald")


@pytest.mark.parametrize("kind", KINDS)
def test_lans_counts_the_heavier_edges(kind):
    G = random_counts(2, kind)
    N = nx.to_numpy_array(G)
    expected = {
        (u, v): min(np.mean(own[own > 0] > N[u, v]) for own in (N[u], N[:, v]))
        for u, v in weights(G)
    }
    assert weights(brw.lans_filter(G, 1), "p_value") == pytest.approx(expected)
    for alpha in {p for p in expected.values() if p}:  # a rank must be below alpha, not at it
        kept = {pair for pair, p in expected.items() if p < alpha}
        assert set(weights(brw.lans_filter(G, alpha))) == kept


@pytest.mark.parametrize("null", WEIGHT_FILTERS)
def test_two_modes_are_read_like_edges_from_one_side_to_the_other(null):
    """Row 0 with column 0 is no loop, and a side's strengths add up to the total."""
    N = np.random.default_rng(0).uniform(0.5, 9, (4, 3))
    D = nx.DiGraph((u, f"c{j}", {"weight": N[u, j]}) for u, j in np.ndindex(N.shape))
    expected = weight_significance(as_counts(D, "weight", None, False), null).to_pandas()
    counts = as_counts(D.to_undirected(), "weight", range(4), False)
    found = weight_significance(counts, null).to_pandas()
    np.testing.assert_allclose(found[["p_value", "expected"]], expected[["p_value", "expected"]])
    assert len(found) == 12


@pytest.mark.parametrize("name", ["disparity_filter", "lans_filter"])
@pytest.mark.parametrize("kind", KINDS)
def test_bipartite_marks_change_no_local_filter(name, kind):
    G = kind(nx.complete_bipartite_graph(3, 4).edges)
    G.add_edge(0, 3, weight=9.5, colour="red")
    G.add_edge(1, 5, weight=0.5)
    G.add_edge(6, 2, weight=3)  # against the others, if there are directions
    marked = G.copy()
    nx.set_node_attributes(marked, {u: int(u < 3) for u in G}, "bipartite")
    plain, found = (getattr(brw, name)(graph, 1) for graph in (G, marked))
    assert nx.utils.edges_equal(plain.edges(data=True), found.edges(data=True))
    assert plain.graph == found.graph


def test_noise_corrected_reads_bipartite_marks_as_two_modes():
    """Read as one mode, every edge would be twice as heavy as expected."""
    G = nx.complete_bipartite_graph(3, 4)
    nx.set_edge_attributes(G, 100, "weight")
    H = brw.noise_corrected_filter(G, 1)
    assert [x for *_, x in H.edges(data="expected")] == pytest.approx([100] * 12)
    assert H.graph["brw_tests"] == 12
