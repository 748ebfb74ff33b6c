"""Every method against the paper's examples and a literal, dense version of its formula."""

import itertools
import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from helpers import cells, graph_of, random_matrix, weights

import nx_bipartite_rw as brw
from nx_bipartite_rw.projection.methods import METHODS

pytestmark = pytest.mark.usefixtures("both_paths")


def literal(A, method, u, v, lam=0.5):
    x, y = A[u], A[v]
    first, second = set(np.flatnonzero(x)), set(np.flatnonzero(y))
    shared, sizes = first & second, (A > 0).sum(axis=0)
    flow = sum(x[j] * y[j] / A[:, j].sum() for j in shared)
    together = len(shared) / len(x)
    formulas = {
        "probs": lambda: flow / x.sum(),
        "heats": lambda: flow / y.sum(),
        "hybrid": lambda: flow / (x.sum() ** lam * y.sum() ** (1 - lam)),
        "jaccard": lambda: len(shared) / len(first | second),
        "cosine": lambda: x @ y / np.linalg.norm(x) / np.linalg.norm(y),
        "euclidean": lambda: 1 / np.linalg.norm(x - y),
        "pearson": lambda: np.corrcoef(x, y)[0, 1],
        "dot": lambda: x @ y,
        "count": lambda: len(shared),
        "newman": lambda: sum(1 / (sizes[j] - 1) for j in shared),
        "overlap": lambda: len(shared) / min(len(first), len(second)),
        "adamic_adar": lambda: sum(1 / math.log(sizes[j]) for j in shared),
        "proximity": lambda: len(shared) / max(len(first), len(second)),
        "association": lambda: len(shared) * A.shape[1] / (len(first) * len(second)),
        "dice": lambda: 2 * len(shared) / (len(first) + len(second)),
        "pmi": lambda: math.log(together / (len(first) / len(x) * len(second) / len(x))),
        "npmi": lambda: formulas["pmi"]() / -math.log(together),
        "min": lambda: np.minimum(x, y).sum(),
        "weighted_jaccard": lambda: np.minimum(x, y).sum() / np.maximum(x, y).sum(),
    }
    return formulas[method]()


@pytest.mark.parametrize(
    ("method", "a2", "expected"),
    [
        ("probs", "13", 1 / 4),
        ("heats", "13", 1 / 6),
        ("hybrid", "13", 1 / (2 * math.sqrt(6))),
        ("jaccard", "135", 2 / 4),
        ("cosine", "135", 2 / 3),
        ("euclidean", "135", 1 / math.sqrt(2)),
        ("pearson", "135", 1 / 6),
    ],
)
def test_the_papers_examples(method, a2, expected):
    B = nx.Graph([("a1", f"b{j}") for j in "145"] + [("a2", f"b{j}") for j in a2])
    B.add_node("b2")
    P = getattr(brw, f"{method}_projected_graph")(B, ["a1", "a2"])
    assert P["a2"]["a1"]["weight"] == pytest.approx(expected, rel=1e-15)


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"bpr"}))
@pytest.mark.parametrize("seed", range(3))
def test_each_method_equals_its_formula(method, seed):
    A = random_matrix(seed)
    options = {"lam": 0.2} if method == "hybrid" else {}
    pairs = [(u, v) for u, v in itertools.permutations(range(len(A)), 2) if A[u] @ A[v]]
    expected = pytest.approx({p: literal(A, method, *p, **options) for p in pairs}, rel=1e-11)
    assert weights(brw.project(*graph_of(A), method=method, **options)) == expected
    assert cells(brw.matrix.project(A, method, **options)) == expected


@pytest.mark.parametrize("method", ["euclidean", "pearson"])
def test_all_pairs_scores_nodes_that_share_nothing(method):
    A = random_matrix(5, density=0.25)
    A[3] = 0
    A = A[[u for u in range(len(A)) if u == 3 or A[u].any()]]
    scored = [u for u in range(len(A)) if method == "euclidean" or A[u].any()]
    expected = {pair: literal(A, method, *pair) for pair in itertools.permutations(scored, 2)}
    P = brw.project(*graph_of(A), method=method, all_pairs=True)
    assert weights(P) == pytest.approx(expected, rel=1e-11)


def transitions(A):
    return A / A.sum(axis=1, keepdims=True), (A / A.sum(axis=0)).T


@pytest.mark.parametrize("seed", range(3))
def test_bpr_equals_the_eigenvector_times_the_transition_matrix(seed):
    A = random_matrix(seed, density=0.7)
    T = np.matmul(*transitions(A))
    values, vectors = np.linalg.eig(T.T)
    pi = vectors[:, np.argmax(values.real)].real
    found = brw.matrix.project(A, "bpr", self_loops=True).toarray()
    np.testing.assert_allclose(found, (pi / pi.sum())[:, None] * T, rtol=1e-11)
    assert (found == found.T).all()


