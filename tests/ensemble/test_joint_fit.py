"""Fits and their test statistics, against a Poisson regression with a column for each node."""

import itertools
import math
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import random_counts

import nx_bipartite_rw as brw
from nx_bipartite_rw.covariates import distance, linked, reciprocity, same, shared_partners
from nx_bipartite_rw.ensemble import cells, joint_fit, permutations, scores
from nx_bipartite_rw.ensemble.block_test import BlockStatistic
from nx_bipartite_rw.ensemble.bursts import burst_size
from nx_bipartite_rw.ensemble.scores import score
from nx_bipartite_rw.support import memory

SIZE = 14
SHAPES = "undirected", "directed", "undirected loops", "directed loops", "two-mode"
LABELS = {u: u % SIZE % 3 for u in range(2 * SIZE)}
OTHER = {u: u % SIZE < 5 for u in range(2 * SIZE)}


@pytest.fixture(params=["dense", "sparse"])
def _both_routes(request, monkeypatch):
    monkeypatch.setattr(scores, "CELLS_AT_ONCE", 4 * SIZE)
    if request.param == "sparse":
        monkeypatch.setattr(cells, "SMALL", 0)
        monkeypatch.setattr(joint_fit, "FEW_EFFECTS", 0)


class Pairs:
    """A random graph, and its pairs as the rows of a table."""

    def __init__(self, shape):
        self.ordered, self.two_mode = not shape.startswith("un"), shape == "two-mode"
        loops = shape.endswith(("loops", "mode"))
        G = random_counts(3, nx.DiGraph if self.ordered else nx.Graph, SIZE, loops)
        table, (u, v) = nx.to_numpy_array(G), np.indices((SIZE, SIZE))
        self.u, self.v = u, v = np.nonzero(((u <= v) | self.ordered) & ((u != v) | loops))
        self.y, ends = table[u, v], np.eye(SIZE)
        self.nodes = np.hstack([ends[u], ends[v]]) if self.ordered else ends[u] + ends[v]
        self.offset = np.log(1 + (u != v)) * (not self.ordered)
        if self.two_mode:
            self.model = brw.GHypE(brw.Biadjacency(table, columns=range(SIZE, 2 * SIZE)))
        else:
            self.model = brw.GHypE(G, self_loops=loops)

    def same(self, labels):
        return np.array([labels[u] == labels[v] for u, v in zip(self.u, self.v, strict=True)]) * 1.0

    def fit(self, *columns):
        """The coefficients, the means and the design, by iterated least squares."""
        x, means = np.column_stack([*columns, self.nodes]), self.y + 1
        for _ in range(40):
            working = np.log(means) - self.offset + self.y / means - 1
            found = np.linalg.lstsq(x * means[:, None] ** 0.5, working * means**0.5, rcond=1e-9)[0]
            means = np.exp(x @ found + self.offset)
        return found[: len(columns)], means, x

    def listed(self):
        """A covariate of a few pairs, as a graph and as a column."""
        chosen = np.arange(len(self.y)) % 23 == 1
        kind = nx.DiGraph if self.ordered else nx.Graph
        ends = self.u[chosen].tolist(), (self.v[chosen] + SIZE * self.two_mode).tolist()
        return kind(zip(*ends, strict=True)), chosen * 1.0


