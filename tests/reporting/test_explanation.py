"""One link, against the whole projection and its test."""

import math

import networkx as nx
import numpy as np
import pytest
from helpers import cells, random_matrix

import nx_bipartite_rw as brw
from nx_bipartite_rw.projection.methods import METHODS

A = random_matrix(2, (12, 9), 0.4)
A[:2, 5:8] = [[1, 2, 3], [4, 1, 0.5]]
PAIRS = [(0, 1), (7, 2), (3, 11), (11, 3), (5, 6), (4, 9)]


@pytest.mark.parametrize("method", METHODS)
def test_the_weight_is_the_projections_and_its_parts_add_up(method):
    full = cells(brw.matrix.project(A, method, all_pairs=METHODS[method].all_pairs))
    data = brw.Biadjacency(A, columns="abcdefghi")
    for u, v in PAIRS:
        link = brw.explain_link(data, source=u, target=v, method=method)
        shared = {"abcdefghi"[j] for j in np.flatnonzero(A[u] * A[v])}
        assert (link.weight, link.shared) == (full.get((u, v), 0), len(shared))
        assert set(link.neighbors) == shared
        parts = list(link.neighbors.values())
        if METHODS[method].all_pairs:
            assert set(parts) <= {None}
            continue
        assert parts == sorted(parts, key=abs, reverse=True)
        assert not shared or math.isclose(sum(parts), link.weight)


@pytest.mark.parametrize(
    ("method", "parts"),
    [
        ("bpr", A[0] * A[1] / A.sum(axis=0) / A.sum()),
        ("min", np.minimum(A[0], A[1])),
        ("cosine", A[0] * A[1] / np.linalg.norm(A[0]) / np.linalg.norm(A[1])),
    ],
)
def test_each_part_is_its_term_of_the_formula(method, parts):
    link = brw.explain_link(brw.Biadjacency(A), source=0, target=1, method=method)
    assert link.shared > 1
    assert link.neighbors == pytest.approx({j: x for j, x in enumerate(parts) if x})


def test_the_test_is_the_backbones():
    data = brw.Biadjacency(A)
    table = brw.projection_significance(data).to_pandas().set_index(["source", "target"])
    for (u, v), row in table[::5].iterrows():
        link = brw.explain_link(data, source=v, target=u, weight=None)
        assert [link.shared, link.expected, link.p_value] == pytest.approx(
            list(row[["shared", "expected", "p_value"]])
        )
    apart = brw.explain_link(brw.Biadjacency(np.eye(3).repeat(2, 1)), source=0, target=1)
    assert (apart.weight, apart.p_value, apart.neighbors) == (0, 1, {})


def test_bad_ends_are_named():
    with pytest.raises(nx.NodeNotFound, match="99 is in target"):
        brw.explain_link(brw.Biadjacency(A), source=0, target=99)
    with pytest.raises(ValueError, match="both 3"):
        brw.explain_link(brw.Biadjacency(A), source=3, target=3)
