"""Recommendation, evaluation and maps against plain dense versions."""

import itertools

import networkx as nx
import numpy as np
import pytest
from helpers import davis, graph_of, random_matrix, weights
from scipy import sparse, stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.evaluation import recommender
from nx_bipartite_rw.projection import engine
from nx_bipartite_rw.projection.methods import METHODS

WALKS = "bpr", "probs", "heats", "hybrid"


def dense_scores(A, method, **options):
    similar = brw.matrix.project(A, method, all_pairs=method in ("euclidean", "pearson"), **options)
    owned = (A > 0).T
    return (
        owned @ similar.toarray() / (1 if method in WALKS else np.maximum(owned.sum(1), 1)[:, None])
    )


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(recommender, "WALK_SCORES", 100)
    monkeypatch.setattr(recommender, "OTHER_SCORES", 100)
    monkeypatch.setattr(engine, "BLOCK_PAIRS", 50)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("options", [{}, {"top_k": 3}])
@pytest.mark.parametrize(("shape", "density"), [((20, 12), 0.3), ((150, 120), 0.012)])
def test_recommendations_are_the_best_new_members(method, options, shape, density):
    A = random_matrix(0, shape, density)
    scores, found = (
        dense_scores(A, method, **options),
        brw.recommend(brw.Biadjacency(A), method=method, k=4, **options),
    )
    for column, own in enumerate(scores):
        new = (A[:, column] == 0) & ((own != 0) | (METHODS[method].all_pairs and not options))
        if not A[:, column].any():
            new[:] = False
        assert list(found[column].values()) == pytest.approx(sorted(own[new])[::-1][:4])
        assert found[column] == pytest.approx({v: own[v] for v in found[column] if new[v]})


def test_walks_do_not_build_the_projection(monkeypatch):
    monkeypatch.setattr(engine.Engine, "score", None)
    assert all(brw.recommend(*davis(), method=method) for method in WALKS)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("method", ["bpr", "heats", "hybrid", "count", "euclidean", "pearson"])
@pytest.mark.parametrize("density", [0.03, 0.3])
def test_hidden_edges_get_their_mean_rank(method, density):
    A = random_matrix(1, (60, 50), density)
    found = brw.evaluate_recommendations(*graph_of(A), method=method, probe=0.2, seed=3)
    training, hidden = (
        x.toarray()
        for x in recommender.split_probe(sparse.csr_array(A), 0.2, np.random.default_rng(3))
    )
    assert (training + hidden == A).all()
    assert np.count_nonzero(hidden) == round(0.2 * np.count_nonzero(A))
    scores, ranks, positions = dense_scores(training, method), [], []
    for column, row in np.argwhere(hidden.T):
        listed = np.flatnonzero(training[:, column] == 0)
        ranks.append(stats.rankdata(-scores[column, listed])[listed.searchsorted(row)])
        positions.append(ranks[-1] / len(listed))
    assert found.ranks.tolist() == ranks
    assert found.ranking_score == pytest.approx(np.mean(positions))
    assert found.hit_rate[7] == np.mean(np.array(ranks) <= 7)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("method", ["bpr", "probs", "count", "euclidean", "pearson"])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("options", [{}, {"top_k": 2}])
def test_auc_is_the_chance_that_a_link_outscores_a_non_link(method, directed, options):
    B, nodes = graph_of(random_matrix(2, (18, 10), 0.2, "binary"))
    observed = nx.gnp_random_graph(22, 0.3, seed=0, directed=directed)
    nx.set_edge_attributes(observed, {edge: sum(edge) % 3 for edge in observed.edges}, "weight")
    observed.add_edge(1, 1, weight=5)
    P = weights(
        brw.project(B, nodes, method=method, all_pairs=METHODS[method].all_pairs, **options)
    )
    links, others = [], []
    for pair in itertools.permutations(nodes, 2):
        (links if weights(observed).get(pair, 0) > 1 else others).append(P.get(pair, -9))
    expected = np.mean(np.sign(np.subtract.outer(links, others)) + 1) / 2
    found = brw.evaluate_projection(B, nodes, observed=observed, method=method, delta=1, **options)
    assert found.auc == pytest.approx(expected, abs=1e-12)
    for rates in found.fpr, found.tpr:
        assert (rates[0], rates[-1], np.diff(rates).min() >= 0) == (0, 1, True)


def test_evaluations_that_cannot_be_made():
    with pytest.raises(ValueError, match="same node labels"):
        brw.evaluate_projection(*davis(), observed=nx.path_graph(3))
    with pytest.raises(ValueError, match="hides 0"):
        brw.evaluate_recommendations(*davis(), probe=0.001)


def test_the_comparison_has_every_method_on_one_split():
    B, women = davis()
    observed = nx.path_graph(women)
    table = brw.compare_projections(B, women, observed=observed, seed=4)
    assert [line.split()[0] for line in str(table).splitlines()] == ["method", *METHODS]
    alone = brw.evaluate_recommendations(B, women, method="heats", seed=4)
    assert table["heats"]["ranking_score"] == alone.ranking_score
    assert (
        table.to_pandas()["auc"]["bpr"] == brw.evaluate_projection(B, women, observed=observed).auc
    )
