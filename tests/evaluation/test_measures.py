"""Ranks, hit rates, recall and NDCG against plain loops, on random splits and on users' own."""

import itertools
import math
import pickle
from statistics import mean

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import davis, graph_of, random_matrix
from scipy import sparse, stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.evaluation.splits import split_probe


def dense_split(A, share, seed):
    return [
        x.toarray() for x in split_probe(sparse.csr_array(A), share, np.random.default_rng(seed))
    ]


def measures(score):
    lists = [x[length] for x in (score.hit_rate, score.recall, score.ndcg) for length in (1, 3, 9)]
    return [score.ranking_score, *lists]


def test_a_random_split_deals_out_every_edge_once():
    A = random_matrix(1, (60, 50), 0.3)
    training, hidden = dense_split(A, 0.2, 3)
    assert (training + hidden == A).all()
    assert not (training * hidden).any()
    assert np.count_nonzero(hidden) == round(0.2 * np.count_nonzero(A))
    with pytest.raises(ValueError, match="hides 0"):
        brw.evaluate_recommendations(*davis(), probe=0.001)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    "options",
    [
        *({"method": name} for name in ("bpr", "hybrid", "count", "euclidean", "popularity")),
        {"method": "pmi"},
        {"method": "pearson"},
        {"method": "pearson", "min_shared": 2},
        {"method": "proximity", "aggregate": "density"},
    ],
    ids=str,
)
@pytest.mark.parametrize("kind", ["real", "binary"])
@pytest.mark.parametrize("density", [0.03, 0.3])
def test_hidden_edges_get_their_mean_rank(options, kind, density, dense_scores):
    A = random_matrix(1, (60, 50), density, kind)
    found = brw.evaluate_recommendations(*graph_of(A), probe=0.2, seed=3, **options)
    training, hidden = dense_split(A, 0.2, 3)
    scores, ranks, positions = dense_scores(training, **options).round(11), [], []
    for column, row in np.argwhere(hidden.T):
        listed = np.flatnonzero(training[:, column] == 0)
        ranks.append(stats.rankdata(-scores[column, listed])[listed.searchsorted(row)])
        positions.append(ranks[-1] / len(listed))
    assert found.ranks.tolist() == ranks
    assert found.positions == pytest.approx(positions)
    assert found.ranking_score == pytest.approx(mean(positions))


@pytest.mark.usefixtures("both_paths")
@pytest.mark.parametrize("method", ["count", "probs", "popularity"])
@pytest.mark.parametrize("seed", range(4))
def test_each_measure_is_its_mean_over_every_order_of_the_ties(method, seed, dense_scores):
    A = random_matrix(seed, (6, 9), 0.45, "binary")
    found = brw.evaluate_recommendations(brw.Biadjacency(A), method=method, probe=0.4, seed=seed)
    training, hidden = dense_split(A, 0.4, seed)
    scores, users = dense_scores(training, method).round(11), []
    for j in np.flatnonzero(hidden.any(axis=0)):
        orders = itertools.permutations(np.flatnonzero(training[:, j] == 0))
        orders = [x for x in orders if all(scores[j, x[:-1]] >= scores[j, x[1:]])]
        users.append((set(np.flatnonzero(hidden[:, j])), orders))

    def gain(hits):
        return sum(1 / math.log2(rank + 1) for rank, hit in enumerate(hits, 1) if hit)

    for length in 1, 2, 4, 100:
        hits, recall, ndcg = [], [], []
        for wanted, orders in users:
            lists = [[v in wanted for v in order[:length]] for order in orders]
            hits.append(mean(map(sum, lists)))
            recall.append(hits[-1] / len(wanted))
            ndcg.append(mean(map(gain, lists)) / gain([True] * min(length, len(wanted))))
        assert found.hit_rate[length] == pytest.approx(sum(hits) / hidden.sum(), abs=1e-12)
        assert found.recall[length] == pytest.approx(mean(recall), abs=1e-12)
        assert found.ndcg[length] == pytest.approx(mean(ndcg), abs=1e-12)
    assert (found.hit_rate[0], found.recall[0], found.ndcg[0]) == (0, 0, 0)


def test_a_method_that_knows_nothing_scores_as_chance():
    # Nine members tie. Their mean rank of 5 would make each a sure hit on a list of five.
    data = brw.Biadjacency(np.eye(10))
    found = brw.evaluate_recommendations(data, test=[(u, (u + 1) % 10) for u in range(10)])
    assert [found.hit_rate[n] for n in range(11)] == pytest.approx([*np.arange(10) / 9, 1])


