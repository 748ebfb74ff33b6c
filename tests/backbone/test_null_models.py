"""Null models for projections."""

import itertools
import math
import threading
from functools import cache

import exact
import networkx as nx
import numpy as np
import pytest
from designs import awkward_matrix, davis_matrix, planted, table
from helpers import davis, graph_of, random_matrix, reference, weights
from scipy import linalg, sparse, special, stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone import curveball, fdsm
from nx_bipartite_rw.backbone.conditional import Conditional
from nx_bipartite_rw.backbone.null_models import NULLS
from nx_bipartite_rw.backbone.sdsm import StochasticDegrees
from nx_bipartite_rw.projection.methods import METHODS

ANALYTIC = [null for null in NULLS if null != "fdsm"]


@pytest.mark.parametrize(
    ("null", "file", "tolerance"),
    [
        ("sdsm", "exact", 1e-5),
        ("fixedcol", "exact", 1e-8),
        ("fixedfill", "exact", 1e-8),
        ("fixedrow", "bb", 1e-9),
    ],
)
def test_exact_nulls_on_davis(null, file, tolerance):
    expected = np.sort(reference(f"{file}_davis.pairs.csv"), order=["i", "j"])
    less, greater = table(davis_matrix(), null, "less"), table(davis_matrix(), null)
    np.testing.assert_allclose(less["p_value"], expected[f"{null}_lower"], rtol=tolerance)
    upper = expected[f"{null}_upper"][less["weight"] > 0]
    np.testing.assert_allclose(greater["p_value"], upper, rtol=tolerance)


def test_fixedrow_far_below_the_double_range():
    A = np.zeros((2, 5000))
    A[:, :700] = 1
    assert table(A, "fixedrow")["log_p_value"][0] == pytest.approx(
        -math.log(math.comb(5000, 700)), abs=1e-9
    )


def test_a_p_value_of_exactly_alpha_stays():
    data = brw.Biadjacency([[1, 1, 0, 0, 0]] * 2)
    assert brw.projection_backbone(data, null="fixedrow", alpha=0.1, correction=None).edges


def fitted_chances(A):
    """The configuration model by plain iteration, for a matrix that forces no cell."""
    x, y = np.ones(A.shape[0]), np.ones(A.shape[1])
    for _ in range(300):
        x = A.sum(axis=1) / (y / (1 + np.outer(x, y))).sum(axis=1)
        y = A.sum(axis=0) / (x[:, None] / (1 + np.outer(x, y))).sum(axis=0)
    return np.outer(x, y) / (1 + np.outer(x, y))


def test_sdsm_is_the_poisson_binomial_also_with_forced_cells_and_far_tails():
    rng = np.random.default_rng(0)
    core = rng.random((40, 900)) < np.outer(np.geomspace(0.02, 0.5, 40), rng.uniform(0.3, 1, 900))
    core[-1] = core[-2]
    core = core[:, core.any(axis=0)]
    A, p = (
        np.pad(np.pad(x, ((1, 0), (1, 0)), constant_values=1), (0, 1))
        for x in (core, fitted_chances(core))
    )
    tails = cache(lambda u, v: exact.log_tails(exact.poisson_binomial(p[u] * p[v])))
    chosen = [*range(0, 37, 4), 39, 40, 41]  # with the full row, the twins and the empty row
    for alternative, side in ("less", 0), ("greater", 1):
        found = table(A, "sdsm", alternative, among=chosen)
        for u, v, count, log_p, mean in found[
            ["source", "target", "weight", "log_p_value", "expected"]
        ].values:
            chances, expected = p[int(u)] * p[int(v)], tails(int(u), int(v))[side][int(count)]
            assert exact.error(np.array([log_p]), expected) < 1e-9
            assert mean == pytest.approx(chances.sum())
    assert found["log_p_value"].min() < -50


def all_matrices_like(A):
    choices = [itertools.combinations(range(A.shape[1]), int(k)) for k in A.sum(axis=1)]
    rows = [[np.isin(np.arange(A.shape[1]), chosen) for chosen in row] for row in choices]
    candidates = np.array(list(itertools.product(*rows)), int)
    return candidates[(candidates.sum(axis=1) == A.sum(axis=0)).all(axis=1)]