@pytest.mark.usefixtures("_both_routes")
@pytest.mark.parametrize("shape", SHAPES)
def test_regression_is_poisson_regression_with_node_effects(shape):
    pairs = Pairs(shape)
    graph, column = pairs.listed()
    covariates = {"a": same(LABELS), "b": same(OTHER), "c": linked(graph)}
    found = brw.fit_regression(pairs.model, covariates, errors="model")
    coefficients, means, x = pairs.fit(pairs.same(LABELS), pairs.same(OTHER), column)
    errors = np.sqrt(np.diag(np.linalg.pinv(x.T * means @ x, 1e-10)))[:3]
    np.testing.assert_allclose(list(found.coef.values()), coefficients, atol=1e-8)
    np.testing.assert_allclose(list(found.std_err.values()), errors, rtol=1e-7)
    expected = found.expected_counts[pairs.u, pairs.v]
    np.testing.assert_allclose(expected @ pairs.nodes, pairs.y @ pairs.nodes, rtol=1e-8)
    pearson = ((pairs.y - expected) ** 2 / expected).sum()
    assert found.dispersion == pytest.approx(pearson / (len(means) - found.df))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_block_model_is_poisson_regression_with_node_effects(shape):
    pairs = Pairs(shape)
    found, ends = brw.fit_block_model(pairs.model, LABELS), np.array([pairs.u, pairs.v]) % 3
    cell = [3, 1] @ (ends if pairs.ordered else np.sort(ends, axis=0))
    _, means, x = pairs.fit(*(cell == np.unique(cell)[:, None]))
    np.testing.assert_allclose(found.expected_counts[pairs.u, pairs.v], means, rtol=1e-8)
    added = np.linalg.matrix_rank(x) - np.linalg.matrix_rank(pairs.nodes)
    assert found.df - pairs.model.df == added == (4 if pairs.ordered else 3)


@pytest.mark.usefixtures("_both_routes")
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_degrees_are_as_expected_at_the_boundary_too(kind):
    G = nx.disjoint_union(random_counts(1, kind), kind(nx.star_graph(40)))
    G.add_weighted_edges_from([(9, 0, 3), (50, 51, 7), (52, 53, 1)])
    blocks = {u: np.searchsorted([9, 50, 52, 53], u, "right") for u in G}
    odds = kind([(0, 1, {"weight": 1e9}), (9, 10, {"weight": 1e-4}), (2, 30, {"weight": 0})])
    observed = nx.to_numpy_array(G)
    for model in brw.fit_block_model(G, blocks), brw.GHypE(G, propensity=odds):
        for axis in 0, 1:
            np.testing.assert_allclose(model.expected_counts.sum(axis), observed.sum(axis), 1e-5)
        assert model.sample(0).size(weight="weight") == G.size(weight="weight")


def robust_parts(pairs, means, x, column):
    """z, the residuals, and those inflated by their leverage."""
    u, v, y = pairs.u, pairs.v, pairs.y
    z = column - x @ np.linalg.lstsq(x * means[:, None] ** 0.5, column * means**0.5, rcond=1e-9)[0]
    degrees = y @ pairs.nodes
    leverage = means * (1 / degrees[u] + 1 / degrees[v + SIZE * pairs.ordered])
    return z, y - means, (y - means) / (1 - np.minimum(leverage, 0.75) * (y > 0))


@pytest.mark.usefixtures("_both_routes")
@pytest.mark.parametrize("shape", ["undirected", "directed", "two-mode"])
@pytest.mark.parametrize("tested", [0, 1])
def test_the_score_statistic_is_its_formula(shape, tested):
    pairs = Pairs(shape)
    graph, column = pairs.listed()
    columns, covariates = [pairs.same(LABELS), column], {0: same(LABELS), 1: linked(graph)}
    _, means, x = pairs.fit(columns[1 - tested])
    z, residuals, inflated = robust_parts(pairs, means, x, columns[tested])
    dyad = np.arange(len(z))
    if shape == "directed":
        dyad = np.minimum(pairs.u, pairs.v) * SIZE + np.maximum(pairs.u, pairs.v)
    floor = burst_size(pairs.y, means, len(means)) * z**2 @ means
    deviation = max((np.bincount(dyad, z * inflated) ** 2).sum(), floor) ** 0.5
    t, skew = z @ residuals / deviation, ((z * residuals / deviation)[pairs.y > 0] ** 3).sum()

    fit = brw.fit_regression(pairs.model, covariates)._fit
    best = fit.estimate.at
    start = best.point._replace(coefficients=np.zeros(2))
    rest = joint_fit.maximise(best.design, start, np.arange(2) != tested)
    found = score(rest, fit.specification.covariates[tested], pairs.two_mode)
    assert found == pytest.approx(((1 + skew * t / 3) ** 3 - 1) / skew + skew / 6, rel=1e-5)


