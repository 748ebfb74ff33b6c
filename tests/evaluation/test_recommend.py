"""Recommendations against their dense definition, on every route."""

import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from helpers import davis, random_matrix
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.evaluation import routes
from nx_bipartite_rw.evaluation.scoring import Scoring
from nx_bipartite_rw.projection.methods import METHODS
from nx_bipartite_rw.support import memory

ROUTES = "walking", "all kept", "some kept", "none kept"
MATRICES = {"dense": random_matrix(0, (20, 12), 0.3), "sparse": random_matrix(0, (70, 40), 0.025)}


def assert_are_the_best(found, scores, k):
    assert list(found) == list(range(len(scores)))
    for listed, own in zip(found.values(), scores, strict=True):
        assert list(listed.values()) == pytest.approx(sorted(own[own > -np.inf])[::-1][:k])
        assert listed == pytest.approx({v: own[v] for v in listed})


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("kind", "options"), [("dense", {}), ("sparse", {}), ("dense", {"top_k": 3})]
)
def test_recommendations_are_the_best_new_members(method, options, kind, dense_scores):
    A = MATRICES[kind]
    found = brw.recommend(brw.Biadjacency(A), method=method, k=4, **options)
    assert_are_the_best(found, dense_scores(A, method, **options), 4)


@pytest.mark.usefixtures("small_blocks", "both_paths")
@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("kind", MATRICES)
@pytest.mark.parametrize(
    "options",
    [
        {"method": "hybrid", "lam": 0.2, "aggregate": "mean"},
        {"method": "heats", "aggregate": "density"},
        {"method": "proximity", "aggregate": "density", "threshold": 0.3},
        {"method": "cosine", "aggregate": "sum", "min_shared": 2},
        {"method": "pearson"},
        {"method": "pearson", "top_k": 15},
    ],
    ids=str,
)
def test_every_route_gives_the_same_lists(route, kind, options, take_route, dense_scores):
    take_route(route)
    scores = dense_scores(MATRICES[kind], **options)
    for k in 2, 50:
        assert_are_the_best(
            brw.recommend(brw.Biadjacency(MATRICES[kind]), k=k, **options), scores, k
        )


@pytest.mark.usefixtures("both_paths")
@pytest.mark.parametrize("route", ROUTES)
def test_rounding_decides_no_tie(route, take_route):
    take_route(route)
    for seed in range(2):
        A = random_matrix(seed, (40, 25), 0.15, "binary").astype(int)
        shares = np.array([Fraction(1, max(int(t), 1)) for t in A.sum(axis=0)])
        exact = (A.T @ A * shares) @ A.T
        for k in 3, 40:
            for j, listed in brw.recommend(brw.Biadjacency(A), k=k).items():
                new = [v for v in range(40) if exact[j, v] and not A[v, j]]
                assert list(listed) == sorted(new, key=exact[j].__getitem__, reverse=True)[:k]


@pytest.mark.parametrize("route", ROUTES[1:])
@pytest.mark.parametrize("padding", [0, 60])
def test_a_member_whose_weights_cancel_is_still_reached(route, padding, take_route):
    # Row 2 correlates with row 0 as much as against row 1, and row 3 with neither.
    take_route(route)
    A = np.array([[2, 0, 1, 1], [0, 2, 1, 1], [2, 0, 2, 0], [1, 1, 2, 0]])
    data = brw.Biadjacency(np.vstack([A, np.zeros((padding, 4))]))
    assert brw.recommend(data, method="pearson", all_pairs=False)[3] == {2: 0, 3: 0}


def test_a_member_without_a_correlation_is_not_recommended():
    # The last two rows are constant. A score of 0 would put them above any negative one.
    data = brw.Biadjacency([[1, 0, 0], [0, 1, 0], [0, 0, 0], [1, 1, 1]])
    found = brw.recommend(data, method="pearson", aggregate="sum")
    assert found == {0: {1: -0.5}, 1: {0: -0.5}, 2: {}}