@pytest.mark.parametrize("alternative", ["greater", "less"])
def test_fdsm_against_every_matrix_with_the_same_degrees(alternative):
    A = np.array(
        [[1, 1, 1, 0, 0], [1, 1, 0, 1, 0], [0, 0, 1, 0, 1], [1, 0, 0, 0, 0], [0, 1, 0, 1, 0]]
    )
    every = all_matrices_like(A)
    shared, trials = every @ every.transpose(0, 2, 1), 30_000
    found = table(A, "fdsm", alternative, trials=trials, seed=0)
    null, observed = shared[:, found["source"], found["target"]], found["weight"].to_numpy()
    p = (null >= observed if alternative == "greater" else null <= observed).mean(axis=0)
    assert (np.abs(found["p_value"] - p) <= 4 * np.sqrt(p * (1 - p) / trials) + 1 / trials).all()
    np.testing.assert_allclose(found["expected"], null.mean(axis=0), atol=0.02)


def test_shuffles_keep_both_degree_sequences():
    A = sparse.csr_array(random_matrix(0, (15, 8), kind="binary"))
    stream = curveball.shuffles(A, 1, np.random.default_rng(0))
    for _ in range(5):
        other = next(stream).to_csr(A.shape)
        assert (other.max(), (other != A).nnz > 0) == (1, True)
        assert all((other.sum(axis) == A.sum(axis)).all() for axis in (0, 1))


def test_fdsm_depends_on_the_seed_alone(monkeypatch):
    results = []
    for numba, workers, seed in ("0", 1, 5), ("1", 2, 5), ("0", 1, 6):
        monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", numba)
        monkeypatch.setattr(fdsm, "SAMPLES_PER_CHAIN", 10)
        results.append(table(davis_matrix(), "fdsm", trials=333, seed=seed, workers=workers))
    assert results[0].equals(results[1])
    assert not results[0].equals(results[2])
    hits = results[0]["p_value"] * 334
    np.testing.assert_allclose(hits, hits.round())