@pytest.mark.parametrize("shape", ["undirected", "directed", "two-mode"])
@pytest.mark.parametrize("coarse", [False, True])
def test_the_block_statistic_is_its_formula(shape, coarse):
    pairs, nodes = Pairs(shape), np.arange(SIZE)
    strata = (nodes < 5) * coarse
    labels = np.unique(2 * (nodes % 3) + strata, return_inverse=True)[1]
    null, rich = (
        brw.fit_block_model(pairs.model, {u: x[u % SIZE] for u in LABELS})._fit
        for x in (strata, labels)
    )
    u, v, y = pairs.u, pairs.v, pairs.y
    means = null.ensemble.expected(u, v)
    _, residuals, inflated = robust_parts(pairs, means, pairs.nodes, y)
    degrees = (y @ pairs.nodes)[:SIZE], (y @ pairs.nodes)[-SIZE:]
    excess, spread, floor = 0, 0, burst_size(y, means, len(y))
    orders = [(u, v)] if pairs.ordered else [(u, v), (v, u)]
    for a, b in itertools.product(np.unique(labels), repeat=2):
        inside = labels == a, labels == b
        around = [strata == strata[x][0] for x in inside]
        s, t = (k[x].sum() / k[w].sum() for k, x, w in zip(degrees, inside, around, strict=True))
        z = sum((inside[0] - s * around[0])[i] * (inside[1] - t * around[1])[j] for i, j in orders)
        cell = sum(1.0 * inside[0][i] * inside[1][j] for i, j in orders)
        if mean := cell @ means:
            variance, room = z**2 @ inflated**2, (1 - s) * (1 - t)
            paired = max(1 - cell @ (inflated**4 * (y > 0)) / (cell @ inflated**2) ** 2, 0)
            excess += ((cell @ residuals) ** 2 - variance) / mean
            spread += max(variance**2 * paired / mean**2, (floor * room) ** 2) / room
    found = BlockStatistic(
        null.ensemble, rich.specification.blocks, null.specification.blocks, True
    )
    assert found(nodes, nodes) == pytest.approx(excess / spread**0.5, rel=1e-6)


@pytest.mark.parametrize("size", [1, 8])
def test_the_burst_size_is_the_linear_part_of_the_variance(size):
    rng = np.random.default_rng(0)
    means = rng.lognormal(0, 1, 200_000)
    counts = size * rng.poisson(means / size * rng.exponential(size=len(means)))
    assert burst_size(counts, means, len(means)) == pytest.approx(size, rel=0.1)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_each_builder_is_its_array(kind):
    G = random_counts(2, kind, 20)
    G.remove_edges_from(list(G.edges)[::2])
    A, places = nx.to_numpy_array(G), np.random.default_rng(0).random((20, 2))
    nx.set_node_attributes(G, {u: u % 2 for u in G}, "odd")
    either, friends = 1.0 * (A + A.T > 0), nx.cycle_graph(20)
    shared, lent = either @ either, []
    for k in A.sum(axis=0), A.sum(axis=1):
        gains = np.log1p(1 / np.maximum(shared, 1)) * k * (1 - np.eye(20))
        lent.append(gains @ either / (k.sum() - k)[:, None])
    cases = [
        (same("odd"), np.equal.outer(np.arange(20) % 2, np.arange(20) % 2) * 1.0),
        (distance(dict(enumerate(places))), np.linalg.norm(places[:, None] - places, axis=2)),
        (distance(pd.Series(places[:, 0])), abs(places[:, :1] - places[:, 0])),
        (linked(friends), nx.to_numpy_array(friends)),
        (shared_partners(), np.log1p(shared) + either * (lent[0] + lent[1].T)),
        *[(reciprocity(), np.log1p(A.T))] * G.is_directed(),
    ]
    for builder, x in cases:
        found, expected = (brw.fit_regression(G, {"x": form}).coef for form in (builder, np.exp(x)))
        assert found == pytest.approx(expected, abs=1e-8), builder


