"""What the projections accept, and how they refuse the rest."""

import networkx as nx
import numpy as np
import pytest
from helpers import E, weights
from scipy import sparse

import nx_bipartite_rw as brw


@pytest.mark.parametrize("project", [brw.bpr_projected_graph, brw.weighted_projected_graph])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize(
    "edges", [[(1, 1), (2, 1), (2, 3), (3, 2)], [(1, 2), (2, 3), (3, 4)], [*E, (3, 3)]]
)
def test_an_edge_inside_nodes_is_refused(project, kind, edges):
    with pytest.raises(nx.NetworkXAlgorithmError, match=r"edge \(\d, \d\).*ids shared"):
        project(kind(edges), [1, 2, 3])


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_part_of_a_side_is_refused(kind):
    with pytest.raises(nx.NetworkXAlgorithmError, match=r"3.*neither end in nodes"):
        brw.bpr_projected_graph(kind(E), [1, 2])


def test_an_isolated_node_of_the_same_side_is_no_column():
    B = nx.Graph(E)
    expected = weights(brw.pearson_projected_graph(B, [1, 2, 3]))
    B.add_nodes_from([1, 2, 3, 4], bipartite=0)
    assert weights(brw.pearson_projected_graph(B, [1, 2, 3])) == expected


def test_one_way_digraphs_are_undirected_and_two_way_ones_are_refused():
    expected = weights(brw.bpr_projected_graph(nx.Graph(E), [1, 2, 3]))
    for B in nx.DiGraph(E), nx.DiGraph(E).reverse(copy=False), nx.MultiDiGraph(E):
        assert weights(brw.bpr_projected_graph(B, [1, 2, 3])) == expected
    with pytest.raises(nx.NetworkXAlgorithmError, match=r"\(12, 1\).*to_undirected"):
        brw.bpr_projected_graph(nx.DiGraph([*E, (12, 1)]), [1, 2, 3])


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
@pytest.mark.parametrize("bad", [-1, float("nan"), float("inf"), 2**1100, "3", None, 1j, [1]])
def test_bad_weights_name_their_edge(kind, bad):
    B = kind([*E, *E])
    B.add_edge(3, 11, weight=bad)
    with pytest.raises(ValueError, match=r"edge \(3, 11\).*weight=None"):
        brw.cosine_projected_graph(B, [1, 2, 3])
    assert len(brw.cosine_projected_graph(B, [1, 2, 3], weight=None).edges) == 3


def test_weight_zero_is_no_edge():
    B = nx.Graph(E)
    B.add_edge(3, 11, weight=0)
    for method in "bpr", "count":
        assert list(brw.project(B, [1, 2, 3], method=method).edges) == [(1, 2)]


def test_any_iterable_serves_as_nodes():
    B = nx.Graph(E)
    assert list(brw.bpr_projected_graph(B, iter([3, 1, 3, 2]))) == [3, 1, 2]
    assert list(brw.bpr_projected_graph(B, {12, 11, 10})) == [10, 11, 12]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": "bpq"}, ValueError, "'bpq'.*'bpr'"),
        ({"top_k": 0}, ValueError, "top_k=0"),
        ({"top_k": 1.5}, ValueError, "top_k=1.5"),
        ({"threshold": float("nan")}, ValueError, "threshold=nan"),
        ({"min_shared": 0}, ValueError, "min_shared=0"),
        ({"workers": 0}, ValueError, "workers=0"),
        ({"all_pairs": True}, ValueError, "euclidean"),
        ({"method": "pearson", "all_pairs": True, "min_shared": 2}, ValueError, "contradicts"),
        ({"method": "hybrid", "lam": 2}, ValueError, "lam=2"),
        ({"lam": 0.5}, TypeError, "'lam'"),
        ({"weight": "rating"}, ValueError, "'rating'"),
        ({"nodes": [1, 2, 3, 99]}, nx.NodeNotFound, "99"),
        ({"nodes": None}, TypeError, "nodes is missing"),
    ],
)
def test_bad_options_are_named(options, error, message):
    with pytest.raises(error, match=message):
        brw.project(nx.Graph(E), **{"nodes": [1, 2, 3], **options})


@pytest.mark.parametrize("form", ["coo", "csr", "csc", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.coo_matrix])
def test_every_sparse_format(kind, form):
    A = kind(np.array([[2, 0, 1], [3, 0, 1]])).asformat(form)
    assert brw.matrix.project(A, "dot")[0, 1] == 7
    assert brw.matrix.project(A, "dot", weight=None)[0, 1] == 2


def test_an_untidy_matrix_is_read_right_and_left_alone():
    A = sparse.csr_array(([1.0, 0.0, 2.0, 1.0, 1.0], [1, 0, 1, 0, 1], [0, 3, 5]), shape=(2, 2))
    assert brw.matrix.project(A, "dot")[0, 1] == 3
    assert brw.matrix.project(A, "count")[0, 1] == 1
    assert (A.indices.tolist(), A.data.tolist()) == ([1, 0, 1, 0, 1], [1, 0, 2, 1, 1])
    repeated = sparse.coo_array((np.full(3, 100, np.int8), ([0, 0, 1], [0, 0, 0])))
    assert brw.matrix.project(repeated, "dot")[0, 1] == 20_000


@pytest.mark.parametrize(
    ("A", "message"),
    [([[1, 2], [0, -1]], r"cell \(1, 1\)"), ([1, 2], "two-dim"), ([["a"]], "real")],
)
def test_bad_matrices(A, message):
    with pytest.raises(ValueError, match=message):
        brw.matrix.project(A)
