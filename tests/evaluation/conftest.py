import numpy as np
import pytest

import nx_bipartite_rw as brw
from nx_bipartite_rw.evaluation import popularity, recommender, routes
from nx_bipartite_rw.projection import engine


@pytest.fixture
def small_blocks(monkeypatch):
    for name in "SCIPY", "COMPILED":
        monkeypatch.setattr(recommender, name, getattr(routes, name)._replace(block_scores=400))
    monkeypatch.setattr(routes, "MOST_SCORES", 400)
    monkeypatch.setattr(popularity, "BLOCK_ENTRIES", 30)
    monkeypatch.setattr(engine, "BLOCK_PAIRS", 200)


@pytest.fixture
def take_route(monkeypatch):
    """Make walks walk, or look weights up with all, some or none of them kept."""

    def take(route):
        room = {"walking": -1, "all kept": 1e9, "some kept": 60, "none kept": 0}[route]
        monkeypatch.setattr(routes, "_room_for_weights", lambda *_: max(room, 0))
        work = property(lambda _: -1 if room < 0 else np.inf, lambda *_: None)
        monkeypatch.setattr(routes.Walking, "work", work, raising=False)

    return take


@pytest.fixture
def dense_scores():
    """Columns by rows, straight from the definition: NaN if owned, and −∞ if out of reach."""

    def scores(A, method, aggregate=None, **options):
        owned = (A > 0).T.astype(float)
        if method == "popularity":
            total = np.tile(owned.sum(axis=0), (len(owned), 1))
            return np.where(owned, np.nan, np.where(total > 0, total, -np.inf))
        all_pairs = method in ("euclidean", "pearson") and "min_shared" not in options
        W = brw.matrix.project(A, method, all_pairs=all_pairs, **options)
        total = owned @ W.toarray()
        aggregate = aggregate or (
            "sum" if method in ("bpr", "probs", "heats", "hybrid") else "mean"
        )
        if aggregate != "sum":
            whole = W.toarray().sum(axis=0) if aggregate == "density" else owned.sum(1)[:, None]
            total /= np.where(whole > 0, whole, 1)
        W.data[:] = 1
        return np.where(owned, np.nan, np.where(owned @ W.toarray() > 0, total, -np.inf))

    return scores