@pytest.mark.parametrize(
    ("covariate", "message"),
    [
        (same("age"), "node 0 has no attribute 'age'"),
        (distance("club"), r"node 0 has \['Mr. Hi'\].*same\(\)"),
        (linked(nx.Graph([(0, 99)])), "node 99"),
        (reciprocity(), "needs a directed graph"),
        (np.exp(np.add.outer(np.arange(34), np.arange(34)) / 9), "a sum of node effects"),
    ],
)
def test_a_bad_covariate_is_named(covariate, message):
    with pytest.raises(ValueError, match=message):
        brw.fit_regression(nx.karate_club_graph(), {"x": covariate})


def test_arrays_follow_the_nodelist_and_rebuild_the_model():
    G, order = nx.karate_club_graph(), list(range(33, -1, -1))
    model = brw.fit_block_model(G, "club", nodelist=order)
    assert model.nodelist == order
    assert model.expected_counts[33, 31] == model.expected(0, 2)
    assert model.propensity[0, 33] == model.block_propensity["Officer", "Mr. Hi"]
    again = brw.GHypE(G, xi=model.xi, propensity=model.propensity, nodelist=order)
    assert again.log_likelihood == pytest.approx(model.log_likelihood)
    with pytest.raises(AttributeError):
        model.xi = None


def test_an_isolated_node_has_the_propensities_of_its_covariates():
    G = nx.karate_club_graph()
    G.add_node(34)
    fit = brw.fit_regression(G, {"gap": distance({u: u for u in G})})
    ratio = fit.propensity[34, 0] / fit.propensity[1, 0]
    assert ratio == pytest.approx(math.exp(33 * fit.coef["gap"]))


def test_a_model_lends_its_counts_and_stays_as_it_was():
    G = nx.karate_club_graph()
    plain, direct = brw.GHypE(G), brw.fit_block_model(G, "club")
    before = plain.aic, plain.expected(0, 1)
    G.clear_edges()
    assert brw.fit_block_model(plain, "club").aic == direct.aic
    assert (plain.aic, plain.expected(0, 1)) == before
    np.testing.assert_array_equal(brw.fit_block_model(plain, "club", xi=plain).xi, plain.xi)
    with pytest.raises(TypeError, match="pass the graph"):
        brw.fit_block_model(plain, "club", self_loops=True)
    with pytest.raises(ValueError, match="other nodes"):
        brw.GHypE(nx.path_graph(3), xi=plain)


def test_the_regular_model_is_the_urn_of_equal_pairs():
    G = nx.karate_club_graph()
    model, each = brw.GHypE(G, xi="regular"), 462**2 / 561

    def log_choose(n, k):
        return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)

    ways = sum(log_choose(each, count) for *_, count in G.edges(data="weight"))
    assert model.log_likelihood == pytest.approx(ways - log_choose(462**2, 231))
    test = brw.likelihood_ratio_test(model, brw.GHypE(G), trials=19)
    assert (test.df, test.pvalue) == (33, 0.05)


