"""The table of methods: its rows, its splits and its standard errors."""

import networkx as nx
import numpy as np
import pytest
from helpers import davis, random_matrix
from scipy import stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.evaluation.measures import Standings
from nx_bipartite_rw.projection.methods import METHODS


def test_every_method_stands_beside_popularity():
    B, women = davis()
    observed = nx.path_graph(women)
    table = brw.compare_projections(B, women, observed=observed, repeats=1, seed=4)
    assert list(table) == [*METHODS, "popularity"]
    last = table["popularity"]
    assert str(table).splitlines()[-1].split() == [
        "popularity",
        *f"{last['recall_20']:.3f} ± {last['recall_20_se']:.3f}".split(),
        *f"{last['ndcg_20']:.3f} ± {last['ndcg_20_se']:.3f} {last['auc']:.3f}".split(),
    ]
    for method in "heats", "popularity":
        alone = brw.evaluate_recommendations(B, women, method=method, seed=4)
        assert table[method]["ranking_score"] == alone.ranking_score
        auc = brw.evaluate_projection(B, women, observed=observed, method=method).auc
        assert table.to_pandas()["auc"][method] == auc
    assert list(brw.compare_projections(B, women, methods=[])) == ["popularity"]


def test_each_row_has_its_own_options_and_all_have_the_same_splits():
    data = brw.Biadjacency(random_matrix(0, (70, 30), 0.2))
    methods = {"hybrid": {"lam": 0.1}, "near": {"method": "cosine", "top_k": 4}}
    table = brw.compare_projections(data, methods=methods, repeats=3, k=7, seed=2)
    for label, options in (methods | {"popularity": {}}).items():
        rng, options = np.random.default_rng(2), {"method": label} | options
        scores = [brw.evaluate_recommendations(data, seed=rng, **options) for _ in range(3)]
        assert len({score.ranking_score for score in scores}) == 3
        row = table[label]
        assert row["ranking_score"] == pytest.approx(np.mean([x.ranking_score for x in scores]))
        assert row["hit_rate_20"] == pytest.approx(np.mean([x.hit_rate[20] for x in scores]))
        assert min(x.ndcg[7] for x in scores) < row["ndcg_7"] < max(x.ndcg[7] for x in scores)


def test_the_error_of_a_mean_over_nodes_is_the_usual_one():
    A = random_matrix(1, (30, 12), 0.4)
    data, test = brw.Biadjacency(A), [(u, j) for u, j in np.argwhere(A == 0).tolist() if u % 7 == 0]
    row = brw.compare_projections(data, methods=["bpr"], test=test, k=5)["bpr"]
    lists = brw.recommend(data, k=5)
    recalls = [
        np.mean([u in lists[j] for u, own in test if own == j]) for j in {j for _, j in test}
    ]
    assert row["recall_5"] == pytest.approx(np.mean(recalls))
    assert row["recall_5_se"] == pytest.approx(stats.sem(recalls))


def test_errors_match_the_spread_between_data_sets():
    rng, rows = np.random.default_rng(0), []
    for _ in range(150):
        taste = np.arange(1, 41)[:, None] ** -rng.uniform(0, 1, 60)
        data = brw.Biadjacency(rng.random(taste.shape) < 0.7 * taste)
        rows.append(brw.compare_projections(data, methods=[], k=5, seed=rng)["popularity"])
    for name in "ranking_score", "hit_rate_10", "recall_5", "ndcg_5":
        spread = np.std([row[name] for row in rows])
        assert np.mean([row[f"{name}_se"] for row in rows]) == pytest.approx(spread, rel=0.25)


def test_repeats_cannot_make_a_small_data_set_look_large():
    some, many = (
        brw.compare_projections(*davis(), methods=[], repeats=repeats, seed=0)["popularity"]
        for repeats in (20, 320)
    )
    # An error taken over the splits would fall to a quarter.
    assert many["ranking_score_se"] > some["ranking_score_se"] / 2


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"methods": "bpr"}, TypeError, r"Pass \['bpr'\]"),
        ({"methods": ["bpr", "cosin"]}, ValueError, "'cosin' is unknown"),
        ({"methods": [{"method": "bpr"}]}, ValueError, "is unknown"),
        ({"methods": {"mine": "bpr"}}, TypeError, "Pass a dict of options"),
        ({"methods": {"bpr": {"topk": 3}}}, ValueError, "'topk' is unknown.*'top_k'"),
        ({"methods": {"bpr": {}, "cosine": {"lam": 0.2}}}, TypeError, "no option 'lam'"),
        ({"methods": {"popularity": {"method": "bpr"}}}, ValueError, "belongs to the baseline"),
        ({"repeats": 0}, ValueError, "repeats=0"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, error, message, monkeypatch):
    monkeypatch.setattr(Standings, "of", None)
    with pytest.raises(error, match=message):
        brw.compare_projections(*davis(), **options)


def test_one_node_gives_no_standard_error():
    with pytest.raises(ValueError, match="only one node"):
        brw.compare_projections(*davis(), test=[("Flora Price", "E1")])
