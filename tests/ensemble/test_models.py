"""Urns, filters, samples and fits."""

import itertools
import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import random_counts, weights
from scipy import stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.data.count_graph import as_counts
from nx_bipartite_rw.support import memory

KINDS = [nx.Graph, nx.DiGraph]


def near_star(leaves=100):
    G = nx.star_graph(leaves)
    G.add_edge(1, 2)
    return G


@pytest.mark.parametrize(
    "G",
    [
        *(random_counts(seed, kind) for seed in range(3) for kind in KINDS),
        *(nx.star_graph(5), near_star(), nx.path_graph(2), nx.path_graph(4), nx.cycle_graph(3)),
        *map(nx.DiGraph, [[(0, 1)], [(0, 1), (0, 2)], [(0, 1), (1, 0)], [(0, 1), (1, 2)]]),
        nx.DiGraph([(0, 1, {"weight": 9}), (0, 2), (1, 2), (2, 3), (3, 1)]),
        nx.Graph([(0, 1, {"weight": 10**9}), (0, 2, {"weight": 5}), (1, 2)]),
    ],
)
def test_the_loop_free_urn_expects_the_observed_degrees(G):
    expected, observed = brw.GHypE(G).expected_counts, nx.to_numpy_array(G)
    assert not expected.diagonal().any()
    for axis in 0, 1:
        np.testing.assert_allclose(expected.sum(axis), observed.sum(axis), rtol=1e-9, atol=1e-12)
    assert all(0 < p <= 1 for p in weights(brw.ghype_filter(G, 1), "p_value").values())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("edges", [[(0, 1, 638)], [(0, 1, 81), (0, 2, 1)]])
def test_pairs_without_balls_are_not_significantly_absent(kind, edges):
    G = nx.empty_graph(4, kind)
    G.add_weighted_edges_from(edges)
    table = brw.ghype_significance(G, alternative="two-sided").to_pandas()
    assert (table["p_value"][table["weight"] == 0] == 1).all()


def test_the_published_undirected_urn_counts_a_loop_twice():
    G = random_counts(0, loops=True)
    k, m = dict(G.degree(weight="weight")), int(G.size(weight="weight"))
    for u, v, data in brw.ghype_filter(G, 1, self_loops=True).edges(data=True):
        law = stats.hypergeom(4 * m * m, k[u] * k[v] * (1 + (u != v)), m)
        assert data["p_value"] == pytest.approx(law.sf(data["weight"] - 1), rel=1e-8)
        assert data["expected"] == pytest.approx(law.mean())