def test_a_same_covariate_on_many_nodes_needs_no_matrix():
    rng, size = np.random.default_rng(0), 20_000
    u = rng.integers(size, size=40_000)
    # Half of the contacts stay among the 100 nodes of a group, and the others go anywhere.
    near = u // 100 * 100 + rng.integers(100, size=len(u))
    v = np.where(rng.random(len(u)) < 0.5, near, rng.integers(size, size=len(u)))
    G = nx.MultiGraph(zip(u[u != v].tolist(), v[u != v].tolist(), strict=True))
    fit = brw.fit_regression(G, {"x": same({u: u // 100 for u in G})}, errors="model")
    assert fit.coef["x"] == pytest.approx(math.log(201), abs=0.05)
    assert fit.filter(alternative="two-sided", correction=None).graph["brw_tests"] > 1e8


@pytest.mark.usefixtures("_both_routes")
def test_models_and_scores_can_go_to_another_process():
    G = nx.karate_club_graph()
    fit, links = brw.fit_regression(G, {"x": same("club")}, trials=39), brw.ghype_significance(G)
    assert str(pickle.loads(pickle.dumps(fit))) == str(fit)
    assert pickle.loads(pickle.dumps(links)).to_pandas().equals(links.to_pandas())


@pytest.mark.usefixtures("_both_routes")
def test_threads_change_no_error_and_no_p_value(monkeypatch):
    G, x = nx.karate_club_graph(), {"x": same("club"), "y": linked(nx.path_graph(34))}
    alone, model = (
        brw.fit_regression(G, x, trials=99).to_pandas(),
        brw.GHypE(brw.GHypE(G).sample(0)),
    )
    fit = brw.goodness_of_fit(model, trials=99)
    monkeypatch.setattr(permutations, "WORTH_THREADS", 0)
    monkeypatch.setattr(permutations, "thread_count", lambda _: 3)
    assert brw.fit_regression(G, x, trials=99).to_pandas().equals(alone)
    assert brw.goodness_of_fit(model, trials=99) == fit


@pytest.mark.usefixtures("_both_routes")
def test_robust_errors_without_room_are_refused(monkeypatch):
    fit = brw.fit_regression(nx.karate_club_graph(), {"x": same("club")})
    monkeypatch.setattr(memory, "TRIVIAL_BYTES", 0)
    monkeypatch.setattr(memory, "available_bytes", lambda: 1000)
    with pytest.raises(MemoryError, match="robust errors for 78 links"):
        fit.to_pandas()


def test_one_clique_does_not_pass_for_too_many_shared_partners(monkeypatch):
    G = nx.compose(nx.complete_graph(100), nx.watts_strogatz_graph(1500, 4, 0.3, seed=0))
    monkeypatch.setattr(memory, "TRIVIAL_BYTES", 0)
    monkeypatch.setattr(memory, "available_bytes", lambda: 1e8)  # under 100 bytes a path
    assert brw.fit_regression(G, {"x": shared_partners()}).coef["x"] > 0


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_a_hub_does_not_drown_the_sums_over_groups(kind, monkeypatch):
    rng, G = np.random.default_rng(0), kind(nx.star_graph(60))
    nx.set_edge_attributes(G, {edge: rng.poisson(20_000) for edge in G.edges}, "weight")
    star, x = G.copy(), {"x": same({u: u % 3 for u in G})}
    G.add_edges_from((u, u + 1 + u % 4) for u in range(1, 56))
    whole_matrices = brw.fit_regression(G, x, trials=39).to_pandas()
    monkeypatch.setattr(cells, "SMALL", 0)
    by_groups = brw.fit_regression(G, x, trials=39).to_pandas()
    np.testing.assert_allclose(by_groups, whole_matrices, atol=1e-3)
    with pytest.raises(ValueError, match="collinear"):
        brw.fit_regression(star, x)


def heavy_star(kind, spokes, last, others):
    """Node effects absorb the spokes, and leave x a factor exp(2β) on the last two leaves' pair."""
    G = kind()
    for u, v in itertools.permutations(range(5), 2):
        if count := spokes if 0 in (u, v) else last if u + v == 7 else others:
            G.add_edge(u, v, weight=count)
    return G, {"x": same({u: u < 3 for u in G})}


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("unit", [1, 1000, 10**6])
def test_a_heavy_star_leaves_the_information_of_its_leaves(kind, unit):
    """The fit is perfect, so 2β is a log ratio, whose error is Poisson's but for 1e-6 or so."""
    fit = brw.fit_regression(*heavy_star(kind, 10**6 * unit, 3 * unit, unit), errors="model")
    orders = 2 if kind is nx.DiGraph else 1
    assert fit.coef["x"] == pytest.approx(math.log(3) / 2, rel=1e-7)
    assert fit.std_err["x"] ** 2 == pytest.approx((1 / 3 + 1 / 5) / 4 / unit / orders, rel=1e-5)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("unit", [1, 1000, 10**6])
def test_separation_is_seen_beside_a_heavy_star(kind, unit):
    with pytest.raises(ValueError, match="separate the pairs"):
        brw.fit_regression(*heavy_star(kind, 10**6 * unit, unit, 0))