def test_bpr_equals_a_simulated_walker():
    A = random_matrix(0, (6, 5), 0.7)
    rng, walkers = np.random.default_rng(1), 100_000

    def step(at, chances):
        return (rng.random((walkers, 1)) > chances.cumsum(axis=1)[at]).sum(axis=1)

    out, back = transitions(A)
    here = np.zeros(walkers, int)
    for _ in range(25):
        before, here = here, step(step(here, out), back)
    seen = np.zeros((6, 6))
    np.add.at(seen, (before, here), 1)
    expected = walkers * brw.matrix.project(A, "bpr", self_loops=True).toarray()
    assert (np.abs(seen - expected) <= 4.5 * np.sqrt(expected)).all()


def test_bpr_on_disconnected_parts_and_on_a_long_chain():
    B = nx.Graph(["ax", "bx", "cy", "dy", "cz", "dz"])
    P = brw.bpr_projected_graph(B, "abcd")
    assert dict(nx.get_edge_attributes(P, "weight")) == {("a", "b"): 1 / 12, ("c", "d"): 1 / 6}
    chain = brw.bpr_projected_graph(nx.path_graph(399), range(0, 399, 2))
    assert [w for *_, w in chain.edges(data="weight")] == [0.5 / 398] * 199


def test_probs_out_weights_and_heats_in_weights_sum_to_one():
    B, nodes = graph_of(random_matrix(2, density=0.6))
    given = brw.probs_projected_graph(B, nodes, self_loops=True).out_degree(weight="weight")
    taken = brw.heats_projected_graph(B, nodes, self_loops=True).in_degree(weight="weight")
    assert [total for _, total in [*given, *taken]] == pytest.approx([1] * 28)


@pytest.mark.parametrize("row", [[1, 1, 0], [1, 1, 1, 0], [0.1, 0.7, 1e-3, 0]])
@pytest.mark.parametrize("method", ["cosine", "pearson"])
def test_identical_rows_give_exactly_one(row, method):
    assert brw.matrix.project([row, row], method, threshold=1)[0, 1] == 1


@pytest.mark.parametrize("scale", [1, 0.01])
def test_identical_rows_rank_above_every_other_euclidean_pair(scale):
    found = brw.matrix.project(scale * np.array([[1, 1], [1, 1], [1, 0]]), "euclidean")
    assert (found[0, 1], found[0, 2]) == pytest.approx((2 / scale, 1 / scale))


def test_large_close_weights_do_not_cancel():
    offsets = np.random.default_rng(0).integers(0, 64, (6, 5)) / 8
    A = 1e12 + offsets
    pairs = list(itertools.permutations(range(6), 2))
    for method in "euclidean", "pearson":
        expected = {pair: literal(offsets, method, *pair) for pair in pairs}
        assert cells(brw.matrix.project(A, method)) == pytest.approx(expected, rel=1e-11)
        best = {u: max(expected[u, v] for v in range(6) if v != u) for u in range(6)}
        found = cells(brw.matrix.project(A, method, top_k=1))
        assert {u: w for (u, _), w in found.items()} == pytest.approx(best, rel=1e-11)


def test_a_constant_row_has_no_pearson_edges_and_zero_correlation_is_an_edge():
    A = np.array([[0.1, 0.1, 0.1, 0.1], [1, 1, 0, 0], [1, 0, 1, 0]])
    assert weights(brw.pearson_projected_graph(*graph_of(A))) == {(1, 2): 0, (2, 1): 0}


@pytest.mark.parametrize("scale", [1e-300, 1e300])
@pytest.mark.parametrize("method", sorted(set(METHODS) - {"dot"}))
def test_extreme_weights_give_the_rescaled_result(method, scale):
    A = random_matrix(1)
    factor = {"euclidean": scale, "min": 1 / scale}.get(method, 1)
    found = factor * brw.matrix.project(A * scale, method).toarray()
    np.testing.assert_allclose(found, brw.matrix.project(A, method).toarray(), 1e-11, 1e-15)


def test_weights_beyond_double_precision_are_refused():
    with pytest.raises(ValueError, match="do not fit"):
        brw.matrix.project([[1e300], [1e300]], "dot")
    with pytest.raises(ValueError, match="too far apart"):
        brw.matrix.project([[1e300], [1e-300]], "bpr")


def test_weights_and_parallel_edges():
    B = nx.Graph()
    B.add_weighted_edges_from([(1, 10, 5), (2, 10, Fraction(3)), (1, 11, 2.0), (2, 11, np.int8(4))])
    found = {
        m: brw.project(B, [1, 2], method=m)[1][2]["weight"] for m in ("count", "dot", "cosine")
    }
    assert found == pytest.approx({"count": 2, "dot": 23, "cosine": 0.854199}, abs=1e-6)
    assert [type(value) for value in found.values()] == [int, float, float]
    assert brw.project(B, [1, 2], method="dot", weight=None)[1][2]["weight"] == 2
    M = nx.MultiGraph([(1, 10)] * 3 + [(2, 10)] * 2)
    assert [brw.project(M, [1, 2], method=m)[1][2]["weight"] for m in ("dot", "count")] == [6, 1]


@pytest.mark.parametrize("dtype", [bool, np.int8, np.float16])
@pytest.mark.parametrize("method", ["count", "dot"])
def test_narrow_types_do_not_overflow(dtype, method):
    assert brw.matrix.project(np.ones((2, 200), dtype), method)[0, 1] == 200