def test_the_result_keeps_attributes_and_records_the_test():
    G = nx.karate_club_graph()
    G.add_node("alone", age=3)
    nx.set_edge_attributes(G, "kept", "note")
    H = brw.ghype_filter(G, 0.2, correction="fdr_bh", alternative="two-sided")
    assert dict(H.nodes(data=True)) == dict(G.nodes(data=True))
    settings = {"model": "ghype", "alternative": "two-sided", "alpha": 0.2, "correction": "fdr_bh"}
    settings |= {"tests": 35 * 34 // 2, "function": "ghype_filter", "version": brw.__version__}
    settings |= {"weight": "weight", "pairs": "without loops", "tail": "inclusive"}
    settings |= {"xi": "solved", "propensity": "equal"}
    assert H.graph == G.graph | {f"brw_{name}": value for name, value in settings.items()}
    u, v, data = next(edge for edge in H.edges(data=True) if edge[2]["sign"] == 1)
    added = {"p_value", "log_p_value", "expected", "p_adjusted", "sign"}
    assert set(data) - set(G[u][v]) == added
    again = brw.ghype_filter(H, 1, correction=None)
    assert set(again[u][v]) == set(data) - {"p_adjusted", "sign"}


def test_counts_under_another_name_are_not_read_as_ones():
    G = nx.Graph((u, v, {"met": x}) for u, v, x in nx.karate_club_graph().edges(data="weight"))
    with pytest.raises(ValueError, match='weight="met"'):
        brw.GHypE(G)
    once = brw.ghype_filter(nx.cycle_graph(5), 1)  # its p-values are not meant as counts
    assert brw.ghype_filter(once, 1).number_of_edges() == 5


def test_an_attribute_makes_way_for_a_result_of_its_name():
    G = nx.path_graph(3)
    G.add_edge(0, 1, weight=2, sign="friendly", expected=7)
    G.add_edge(1, 2, input_expected=8)
    counts = as_counts(G, "weight", None, loops=False)
    assert counts.edge_data(counts.edges, counts.edges.weights, ["sign", "expected"]) == [
        {"weight": 2, "input_sign": "friendly", "input_input_expected": 7},
        {"input_expected": 8},
    ]
    assert G[0][1] == {"weight": 2, "sign": "friendly", "expected": 7}


def test_the_users_own_sign_and_tests_stay():
    G = nx.karate_club_graph()
    G.graph["tests"] = "PCR"
    nx.set_edge_attributes(G, "friendly", "sign")
    once = brw.fit_block_model(G, "club").filter(1, "holm")
    twice = brw.ghype_filter(once, 1, correction=None)
    for H in once, twice:
        assert (H.graph["tests"], set(weights(H, "sign").values())) == ("PCR", {"friendly"})
    assert (twice.graph["brw_correction"], "brw_blocks" in twice.graph) == ("none", False)
    assert "p_adjusted" not in twice[0][1]


@pytest.mark.parametrize(
    ("multi", "plain"), [(nx.MultiGraph, nx.Graph), (nx.MultiDiGraph, nx.DiGraph)]
)
def test_a_multigraph_is_its_counts(multi, plain):
    G = random_counts(1, plain)
    M = nx.empty_graph(G, multi)
    M.add_edges_from((u, v) for u, v, count in G.edges(data="weight") for _ in range(count))
    assert nx.utils.graphs_equal(found := brw.ghype_filter(M, 1), brw.ghype_filter(G, 1))
    assert type(found) is plain


def test_loops_are_left_out_with_a_warning():
    G = random_counts(2)
    expected = brw.ghype_filter(G, 1)
    G.add_edge(3, 3, weight=50)
    with pytest.warns(UserWarning, match=r"\(3, 3\).*self_loops=True"):
        assert nx.utils.graphs_equal(brw.ghype_filter(G, 1), expected)


@pytest.mark.parametrize("kind", KINDS)
def test_keeping_nothing_warns_with_the_smallest_p_value(kind):
    G = nx.complete_graph(5, kind)
    smallest = min(weights(brw.ghype_filter(G, 1), "p_value").values())
    with pytest.warns(UserWarning, match=f"smallest p-value is {smallest:.3g}"):
        H = brw.ghype_filter(G)
    assert (type(H), list(H), len(H.edges)) == (kind, list(G), 0)


@pytest.mark.parametrize(
    ("alternative", "correction"), [("less", None), ("less", "holm"), ("two-sided", "fdr")]
)
@pytest.mark.parametrize("kind", KINDS)
def test_the_one_call_filter_finds_every_significantly_absent_pair(alternative, correction, kind):
    G = nx.disjoint_union(random_counts(0, kind, 30), nx.complete_graph(2, kind))
    G.add_weighted_edges_from([(30, 31, 400), (0, 1, 300), (2, 3, 200)])
    for model in (MODELS[name](G) for name in MODELS):
        found = model.filter(0.4, correction, alternative=alternative)
        whole = model.significance(alternative=alternative).filter(0.4, correction)
        assert set(found.edges) == set(whole.edges)
        assert any(weight == 0 for *_, weight in found.edges(data="weight"))


@pytest.mark.parametrize("kind", KINDS)
def test_array_frame_and_graph_give_one_propensity(kind):
    G = nx.relabel_nodes(random_counts(3, kind), str)
    listed = kind([("1", "4", {"weight": 9}), ("7", "2", {"weight": 0.1})])
    order = sorted(G, reverse=True)
    array = nx.to_numpy_array(nx.compose(nx.empty_graph(G, kind), listed), order, nonedge=1.0)
    expected = weights(brw.ghype_filter(G, 1, propensity=array, nodelist=order), "p_value")
    assert expected != weights(brw.ghype_filter(G, 1), "p_value")
    for form in listed, pd.DataFrame(array, order, order).iloc[::-1]:
        found = weights(brw.ghype_filter(G, 1, propensity=form), "p_value")
        assert found == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("build", [nx.Graph, nx.DiGraph, lambda edges: nx.DiGraph(edges).reverse()])
def test_two_mode_counts_in_every_form(build):
    counts, odds = np.array([[5, 0, 1], [1, 7, 2]]), np.array([[1, 2, 3], [4, 5, 0.5]])
    cells = [
        (u, v, {"weight": counts[i, j]}) for i, u in enumerate("ab") for j, v in enumerate("xyz")
    ]
    G = build(cells)
    log_p = brw.matrix.ghype_log_pvalues(counts, directed=True, propensity=odds)
    as_graph = build(
        [(u, v, {"weight": w}) for (u, v, _), w in zip(cells, odds.ravel(), strict=True)]
    )
    frame = pd.DataFrame(odds, list("ab"), list("xyz"))
    for form in odds, frame, frame.T, as_graph, nx.to_numpy_array(as_graph):
        H = brw.ghype_filter(G, 1, nodes="ab", propensity=form)
        assert all(G.has_edge(*edge) for edge in H.edges)
        found = nx.bipartite.biadjacency_matrix(
            H.to_undirected(), "ab", "xyz", weight="log_p_value"
        )
        np.testing.assert_allclose(found.toarray(), log_p.toarray(), rtol=1e-10)
    assert H.graph["brw_tests"] == 6
    table = brw.ghype_significance(brw.Biadjacency(counts), propensity=odds).to_pandas()
    np.testing.assert_allclose(table["log_p_value"], log_p.data, rtol=1e-10)
    with pytest.raises(ValueError, match="nodelist="):
        brw.ghype_filter(G, nodes="ba", propensity=odds)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("loops", [False, True])
def test_the_matrix_function_agrees_with_the_graph_function(kind, loops):
    G, blocks = random_counts(4, kind, loops=loops), [u % 3 for u in range(9)]
    A, options = nx.to_scipy_sparse_array(G), {"directed": G.is_directed(), "self_loops": loops}
    for model, extra in [
        (brw.GHypE(G, self_loops=loops), {}),
        (brw.fit_block_model(G, dict(enumerate(blocks)), self_loops=loops), {"blocks": blocks}),
    ]:
        found = brw.matrix.ghype_log_pvalues(A, **options, **extra)
        expected = nx.to_numpy_array(model.filter(1), weight="log_p_value")
        np.testing.assert_allclose(found.toarray(), expected, rtol=1e-10)
        assert found.nnz == A.nnz


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"propensity": nx.Graph([(0, 1, {"weight": 0})])}, r"\(0, 1\).*impossible"),
        ({"propensity": nx.Graph([(0, 99, {"weight": 2})])}, "node 99"),
        ({"propensity": nx.Graph([(0, 1)])}, "no 'weight'"),
        ({"propensity": np.triu(np.ones((34, 34)))}, r"\(0, 1\).*symmetric"),
        ({"propensity": np.ones((3, 3))}, r"shape \(34, 34\)"),
        ({"propensity": np.full((34, 34), np.nan)}, r"\(0, 1\) has propensity nan"),
        ({"propensity": pd.DataFrame(np.ones((33, 33)))}, "no row labelled 33"),
        ({"xi": np.ones((34, 34))}, r"\(0, 1\) has the count 4.*xi"),
        ({"nodelist": range(33)}, "33 is in only one"),
        ({"alpha": 5}, "alpha=5"),
        ({"correction": "bh"}, "'bh'.*fdr_bh"),
        ({"alternative": "both"}, "'both'"),
        ({"alternative": "less", "inclusive": False}, "inclusive=False"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        brw.ghype_filter(nx.karate_club_graph(), **options)


def test_only_counts_are_accepted():
    assert brw.ghype_filter(nx.Graph([(0, 1, {"weight": 3.0})]), 1)[0][1]["p_value"] == 1
    with pytest.raises(ValueError, match=r"\(0, 1\).*0.25.*projection_backbone"):
        brw.ghype_filter(nx.Graph([(0, 1, {"weight": 0.25})]))
    with pytest.raises(ValueError, match=r"cell \(0, 1\).*symmetric"):
        brw.matrix.ghype_log_pvalues([[0, 1], [2, 0]], directed=False)


@pytest.mark.parametrize("each", [20_000, 3 * 10**9])
def test_samples_of_huge_urns_are_without_replacement(each):
    G = nx.Graph([("a", "x", {"weight": each}), ("b", "y", {"weight": each})])
    model, rng = brw.GHypE(G, nodes="ab"), np.random.default_rng(0)
    samples = [model.sample(rng) for _ in range(300)]
    assert {sum(w for *_, w in H.edges(data="weight")) for H in samples} == {2 * each}
    cell, deviation = np.array([H["a"]["y"]["weight"] for H in samples]), math.sqrt(each * 3 / 8)
    assert abs(cell.mean() - each / 2) < 4 * deviation / math.sqrt(300)
    assert cell.std() == pytest.approx(deviation, rel=0.17)  # four standard errors


def test_an_urn_beyond_int64_is_as_good_as_drawing_with_replacement():
    G = nx.Graph([(0, 1, {"weight": 9}), (1, 2, {"weight": 1})])
    found = brw.ghype_filter(G, xi=[[10**25] * 3] * 3)[0][1]["p_value"]
    assert found == pytest.approx(stats.binom.sf(8, 10, 1 / 3), rel=1e-10)


def test_a_full_urn_is_drawn_whole():
    G = nx.complete_graph(4)
    model = brw.GHypE(G, xi=np.ones((4, 4)), propensity=nx.Graph([(0, 1, {"weight": 1e-6})]))
    assert set(weights(model.sample(0)).values()) == {1}
    assert model.log_likelihood == pytest.approx(0, abs=1e-12)


def sparse_counts(kind):
    G = nx.MultiGraph(nx.barabasi_albert_graph(150, 2, seed=1).edges)
    G.add_edges_from((0, v) for v in range(1, 150, 2))
    return (
        G
        if kind is nx.Graph
        else nx.MultiDiGraph([(u, v)[:: (u + v) % 2 or -1] for u, v in G.edges()])
    )


MODELS = {
    "equal": lambda G: brw.GHypE(G),
    "loops": lambda G: brw.GHypE(G, self_loops=True),
    "blocks": lambda G: brw.fit_block_model(G, {u: u % 3 for u in G}),
    "same": lambda G: brw.fit_regression(
        G, {f"mod {k}": brw.covariates.same({u: u % k for u in G}) for k in (2, 3)}
    ),
    "listed": lambda G: brw.GHypE(
        G, propensity=nx.Graph([(3, 4, {"weight": 40}), (5, 6, {"weight": 0.2})])
    ),
}


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("make", [sparse_counts, lambda kind: random_counts(5, kind)])
def test_samples_have_the_expected_counts(name, kind, make):
    G = make(kind)
    model, rng, trials = MODELS[name](G), np.random.default_rng(0), 100
    assert nx.utils.graphs_equal(model.sample(7), model.sample(7))
    total = sum(nx.to_numpy_array(model.sample(rng), list(G)) for _ in range(trials))
    expected = trials * model.expected_counts
    cells = np.triu(np.ones_like(total, bool)) | G.is_directed()
    assert total[cells].sum() == trials * G.size(weight="weight")
    assert not total[expected == 0].any()
    cells &= expected > 5
    chi_square = ((total - expected)[cells] ** 2 / expected[cells]).sum()
    assert stats.chi2.sf(chi_square, cells.sum()) > 1e-4


def test_a_large_star_is_sampled_as_a_star():
    H = brw.GHypE(nx.star_graph(5000)).sample(0)
    assert H.degree(0, weight="weight") == H.size(weight="weight") == 5000


@pytest.mark.parametrize("name", ["equal", "loops", "blocks"])
@pytest.mark.parametrize("kind", KINDS)
def test_at_most_alpha_of_the_pairs_are_flagged_under_the_null(name, kind):
    G = random_counts(6, kind, 25)
    nx.set_edge_attributes(G, {(u, v): 300 * w for u, v, w in G.edges(data="weight")}, "weight")
    model, rng = MODELS[name](G), np.random.default_rng(0)
    scores = [MODELS[name](model.sample(rng)).significance() for _ in range(12)]
    flagged = sum((score.to_pandas()["p_value"] <= 0.05).sum() for score in scores)
    tests = sum(score.tests for score in scores)
    assert 0.02 * tests < flagged < stats.binom.isf(1e-4, tests, 0.05)


def test_the_likelihood_adds_up_every_order_of_drawing():
    balls, odds = {(0, 1): 3, (0, 2): 2, (1, 2): 4}, {(0, 1): 5, (0, 2): 1, (1, 2): 0.3}
    drawn, total = [(0, 1), (0, 1), (1, 2), (0, 2)], 0
    for order in set(itertools.permutations(drawn)):
        left, chance = dict(balls), 1
        for pair in order:
            chance *= left[pair] * odds[pair] / sum(left[p] * odds[p] for p in left)
            left[pair] -= 1
        total += chance
    xi, omega = (
        nx.to_numpy_array(nx.Graph([(*p, {"weight": w}) for p, w in x.items()]))
        for x in (balls, odds)
    )
    model = brw.GHypE(nx.MultiGraph(drawn), xi=xi, propensity=omega)
    assert model.log_likelihood == pytest.approx(math.log(total), abs=1e-10)
    assert model.aic == -2 * model.log_likelihood


@pytest.mark.parametrize("kind", KINDS)
def test_a_block_model_expects_each_pair_of_blocks_own_edges(kind):
    G, member = random_counts(7, kind), np.eye(4)[[0, 0, 0, 1, 1, 1, 2, 2, 3]]
    model = brw.fit_block_model(G, dict(enumerate(member.argmax(axis=1))))
    found, observed = (member.T @ x @ member for x in (model.expected_counts, nx.to_numpy_array(G)))
    np.testing.assert_allclose(found, observed, rtol=1e-10)
    with pytest.raises(ValueError, match="node 0 has no attribute 'class'"):
        brw.fit_block_model(G, "class")


def test_regression_recovers_planted_coefficients_from_arrays_and_graphs():
    rng, size = np.random.default_rng(0), 20
    distance = rng.uniform(0.5, 2, (size, size))
    friends = nx.gnm_random_graph(size, 40, seed=0, directed=True)
    nx.set_edge_attributes(friends, math.e, "weight")
    G, xi = nx.complete_graph(size, nx.DiGraph), np.full((size, size), 1e9)
    nx.set_edge_attributes(G, 100, "weight")
    odds = distance**-1.5 * nx.to_numpy_array(friends, nonedge=1.0) ** 0.7
    H = brw.GHypE(G, xi=xi, propensity=odds).sample(rng)
    model = brw.fit_regression(H, {"distance": distance, "friends": friends}, xi=xi, trials=99)
    for name, planted in ("distance", -1.5), ("friends", 0.7):
        assert abs(model.coef[name] - planted) < 4 * model.std_err[name] < 0.1
    smaller = brw.fit_regression(H, {"friends": friends}, xi=xi)
    test = brw.likelihood_ratio_test(smaller, model, trials=99)
    assert test.statistic == pytest.approx(2 * (model.log_likelihood - smaller.log_likelihood))
    assert (test.df, test.pvalue) == (1, 0.01)
    with pytest.raises(ValueError, match="simpler model first"):
        brw.likelihood_ratio_test(model, smaller)
    with pytest.raises(ValueError, match="not a special case"):
        brw.likelihood_ratio_test(smaller, brw.fit_block_model(H, {u: u % 2 for u in H}, xi=xi))
    with pytest.raises(ValueError, match="different graphs"):
        brw.likelihood_ratio_test(brw.GHypE(G, xi=xi), model)


def test_covariates_without_a_solution_are_named():
    G = nx.karate_club_graph()
    noise = np.random.default_rng(0).uniform(1, 2, (34, 34))
    noise, linked = noise * noise.T, np.exp(nx.to_numpy_array(G, weight=None))
    other = np.add.outer(np.arange(34), np.arange(34)) + 1
    for covariates, message in [
        ({"a": noise, "c": other, "b": 3 * noise**2}, r"\['a', 'b'\] are collinear"),
        ({"a": noise, "flat": np.full((34, 34), 2)}, r"\['flat'\] are collinear"),
        ({"a": noise, "linked": linked}, r"\['linked'\] separate"),
        ({"a": noise, "b": noise * linked}, r"\['a', 'b'\] separate"),
        ({"dummy": np.log(linked)}, "must be positive"),
    ]:
        with pytest.raises(ValueError, match=message):
            brw.fit_regression(G, covariates)


def test_a_square_matrix_can_be_two_mode():
    A, blocks = np.array([[9, 1, 0], [2, 7, 1], [0, 3, 5]]), list("aabxyy")
    found = brw.matrix.ghype_log_pvalues(A, two_mode=True).toarray()
    exact = stats.hypergeom.logsf(A - 1, 28**2, np.outer(A.sum(1), A.sum(0)), 28)
    np.testing.assert_allclose(found, exact, atol=1e-10)
    data = brw.Biadjacency(A, columns=[3, 4, 5])
    table = brw.fit_block_model(data, dict(enumerate(blocks))).significance().to_pandas()
    found = brw.matrix.ghype_log_pvalues(A, two_mode=True, blocks=blocks)
    np.testing.assert_allclose(found.data, table["log_p_value"], rtol=1e-10)
    with pytest.raises(TypeError, match="two_mode=True"):
        brw.matrix.ghype_log_pvalues(A)


@pytest.mark.parametrize("marks", [(0, 1), (1, 0), ("person", "event")])
def test_bipartite_marks_make_counts_two_mode(marks):
    G = nx.Graph(["ax", "ay", "by", "bz", "az"])
    nx.set_node_attributes(G, {u: marks[u in "xyz"] for u in G}, "bipartite")
    assert brw.ghype_significance(G).tests == 6
    assert brw.GHypE(G).xi.shape == ((3, 2) if marks == (1, 0) else (2, 3))
    with pytest.raises(nx.NetworkXAlgorithmError, match="run both ways"):
        brw.GHypE(nx.DiGraph(G))
    G.add_edge("a", "b")
    assert brw.ghype_significance(G).tests == 10


def test_a_sample_of_a_two_mode_model_is_two_mode():
    G = nx.Graph(["ax", "ay", "by", "bz"])
    for model in brw.GHypE(G, nodes="ab"), brw.GHypE(brw.Biadjacency(np.ones((2, 3)), "ab", "xyz")):
        H = model.sample(3)
        assert (brw.GHypE(H).xi.shape, H.graph["brw_seed"]) == ((2, 3), 3)
    assert "bipartite" not in G.nodes["a"]


def test_blocks_of_two_sides_with_the_same_ids_stay_apart():
    data = brw.Biadjacency([[5, 1], [1, 5]]).with_attributes({"id": [0, 1], "g": ["a", "b"]}, "id")
    data = data.T.with_attributes({"id": [0, 1], "g": ["x", "y"]}, "id").T
    assert set(brw.fit_block_model(data, "g").block_propensity) == set(
        itertools.product("ab", "xy")
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_pair_of_propensity_zero_leaves_the_urn_and_the_tests(kind):
    G = nx.disjoint_union(random_counts(0, kind), random_counts(1, kind))
    camp = np.arange(18) < 9
    model = brw.GHypE(G, propensity=camp[:, None] == camp)
    scores = model.significance(alternative="two-sided")
    assert scores.tests == len(scores) == 72 * (1 + G.is_directed())
    assert not model.xi[:9, 9:].any()
    apart = brw.GHypE(random_counts(0, kind)).expected_counts
    np.testing.assert_allclose(model.expected_counts[:9, :9], apart, rtol=1e-7)
    # With the others out, the urn is the one that has no balls for them.
    without = brw.ghype_significance(G, xi=model).to_pandas()["p_value"]
    np.testing.assert_allclose(model.significance().to_pandas()["p_value"], without, rtol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("loops", [False, True])
def test_the_default_correction_is_heyses_where_degrees_are_few(kind, loops):
    G = nx.gnm_random_graph(25, 90, seed=1, directed=kind is nx.DiGraph)
    G.add_weighted_edges_from([(0, 1, 8), (2, 3, 6), (4, 5, 5)])
    m, model = int(G.size(weight="weight")), brw.GHypE(G, xi="regular", self_loops=loops)
    H = model.filter(0.2)
    assert (H.graph["brw_correction"], H.size()) == ("fdr_discrete", 3)
    # All pairs but the loops have one law, so F(p) = pairs · p at each of its p-values.
    by_name = weights(model.filter(0.2, "fdr_bh"), "p_adjusted")
    assert weights(H, "p_adjusted") == pytest.approx(by_name, rel=1e-3)
    model = brw.GHypE(G, self_loops=loops)
    xi = model.xi[~np.eye(25, dtype=bool) | loops if G.is_directed() else np.triu_indices(25, 1)]
    in_full = 25 * (loops and not G.is_directed())  # undirected loops are charged p itself
    total, counts = (m if G.is_directed() else 2 * m) ** 2, np.arange(m)[:, None]
    steps = np.cumprod(
        (xi - counts) * (m - counts) / (counts + 1) / (total - xi - m + counts + 1), 0
    )
    chances = np.vstack([np.ones(len(xi)), steps])
    tails = (chances[::-1].cumsum(axis=0) / chances.sum(axis=0))[::-1]
    table = model.significance().to_pandas().sort_values("p_value")
    charges = [
        np.where(tails <= p * (1 + 1e-6), tails, 0).max(axis=0).sum() + in_full * p
        for p in table["p_value"]
    ]
    best = (charges / np.arange(1, len(table) + 1)).min()
    assert table["p_adjusted"].iloc[0] == pytest.approx(best, rel=0.01)


@pytest.mark.parametrize(
    "call",
    [
        lambda G: brw.ghype_filter(G, alternative="two-sided"),
        lambda G: brw.ghype_significance(G, alternative="two-sided"),
        lambda G: brw.GHypE(G).sample(0),
        lambda G: brw.GHypE(G).xi,
        lambda G: brw.fit_regression(G, {"x": brw.covariates.distance({u: u for u in G})}),
        lambda G: brw.fit_regression(nx.star_graph(G), {"x": brw.covariates.shared_partners()}),
    ],
)
def test_a_result_that_cannot_fit_is_refused(call, monkeypatch):
    G = nx.cycle_graph(4000)
    nx.set_edge_attributes(G, 10_000, "weight")
    monkeypatch.setattr(memory, "available_bytes", lambda: 5e7)
    with pytest.raises(MemoryError, match=r"would need [\d.]+ GB"):
        call(G)


def test_an_attribute_with_the_name_of_a_result_is_kept_under_another():
    G = nx.karate_club_graph()
    nx.set_edge_attributes(G, "friendly", "sign")
    link = brw.ghype_filter(G, 1, alternative="two-sided")[0][1]
    assert (link["input_sign"], link["sign"]) == ("friendly", 1)
