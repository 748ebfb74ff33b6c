"""The ROC curve against a comparison of every link with every non-link."""

import itertools
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from helpers import davis, graph_of, random_matrix, weights

import nx_bipartite_rw as brw


def assert_is_the_curve_of(found, P, nodes, observed):
    links, others, seen = [], [], weights(observed)
    for pair in itertools.permutations(nodes, 2):
        (links if seen.get(pair, 0) > 1 else others).append(round(P.get(pair, -9), 11))
    expected = np.mean(np.sign(np.subtract.outer(links, others)) + 1) / 2
    assert found.auc == pytest.approx(expected, abs=1e-12)
    for rates in found.fpr, found.tpr:
        assert (rates[0], rates[-1], np.diff(rates).min() >= 0) == (0, 1, True)


@pytest.fixture(params=[False, True], ids=["undirected", "directed"])
def observed(request):
    G = nx.gnp_random_graph(22, 0.3, seed=0, directed=request.param)
    nx.set_edge_attributes(G, {edge: sum(edge) % 3 for edge in G.edges}, "weight")
    G.add_edge(1, 1, weight=5)
    return G


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("method", ["bpr", "probs", "count", "euclidean", "pearson"])
@pytest.mark.parametrize("options", [{}, {"top_k": 2}])
def test_auc_is_the_chance_that_a_link_outscores_a_non_link(method, observed, options):
    B, nodes = graph_of(random_matrix(2, (18, 10), 0.2, "binary"))
    all_pairs = method in ("euclidean", "pearson")
    P = weights(brw.project(B, nodes, method=method, all_pairs=all_pairs, **options))
    found = brw.evaluate_projection(B, nodes, observed=observed, method=method, delta=1, **options)
    assert_is_the_curve_of(found, P, nodes, observed)


def exact_order(A, method):
    """Fractions that rise and tie as the weights of whole numbers do."""
    A = A.astype(int).astype(object) * Fraction(1)
    if method == "bpr":
        return A / A.sum(axis=0) @ A.T
    A = A - A.sum(axis=1, keepdims=True) / A.shape[1] if method == "pearson" else A
    products = A @ A.T
    return products * abs(products) / np.outer(products.diagonal(), products.diagonal())


@pytest.mark.parametrize("method", ["bpr", "cosine", "pearson"])
@pytest.mark.parametrize("unit", [1, 0.1, 1e-30])
def test_rounding_decides_no_tie(method, unit, observed):
    A = np.random.default_rng(0).integers(1, 4, (22, 4))
    A[np.ptp(A, axis=1) == 0, 0] += 1
    exact = exact_order(A, method)
    places = np.unique(exact, return_inverse=True)[1].reshape(exact.shape)
    data = brw.Biadjacency(A * unit)
    found = brw.evaluate_projection(data, observed=observed, method=method, delta=1)
    assert_is_the_curve_of(found, dict(np.ndenumerate(places)), range(22), observed)


def test_popularity_scores_a_pair_by_the_product_of_its_degrees(observed):
    B, nodes = graph_of(random_matrix(2, (18, 10), 0.2))
    P = {(u, v): B.degree[u] * B.degree[v] for u, v in itertools.permutations(nodes, 2)}
    found = brw.evaluate_projection(B, nodes, observed=observed, method="popularity", delta=1)
    assert_is_the_curve_of(found, P, nodes, observed)


def test_links_under_other_labels_are_refused():
    with pytest.raises(ValueError, match="same node labels"):
        brw.evaluate_projection(*davis(), observed=nx.path_graph(3))
