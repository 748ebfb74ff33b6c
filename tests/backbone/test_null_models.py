"""Null models for projections, and the disparity filter."""

import itertools
import math

import exact
import networkx as nx
import numpy as np
import pytest
from helpers import davis, graph_of, random_matrix, reference, weights
from scipy import sparse, stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone import curveball, fdsm
from nx_bipartite_rw.backbone.conditional import Conditional
from nx_bipartite_rw.backbone.null_models import NULLS
from nx_bipartite_rw.backbone.sdsm import StochasticDegrees
from nx_bipartite_rw.projection.methods import METHODS

ANALYTIC = [null for null in NULLS if null != "fdsm"]


def table(A, null="conditional", alternative="greater", **options):
    scores = brw.projection_significance(
        brw.Biadjacency(A), null=null, alternative=alternative, **options
    )
    return scores.to_pandas()


def davis_matrix():
    cells = reference("davis.edges.csv")
    return sparse.coo_array((cells["count"], (cells["i"], cells["j"]))).toarray()


def planted(seed=0):
    same = (np.arange(100)[:, None] < 50) == (np.arange(60) < 30)
    return np.random.default_rng(seed).random((100, 60)) < np.where(same, 0.9, 0.1)


def awkward_matrix(seed):
    """Small, and often with full and empty lines or a nested core."""
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(2, 14, 2)
    logits = np.add.outer(rng.normal(size=rows), rng.normal(size=columns)) * rng.choice([0.5, 2, 9])
    return (rng.logistic(size=(rows, columns)) < logits).astype(float)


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
    assert table(A, "fixedrow")["log_p_value"][0] == pytest.approx(-2020.698236, abs=1e-6)


def test_a_p_value_of_exactly_alpha_stays():
    data = brw.Biadjacency([[1, 1, 0, 0, 0]] * 2)
    assert brw.projection_backbone(data, null="fixedrow", alpha=0.1, correction=None).edges


def fitted_chances(A):
    """The configuration model by plain iteration, for a matrix that forces no cell."""
    x, y = np.ones(A.shape[0]), np.ones(A.shape[1])
    for _ in range(3000):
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
    for alternative, side in ("less", 0), ("greater", 1):
        found = table(A, "sdsm", alternative)
        for u, v, count, log_p, mean in found[
            ["source", "target", "weight", "log_p_value", "expected"]
        ][::-13].values:
            chances = p[int(u)] * p[int(v)]
            expected = exact.log_tails(exact.poisson_binomial(chances))[side][int(count)]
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
    assert brw.projection_backbone(brw.Biadjacency(planted()), null="fdsm", seed=0).size() > 2300
    monkeypatch.setattr(fdsm, "sample_tails", None)
    with pytest.raises(ValueError, match=r"trials=1000 is too few.*15,299"):
        brw.projection_backbone(*davis(), null="fdsm", correction="bonferroni", trials=1000)
    with pytest.raises(ValueError, match=r"needs at least.*conditional"):
        brw.projection_backbone(*davis(), null="fdsm", alpha=1e-12)
    with pytest.raises(ValueError, match="does not sample"):
        brw.projection_backbone(*davis(), trials=10)


@pytest.mark.parametrize("name", ["davis", "sparse", "dense", "skewed"])
def test_conditional_tracks_fdsm(name):
    rng = np.random.default_rng(0)
    chances = {
        "sparse": 0.03,
        "dense": 0.7,
        "skewed": np.outer(*np.geomspace([0.15, 0.15], 1, 60).T),
    }
    A = davis_matrix() if name == "davis" else rng.random((60, 60)) < chances[name]
    sampled, ours = table(A, "fdsm", trials=6000, seed=0), table(A)
    ratios = (ours["p_value"] / sampled["p_value"])[sampled["p_value"].between(0.002, 0.2)]
    assert len(ratios) > 10
    assert ratios.between(1 / 1.5, 1.5).mean() >= 0.9
    np.testing.assert_allclose(ours["expected"], sampled["expected"], rtol=0.1, atol=0.05)


@pytest.mark.parametrize("model", [Conditional, StochasticDegrees])
def test_tails_are_monotone_and_complementary_on_awkward_matrices(model):
    for seed in range(250):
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


def test_conditional_converges_when_few_rows_are_nearly_nested():
    patterns = {(1, 0, 0): 37, (0, 1, 0): 1, (1, 1, 0): 300, (1, 0, 1): 1}
    A = np.repeat(list(patterns), list(patterns.values()), axis=0).T
    assert (table(A, alternative="two-sided")["p_value"] > 0.01).all()


def test_a_nested_matrix_with_one_flaw_does_not_overflow():
    A = np.tri(150).repeat(10, axis=1)
    A[0, -1], A[-1, 0] = 1, 0
    assert np.isfinite(table(A, alternative="two-sided", correction=None)["log_p_value"]).all()
    with pytest.raises(ValueError, match="nearly nested"):
        table(A, "sdsm")


def test_conditional_far_below_the_double_range():
    """Columns of two are far from hypergeometric, which would give −2020 for the full overlap."""
    A = np.kron(np.eye(4), np.ones((2, 900)))
    expected = exact.log_tails(exact.overlap_in_small_columns([900] * 8, [2] * 3600))[1]
    laws = Conditional(sparse.csr_array(A)).between(*np.zeros((2, 1), int))
    above = laws.split(np.arange(901.0), np.zeros(901, int)).above
    np.testing.assert_allclose(above, expected, rtol=0, atol=np.log(1.3))
    assert table(A)["log_p_value"][0] == pytest.approx(above[900])


@pytest.mark.parametrize("null", ["conditional", "fdsm"])
def test_overlaps_that_the_degrees_force_are_not_significant(null):
    for alternative in "greater", "less":
        found = table(np.tri(6), null, alternative, trials=50 if null == "fdsm" else None)
        assert (found["p_value"] == 1).all()
        assert (found["expected"] == found["weight"]).all()


def test_the_defaults_keep_the_signal_and_not_the_noise():
    H = brw.projection_backbone(brw.Biadjacency(planted()))
    inside = sum((u < 50) == (v < 50) for u, v in H.edges)
    assert inside >= 0.95 * 2450
    assert inside == H.size()
    A = sparse.csr_array(planted().astype(float))
    noise = table(next(curveball.shuffles(A, 1, np.random.default_rng(0))).to_csr(A.shape))
    assert (noise["p_value"] < 0.01).sum() < stats.binom.isf(1e-4, 4950, 0.01)
    assert (noise["p_adjusted"] <= 0.01).sum() < 5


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