@pytest.mark.parametrize("route", ROUTES[1:])
def test_logarithms_that_cancel_leave_exactly_zero(route, take_route):
    take_route(route)
    zeros = 0
    for seed in range(8):
        A = random_matrix(seed, (30, 12), 0.3, "binary").astype(int)
        shared, degrees = (A @ A.T).tolist(), A.sum(axis=1).tolist()
        for j, listed in brw.recommend(brw.Biadjacency(A), method="pmi", k=30).items():
            for v, score in listed.items():
                givers = [u for u in np.flatnonzero(A[:, j]) if shared[u][v]]
                ratios = (Fraction(12 * shared[u][v], degrees[u] * degrees[v]) for u in givers)
                assert (score == 0) == (math.prod(ratios) == 1)
                zeros += score == 0 and len(givers) > 2
    assert zeros


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("k", [1, 4, 10**30])
@pytest.mark.parametrize("kind", MATRICES)
def test_popularity_offers_the_highest_degrees(k, kind):
    A = MATRICES[kind]
    degrees = np.count_nonzero(A, axis=1)
    for j, listed in brw.recommend(brw.Biadjacency(A), method="popularity", k=k).items():
        new = [(v, degree) for v, degree in enumerate(degrees) if degree and not A[v, j]]
        assert list(listed.items()) == sorted(new, key=lambda item: -item[1])[:k]


@pytest.mark.parametrize("method", ["bpr", "jaccard", "popularity"])
def test_targets_get_the_lists_that_they_would_get_among_all(method):
    B, women = davis()
    every = brw.recommend(B, women, method=method)
    some = brw.recommend(B, women, method=method, targets=iter(["E9", "E2", "E9"]))
    assert list(some) == ["E2", "E9"]
    for event, listed in some.items():
        assert list(listed) == list(every[event])
        assert listed == pytest.approx(every[event])
    assert brw.recommend(B, women, method=method, targets=[]) == {}


def test_density_is_the_share_of_a_products_proximity_that_a_country_holds():
    exports = {"north": "ab", "south": "abc", "east": "bc", "west": "a"}
    B = nx.Graph((country, product) for country, own in exports.items() for product in own)
    # Proximities: a–b 2/3, a–c 1/3, b–c 2/3.
    found = brw.recommend(B, "abc", method="proximity", aggregate="density")
    assert found["west"] == pytest.approx({"b": 1 / 2, "c": 1 / 3})
    assert found["north"] == pytest.approx({"c": 1})


def chosen_route(A):
    job = Scoring("bpr").job(A, as_edges=False)
    return routes.cheaper_route(job, A.T.tocsr(), routes.SCIPY, pruned=False, complete=False)


def test_the_degrees_choose_the_route():
    def few_items(users):
        return sparse.csr_array(random_matrix(0, (30, users), 0.1, "binary"))

    small, large = chosen_route(few_items(1000)), chosen_route(few_items(10_000))
    assert isinstance(large, routes.LookingUp)
    assert large.work < 11 * small.work
    assert isinstance(chosen_route(few_items(1000).T.tocsr()), routes.Walking)


def test_no_weight_is_computed_twice_however_many_users(monkeypatch, small_blocks):
    scored, weights_from = [], routes.LookingUp._weights_from

    def spy(self, rows, *rest):
        scored.extend(rows)
        return weights_from(self, rows, *rest)

    monkeypatch.setattr(routes.LookingUp, "_weights_from", spy)
    brw.recommend(brw.Biadjacency(random_matrix(0, (30, 500), 0.1)), method="cosine")
    assert scored == list(range(30))


@pytest.mark.parametrize("method", ["bpr", "popularity"])
def test_lists_that_cannot_fit_are_refused(method, monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 1e8)
    A = sparse.vstack([np.ones((1, 2000)), sparse.eye_array(2000)])
    with pytest.raises(MemoryError, match=r"about 3,998,000 recommendations.*Lower k"):
        brw.recommend(brw.Biadjacency(A), method=method, k=10**6)
    assert len(brw.recommend(brw.Biadjacency(A), method=method, k=10**6, targets=[7])[7]) == 1999


def test_short_lists_are_not_refused_for_a_high_bound(monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 1e8)
    A = sparse.block_diag([sparse.coo_array(np.ones((45, 45)))] * 40)
    assert not any(brw.recommend(brw.Biadjacency(A), k=10**6).values())


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"aggregate": "max"}, ValueError, "aggregate='max' is unknown"),
        ({"method": "popular"}, ValueError, "choose from.*'popularity'"),
        ({"method": "popularity", "top_k": 3}, TypeError, r"Remove \['top_k'\]"),
        ({"method": "pearson", "aggregate": "density"}, ValueError, "Pass threshold=0"),
        ({"targets": ["Flora Price"]}, nx.NodeNotFound, "'Flora Price' is in targets"),
        ({"targets": "E1"}, TypeError, r"Pass \['E1'\]"),
        ({"k": 0}, ValueError, "k=0"),
        ({"topk": 3}, TypeError, "unexpected keyword argument 'topk'"),
    ],
)
def test_bad_options_are_named(options, error, message):
    with pytest.raises(error, match=message):
        brw.recommend(*davis(), **options)
