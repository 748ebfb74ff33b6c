"""The two passes against the plain way: every pair's count and tail, in dense arrays."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from designs import awkward_matrix, planted, table
from helpers import weights
from scipy import sparse, stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone import case_scores, census, overlaps, saddlepoint
from nx_bipartite_rw.backbone.null_models import CLASS_NULLS, NULLS
from nx_bipartite_rw.significance.graphs import link_significance

pytestmark = pytest.mark.filterwarnings("ignore:no link is significant")


@pytest.fixture
def many_pieces(monkeypatch):
    monkeypatch.setattr(census, "TASK_PATHS", 150)
    monkeypatch.setattr(case_scores, "BLOCK_LINKS", 10)
    monkeypatch.setattr(overlaps, "SCIPY_PAIRS", 1)


def camps(seed):
    """Two camps, with uneven degrees, rows of one degree, and pairs that share nothing."""
    rng = np.random.default_rng(seed)
    same = np.arange(24)[:, None] % 2 == np.arange(40) % 2
    return rng.random((24, 40)) < np.where(same, 0.95, 0.02) * rng.choice([0.05, 0.7, 1], (24, 1))


def plain_hypergeometric(A, alternative, alpha):
    """The discrete procedure from its definition: {pair: (shared, p, adjusted)}."""
    A, (u, v) = A.astype(int), np.triu_indices(len(A), 1)
    degrees, shared, counts = A.sum(axis=1), (A @ A.T)[u, v], np.arange(A.shape[1] + 1)
    mass = stats.hypergeom.pmf(counts, A.shape[1], degrees[u, None], degrees[v, None])
    lower, upper = mass.cumsum(axis=1), mass[:, ::-1].cumsum(axis=1)[:, ::-1]
    every = {"greater": upper, "less": lower}.get(alternative, 2 * np.minimum(lower, upper))
    p = every[np.arange(len(u)), shared]
    levels, slack = p[p <= alpha], 1 + 1e-9
    rates = np.array(
        [max(t, mass[every <= t * slack].sum() / (p <= t * slack).sum()) for t in levels]
    )
    adjusted = [rates[levels * slack >= own].min(initial=1) for own in p]
    return {(u[i], v[i]): (shared[i], p[i], q) for i, q in enumerate(adjusted) if q <= alpha}


@pytest.mark.usefixtures("both_paths", "many_pieces")
@pytest.mark.parametrize("alternative", ["greater", "less", "two-sided"])
@pytest.mark.parametrize("seed", range(2))
def test_links_and_adjusted_p_values_by_the_definition(alternative, seed):
    expected = plain_hypergeometric(camps(seed), alternative, 0.05)
    options = {"alpha": 0.05, "null": "fixedrow", "alternative": alternative, "workers": 1 + seed}
    H = brw.projection_backbone(brw.Biadjacency(camps(seed)), **options)
    assert set(H.edges) == set(expected) != set()
    for pair, data in H.edges.items():
        found = data["shared"], data["p_value"], data["p_adjusted"]
        assert found == pytest.approx(expected[pair], rel=1e-6, abs=0)
    assert H.graph["brw_correction"] == "fdr_discrete"


@pytest.mark.usefixtures("both_paths", "many_pieces")
def test_every_pair_is_counted_once():
    for seed in range(8):
        A = awkward_matrix(seed)
        found, (u, v) = table(A, "fixedcol", "less", correction=None), np.triu_indices(len(A), 1)
        assert found[["source", "target", "shared"]].values.T.tolist() == [
            x.tolist() for x in (u, v, (A @ A.T)[u, v])
        ]
        assert len(brw.projection_significance(brw.Biadjacency(A), alternative="less")) == len(u)


@pytest.mark.parametrize("null", CLASS_NULLS)
@pytest.mark.parametrize("alternative", ["greater", "two-sided"])
def test_one_call_keeps_what_scoring_everything_does(null, alternative):
    data, options = brw.Biadjacency(camps(2)), {"null": null, "alternative": alternative}
    scores = brw.projection_significance(data, **options)
    for correction in "fdr", "fdr_by", "holm", None:
        H = brw.projection_backbone(data, alpha=0.1, correction=correction, **options)
        expected = scores.filter(0.1, correction)
        assert H.graph == expected.graph
        name = "p_adjusted" if correction else "p_value"
        assert weights(H, name) == pytest.approx(weights(expected, name), rel=1e-9, abs=0)
    assert H.size()


def test_only_the_tails_near_and_beyond_the_level_are_computed(monkeypatch):
    asked, split = [], saddlepoint.Saddlepoint.split
    monkeypatch.setattr(
        saddlepoint.Saddlepoint, "split", lambda *x: asked.append(len(x[1])) or split(*x)
    )
    data = brw.Biadjacency(np.random.default_rng(0).random((300, 300)) < 0.5)
    brw.projection_backbone(data, correction="fdr_bh")
    few = sum(asked)
    brw.projection_significance(data)
    assert 0 < few < (sum(asked) - few) / 5


def test_the_discrete_procedure_finds_pairs_that_sparse_data_hides():
    """Five pairs share both of their papers, among many authors who have just one."""
    A = sparse.block_diag([sparse.coo_array(np.ones((2, n))) for n in [2] * 5 + [1] * 300])
    assert not brw.projection_backbone(brw.Biadjacency(A), correction="fdr_bh").size()
    assert list(brw.projection_backbone(brw.Biadjacency(A)).edges) == [
        (u, u + 1) for u in range(0, 10, 2)
    ]


@pytest.mark.parametrize("null", NULLS)
def test_among_changes_the_tests_and_not_the_null_or_the_weights(null):
    data, among = brw.Biadjacency(camps(0), [f"n{u}" for u in range(24)]), range(3, 24, 3)
    options = {"null": null, "method": "bpr", "correction": "bonferroni", "seed": 0}
    options |= {"trials": 20} if null == "fdsm" else {}
    labels = [data.rows[u] for u in among]
    whole = brw.projection_significance(data, **options).filter(1).subgraph(labels)
    H = brw.projection_significance(data, among=labels[::-1], **options).filter(1)
    assert (list(H), H.graph["brw_tests"]) == (labels, 21)
    for name in "weight", "shared", "expected", "p_value":
        assert weights(H, name) == pytest.approx(weights(whole, name), rel=1e-9, abs=0)
    expected = {pair: min(21 * p, 1) for pair, p in weights(whole, "p_value").items()}
    assert weights(H, "p_adjusted") == pytest.approx(expected, rel=1e-9, abs=0)


def test_among_nobody_and_strangers():
    data = brw.Biadjacency(camps(0))
    for among in [], [3]:
        assert list(brw.projection_backbone(data, among=among, alternative="less")) == among
    with pytest.raises(nx.NodeNotFound, match="99 is in among"):
        brw.projection_backbone(data, among=[99])


@pytest.mark.usefixtures("many_pieces")
@pytest.mark.parametrize("n", [1, 7, 40, 10_000])
def test_the_strongest_links_break_ties_by_node(n):
    scores = brw.projection_significance(brw.Biadjacency(camps(0)), null="fixedcol")
    best = scores.to_pandas().sort_values(["log_p_value", "source", "target"])[:n]
    H = scores.strongest(n)
    assert set(H.edges) == set(zip(best["source"], best["target"], strict=True))
    assert (len(H), H.graph["brw_strongest"]) == (24, n)


@pytest.mark.usefixtures("many_pieces")
@pytest.mark.parametrize("options", [{"method": "jaccard"}, {"method": "probs"}, {"top_k": 2}])
def test_pieces_add_up_to_the_table(options):
    scores = brw.projection_significance(brw.Biadjacency(camps(0)), null="fixedrow", **options)
    pieces = list(map(pd.DataFrame, scores.iter_arrays(0.01)))
    assert (len(pieces) > 1) == (options == {"method": "jaccard"})
    assert pd.concat(pieces, ignore_index=True).equals(scores.to_pandas(0.01))


def test_each_edge_has_attributes_of_its_own():
    H = brw.projection_backbone(brw.Biadjacency(np.kron(np.eye(4), np.ones((3, 9)))))
    H[0][1]["shared"], H[0][1]["note"] = "changed", "new"
    assert [data["shared"] for data in H.edges.values()] == ["changed"] + [9] * 11
    assert {type(x) for x in H[0][2].values()} == {int, float}


def test_results_that_cannot_fit_are_refused_with_a_way_out(monkeypatch):
    scores = brw.projection_significance(brw.Biadjacency(planted()), null="fixedrow")
    monkeypatch.setattr(link_significance, "BYTES_PER_GRAPH_EDGE", 1e12)
    with pytest.raises(MemoryError, match=r"a graph of 2,4\d\d links.*iter_arrays"):
        scores.filter()
    monkeypatch.setattr(link_significance, "BYTES_PER_TABLE_ROW", 1e12)
    with pytest.raises(MemoryError, match=r"keeping 2,4\d\d links"):
        scores.to_pandas(0.01)


@pytest.mark.parametrize("null", CLASS_NULLS)
def test_scores_survive_pickling(null):
    scores = brw.projection_significance(brw.Biadjacency(camps(0)), null=null, method="bpr")
    assert scores.to_pandas().equals(pickle.loads(pickle.dumps(scores)).to_pandas())
