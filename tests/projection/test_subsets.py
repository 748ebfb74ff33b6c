"""among= and sources= against cutting the whole result."""

import networkx as nx
import numpy as np
import pytest
from helpers import cells, graph_of, random_matrix, weights

import nx_bipartite_rw as brw
from nx_bipartite_rw.projection import engine, methods
from nx_bipartite_rw.projection.methods import METHODS

AMONG, SOURCES = [17, 2, 3, 5, 8, 11, 12, 19, 2], [12, 3, 5]


def best_of(full, k):
    def rank(u, v):
        return sum((w, -x) > (full[u, v], -v) for (own, x), w in full.items() if own == u)

    return {pair: w for pair, w in full.items() if k is None or rank(*pair) < k}


@pytest.mark.usefixtures("both_paths")
@pytest.mark.parametrize("method", METHODS)
def test_subsets_have_the_weights_of_the_whole(method):
    A = random_matrix(1, (20, 9), 0.3)
    A[5] = A[3] * (1 + 1e-9)  # a Euclidean weight that needs repair
    data = brw.Biadjacency(A)
    wide = {"all_pairs": METHODS[method].all_pairs, "self_loops": True}
    for top_k, options in (None, {}), (2, {}), (None, {"min_shared": 2}), (3, wide):
        full = cells(brw.matrix.project(A, method, **options))
        for among, sources in (AMONG, None), (None, SOURCES), (AMONG, SOURCES):
            ends = sources or among, among or range(20)
            expected = {(u, v): w for (u, v), w in full.items() if u in ends[0] and v in ends[1]}
            expected = best_of(expected, top_k)
            chosen = {
                "method": method,
                "among": among,
                "sources": sources,
                "top_k": top_k,
                **options,
            }
            assert cells(brw.matrix.project(A, **chosen)) == expected
            P = brw.project(data, **chosen)
            assert list(P) == sorted({*ends[0], *(v for _, v in expected)})
            if not P.is_directed():
                expected |= {(v, u): w for (u, v), w in expected.items()}
            assert weights(P) == expected
            assert brw.projection_size(data, **chosen).edges == P.size()
    table = brw.projection_table(data, **chosen)
    assert set(table["source"]) <= set(SOURCES)
    assert [expected[u, v] for u, v in zip(table["source"], table["target"], strict=True)] == [
        *table["weight"]
    ]
    assert len(table) == P.size()


def test_a_subset_keeps_its_attributes_and_may_be_empty():
    B, nodes = graph_of(np.ones((3, 2)))
    nx.set_node_attributes(B, {u: 10 * u for u in nodes}, "age")
    assert dict(brw.bpr_projected_graph(B, nodes, among={2, 1}).nodes("age")) == {1: 10, 2: 20}
    assert not brw.project(B, nodes, among=[])
    assert not brw.project(B, nodes, sources=iter(()), top_k=1)


@pytest.mark.parametrize("weight", ["weight", None])
def test_a_second_question_handles_only_its_own_paths(weight, monkeypatch):
    data = brw.Biadjacency(np.kron(np.eye(50), np.full((3, 2), 2)))
    brw.project(data, sources=[0], weight=weight)
    sizes, start = [], engine.Engine.__init__

    def noting(self, product, pruning):
        sizes.append((product.left.shape, product.right.shape))
        start(self, product, pruning)

    monkeypatch.setattr(engine.Engine, "__init__", noting)
    monkeypatch.setattr(methods, "Sides", None)
    assert list(brw.project(data, sources=[7], weight=weight).edges) == [(6, 7), (7, 8)]
    assert sizes == [((1, 2), (2, 3))]


def test_kept_preparation_is_never_stale():
    data = brw.Biadjacency([[1, 2], [3, 1]])

    def weight(**options):
        return brw.project(data, sources=[0], **options)[0][1]["weight"]

    assert [weight(method="dot"), weight(method="min"), weight(method="dot", weight=None)] == [
        5,
        2,
        2,
    ]
    assert [weight(method="hybrid", lam=lam) for lam in (0, 1)] == pytest.approx([17 / 48, 17 / 36])
    with pytest.raises(ValueError, match="read-only"):
        data.matrix.data[:] = 1
    data.matrix = 2 * data.matrix
    assert weight(method="dot") == 20


@pytest.mark.parametrize("weight", ["weight", None])
def test_labels_may_be_edited_between_calls(weight):
    data = brw.Biadjacency([[1, 1, 0], [1, 1, 1], [0, 0, 1]], "abc")
    options = {"method": "count", "weight": weight}
    assert weights(brw.project(data, sources="a", **options))["a", "b"] == 2
    data.rows.reverse()
    assert weights(brw.project(data, sources="a", **options))["a", "b"] == 1
    data.rows[0], data.columns = "z", list("xyz")
    assert list(brw.explain_link(data, source="z", target="b", **options).neighbors) == ["x", "y"]
    with pytest.raises(nx.NodeNotFound):
        brw.project(data, sources="c")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"among": ["ann", "cy"]}, nx.NodeNotFound, "'cy' is in among"),
        ({"sources": "ann"}, TypeError, r"Pass \['ann'\]"),
        ({"among": np.array([True, False])}, TypeError, "True and False"),
        ({"among": ["ann"], "sources": ["bo"]}, ValueError, "'bo' is in sources but not in among"),
    ],
)
def test_bad_subsets_are_named(options, error, message):
    with pytest.raises(error, match=message):
        brw.project(brw.Biadjacency([[1], [1]], ["ann", "bo"]), **options)


@pytest.mark.parametrize("rows", [[2], [-1], [True, False], [0.5], 1])
def test_bad_row_numbers_are_named(rows):
    with pytest.raises((TypeError, ValueError), match="sources"):
        brw.matrix.project([[1], [1]], sources=rows)