def test_the_measures_judge_the_lists_that_recommend_gives():
    training, hidden = dense_split(random_matrix(5, (40, 30), 0.4), 0.3, 0)
    data = brw.Biadjacency(training)
    lists = brw.recommend(data, method="cosine", k=5)
    shares = [
        hidden[list(lists[j]), j].astype(bool).sum() / np.count_nonzero(hidden[:, j])
        for j in lists
        if hidden[:, j].any()
    ]
    found = brw.evaluate_recommendations(data, method="cosine", test=brw.Biadjacency(hidden))
    assert found.recall[5] == pytest.approx(mean(shares))


def test_every_form_of_a_split_gives_what_the_same_random_split_gives():
    A = random_matrix(2, (15, 12), 0.3)
    training, hidden = dense_split(A, 0.3, 1)
    expected = measures(brw.evaluate_recommendations(*graph_of(A), probe=0.3, seed=1))
    cells, test = np.argwhere(hidden), graph_of(hidden)[0]
    noisy = nx.MultiGraph([*test.edges, *test.edges])
    noisy.add_edge(0, 1, weight=0)
    table = pd.DataFrame(cells[::-1], columns=["item", "user"])
    for known in A, training:
        for form in test, noisy, test.edges, ((j, u) for u, j in test.edges):
            found = brw.evaluate_recommendations(*graph_of(known), test=form)
            assert measures(found) == pytest.approx(expected)
        for form in cells, brw.Biadjacency.from_edgelist(table, "item", "user"):
            found = brw.evaluate_recommendations(brw.Biadjacency(known), test=form)
            assert measures(found) == pytest.approx(expected)


def test_hidden_edges_need_not_have_the_attribute_that_holds_the_weights():
    B = nx.Graph()
    B.add_weighted_edges_from([("a", 1, 1), ("a", 2, 1), ("b", 2, 1), ("c", 2, 5)], "plays")
    found = brw.evaluate_recommendations(B, "abc", test=nx.Graph([(1, "c")]), weight="plays")
    assert found.ranks.tolist() == [1]


def test_new_nodes_count_against_the_method():
    B = nx.Graph([("ann", "Up"), ("bo", "Up"), ("bo", "Cars")])
    test = [("ann", "Cars"), ("Coco", "ann"), ("cy", "Up")]
    found = brw.evaluate_recommendations(B, ["Up", "Cars"], test=test)
    assert found.ranks.tolist() == [1, 2, 2]
    assert found.recall[1] == pytest.approx((1 / 2 + 1 / 3) / 2)
    assert len(B) == 4


@pytest.mark.parametrize("method", ["pmi", "npmi", "pearson", "euclidean", "bpr", "popularity"])
def test_new_nodes_change_no_weight_and_are_never_reached(method, dense_scores):
    training, hidden = dense_split(random_matrix(3, (25, 12), 0.3, "binary"), 0.3, 0)
    more = (0, 3), (0, 40)
    hidden = np.pad(hidden, more, constant_values=1)
    scores = np.pad(dense_scores(training, method).T.round(11), more, constant_values=-np.inf)
    if method == "popularity":  # it needs no path, so it serves new columns too
        scores[:25, 12:] = np.where(training.any(axis=1), training.sum(axis=1), -np.inf)[:, None]
    ranks = stats.rankdata(-scores, axis=0, nan_policy="omit")
    data, test = brw.Biadjacency(training), brw.Biadjacency(hidden)
    found = brw.evaluate_recommendations(data, method=method, test=test)
    assert found.ranks.tolist() == ranks.T[hidden.T > 0].tolist()


@pytest.mark.parametrize(
    ("test", "error", "message"),
    [
        ([], ValueError, "no edge between two nodes of B"),
        ([("a", "7")], ValueError, "same labels"),
        ([("a", 1), ("b", 1)], ValueError, r"1 of the 2 edges.*\('a', 1\).*\('b', 1\)"),
        ([("a", 1), ("a", 2), ("b", 2)], ValueError, "hides every edge"),
        ([("a", "b")], nx.NetworkXAlgorithmError, "both ends on one side"),
        ([("y", "z")], nx.NodeNotFound, "neither end"),
        ([("b", 1), (None, 1)], ValueError, "missing"),
        ([("b", 1), ("b", np.nan)], ValueError, "missing"),
        ([("b", 1, 5.0)], TypeError, "not a pair"),
        (pd.DataFrame({"id": ["b"], "to": [1]}), TypeError, "from_edgelist"),
        (0.2, TypeError, "not a pair"),
    ],
)
def test_a_split_that_cannot_be_meant_is_refused(test, error, message):
    with pytest.raises(error, match=message):
        brw.evaluate_recommendations(nx.Graph([("a", 1), ("a", 2), ("b", 2)]), "ab", test=test)


def test_a_score_can_be_stored():
    score = brw.evaluate_recommendations(*davis(), seed=0)
    assert measures(pickle.loads(pickle.dumps(score))) == measures(score)