def test_fdsm_plans_its_trials_or_says_why_it_cannot(monkeypatch):
    H = brw.projection_backbone(*davis(), null="fdsm", alpha=0.05, correction=None, seed=0)
    assert H.graph["brw_trials"] == 1000
    H = brw.projection_backbone(brw.Biadjacency(planted()[40:60]), null="fdsm", seed=0)
    assert set(H.edges) == {(u, v) for u, v in nx.complete_graph(20).edges if u // 10 == v // 10}
    assert H.graph["brw_correction"] == "fdr_bh"
    monkeypatch.setattr(fdsm, "sample_tails", None)
    with pytest.raises(ValueError, match=r"trials=1000 is too few.*15,299"):
        brw.projection_backbone(*davis(), null="fdsm", correction="bonferroni", trials=1000)
    with pytest.raises(ValueError, match=r"needs at least.*conditional"):
        brw.projection_backbone(*davis(), null="fdsm", alpha=1e-12)
    with pytest.raises(ValueError, match="does not sample"):
        brw.projection_backbone(*davis(), trials=10)


@pytest.mark.parametrize("model", [Conditional, StochasticDegrees])
def test_tails_are_monotone_and_complementary_on_awkward_matrices(model):
    for seed in range(60):
        A = awkward_matrix(seed)
        law, counts = model(sparse.csr_array(A)), np.arange(A.shape[1] + 2.0)
        u, v = np.triu_indices(len(A), 1)
        ends = np.sort([law.classes[u], law.classes[v]], axis=0)
        laws = law.between(*ends)
        split = laws.split(np.tile(counts, len(u)), np.arange(len(u)).repeat(len(counts)))
        below, above = np.exp(split).reshape(2, len(u), -1)
        np.testing.assert_allclose(below + above, 1)
        assert (np.diff(above) <= 1e-15).all(), seed
        assert (above[:, 0] == 1).all()
        assert not above[:, -1].any()
        observed = (A @ A.T)[u, v].astype(int)
        assert above[np.arange(len(u)), observed].all()
        assert below[np.arange(len(u)), observed + 1].all()
        np.testing.assert_allclose(laws.mean, above[:, 1:].sum(axis=1), atol=0.25)


@pytest.mark.parametrize("null", ["conditional", "fdsm"])
def test_overlaps_that_the_degrees_force_are_not_significant(null):
    for alternative in "greater", "less":
        found = table(np.tri(6), null, alternative, trials=50 if null == "fdsm" else None)
        assert (found["p_value"] == 1).all()
        assert (found["expected"] == found["weight"]).all()


@pytest.mark.parametrize("null", ANALYTIC)
def test_a_signed_backbone_has_the_pairs_that_share_nothing(null):
    A = np.vstack([np.kron(np.eye(2), np.ones((6, 40))), np.eye(5, 80)])
    options = {"null": null, "alternative": "two-sided"}
    H = brw.projection_backbone(brw.Biadjacency(A), **options)
    assert (H[0][6]["sign"], H[0][6]["weight"], H[0][1]["sign"]) == (-1, 0, 1)
    assert set(H.edges) == set(
        brw.projection_significance(brw.Biadjacency(A), **options).filter().edges
    )


def test_the_ghype_null_is_the_filter_on_shared_counts():
    options = {"alpha": 1, "correction": None}
    found = weights(brw.projection_backbone(*davis(), null="ghype", **options), "p_value")
    expected = weights(
        brw.ghype_filter(nx.bipartite.weighted_projected_graph(*davis()), 1), "p_value"
    )
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("method", METHODS)
def test_the_method_weighs_the_links_and_has_no_say_in_the_test(method):
    B, nodes = graph_of(planted()[::3] * random_matrix(0, (34, 60), 1))
    H = brw.projection_backbone(B, nodes, method=method)
    full = weights(brw.project(B, nodes, method=method))
    assert weights(H) == {pair: full[pair] for pair in weights(brw.projection_backbone(B, nodes))}
    assert H.is_directed() == METHODS[method].directed
    best = {(u, max(H[u], key=lambda v: (H[u][v]["weight"], -v))) for u in H if H[u]}
    best |= set() if H.is_directed() else {pair[::-1] for pair in best}
    assert set(weights(brw.projection_backbone(B, nodes, method=method, top_k=1))) == best


def test_pairs_that_share_nothing_get_their_euclidean_weight():
    data = brw.Biadjacency(np.kron(np.eye(2), np.ones((6, 8))))
    H = brw.projection_backbone(data, method="euclidean", alternative="less", threshold=0.2)
    assert H[0][6]["weight"] == 1 / math.sqrt(16)


def test_fdsm_records_a_seed_that_repeats_it():
    options = {"null": "fdsm", "alpha": 0.2, "correction": None, "trials": 50}
    H = brw.projection_backbone(*davis(), **options)
    again = brw.projection_backbone(*davis(), seed=H.graph["brw_seed"], **options)
    assert H.size()
    assert nx.utils.graphs_equal(H, again)


def test_an_interrupt_stops_every_chain_within_a_sweep(monkeypatch):
    """One chain is interrupted while the other is in the first of its many opening sweeps."""
    trade, trades = curveball._trade, itertools.count()
    both_running, reported = threading.Barrier(2), threading.Event()

    def interrupted(*arguments):
        if next(trades) < 2:
            both_running.wait(60)
            if threading.current_thread().name.endswith("_0"):
                raise KeyboardInterrupt
            reported.wait(60)
        return trade(*arguments)

    monkeypatch.setattr(curveball, "_trade", interrupted)
    monkeypatch.setattr(fdsm, "SAMPLES_PER_CHAIN", 1)
    monkeypatch.setattr(fdsm, "CELLS_AT_ONCE", 1)
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        table(davis_matrix(), "fdsm", trials=2, workers=2)
    reported.set()
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
    assert next(trades) == 3


@pytest.mark.parametrize("null", ["sdsm", "fixedcol", "fixedfill"])
def test_many_columns_against_a_direct_sum(null):
    """Every row is in three of each five columns, so under the first two the law is binomial."""
    A = np.tile(linalg.circulant([1, 1, 1, 0, 0]), 2000)
    found = table(A, null, "two-sided", correction=None).drop_duplicates("shared")
    s = np.arange(10_001)
    if null == "fixedfill":  # the pair's own ones are hypergeometric, and then so is the overlap
        ones = np.arange(10_000, 14_501)[:, None]
        law = np.full(len(s), -np.inf)
        for count in found["shared"]:
            near = s[count - 40 : count + 240] if count > 3600 else s[count - 40 : count + 1]
            single = ones - 2 * near
            ways = log_comb(10_000, near) + log_comb(10_000 - near, single) + single * np.log(2)
            law[near] = special.logsumexp(ways + log_comb(30_000, 30_000 - ones), axis=0)
        law -= log_comb(50_000, 30_000)
    else:
        law = stats.binom.logpmf(s, 10_000, 0.36 if null == "sdsm" else 0.3)
    lower, upper = (tail[found["shared"]] for tail in exact.log_tails(law))
    expected = np.where(found["sign"] > 0, upper, lower) + np.log(2)
    assert found["shared"].tolist() == [4000, 2000]
    np.testing.assert_allclose(found["log_p_value"], expected, rtol=1e-9)


def log_comb(n, k):
    return special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
