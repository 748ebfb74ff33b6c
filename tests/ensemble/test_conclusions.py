"""Conclusions on data whose truth is known. benchmarks/calibration.py has the long versions."""

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.covariates import distance, same, shared_partners


def simulate(rng, rates, bursty=False):
    counts = rng.poisson(rates * (rng.exponential(size=rates.shape) if bursty else 1))
    return brw.GHypE(nx.from_numpy_array(np.triu(counts, 1)))


def assert_rare(wrong, level):
    assert sum(wrong) <= stats.binom.isf(1e-3, len(wrong), level)


@pytest.mark.parametrize("bursty", [False, True])
def test_a_rate_ratio_between_lopsided_groups_is_recovered(bursty):
    rng, small = np.random.default_rng(0), np.arange(40) < 8
    rates, found, missed = np.where(small[:, None] == small, 20, 5), [], []
    for _ in range(15):
        covariates = {"x": same(dict(enumerate(small)))}
        fit = brw.fit_regression(simulate(rng, rates, bursty), covariates, trials=39, seed=rng)
        low, high = fit.conf_int()["x"]
        assert high - low < 1.5
        found.append(fit.coef["x"])
        missed.append(not low < np.log(4) < high)
    assert np.mean(found) == pytest.approx(np.log(4), abs=4 * stats.sem(found))
    assert_rare(missed, 0.05)


@pytest.mark.parametrize(("groups", "mean"), [(2, 3), (3, 3), (20, 0.1)])
def test_labels_that_only_mark_busy_nodes_are_rarely_significant(groups, mean):
    rng, busy = np.random.default_rng(0), np.where(np.arange(40) < 6, 4, 1)
    labels, found = {u: min(u // 6, groups - 1) if groups < 4 else u // 2 for u in range(40)}, []
    for _ in range(25):
        null = simulate(rng, mean * np.outer(busy, busy), bursty=True)
        blocks = brw.fit_block_model(null, labels)
        found.append(brw.likelihood_ratio_test(null, blocks, trials=19, seed=rng).pvalue)
    assert_rare(np.array(found) <= 0.05, 0.05)


@pytest.mark.parametrize("errors", ["robust", "model"])
@pytest.mark.parametrize("ratio", [0.7, 1, 1.25, 3])
def test_error_interval_and_p_value_tell_one_story(errors, ratio):
    rng, half = np.random.default_rng(0), np.arange(24) < 12
    model = simulate(rng, np.where(half[:, None] == half, 9 * ratio, 9), bursty=True)
    covariates = {"x": same(dict(enumerate(half))), "y": distance({u: u % 5 for u in range(24)})}
    fit = brw.fit_regression(model, covariates, errors=errors, trials=99)
    for alpha in 0.05, 0.3:
        for row in fit.to_pandas(alpha).itertuples():
            assert row.ci_low < row.coef < row.ci_high
            assert (row.p_value <= alpha) == (row.ci_low > 0 or row.ci_high < 0)
            assert (row.p_value <= 0.05) == (abs(row.coef) > stats.norm.isf(0.025) * row.std_err)


@pytest.mark.parametrize(("ratio", "loops"), [(1.15, 0), (0.8, 40)])
def test_too_few_or_too_many_loops_make_no_wrong_sign_significant(ratio, loops):
    rng, groups = np.random.default_rng(0), np.arange(40) // 4
    rates = np.where(groups[:, None] == groups, 20 * ratio, 20)
    np.fill_diagonal(rates, loops)
    G, x = nx.from_numpy_array(np.triu(rng.poisson(rates))), {"x": same(dict(enumerate(groups)))}
    fit = brw.fit_regression(G, x, self_loops=True, trials=99)
    low, high = fit.conf_int()["x"]
    assert fit.coef["x"] * np.log(ratio) < 0
    assert fit.p_value["x"] > 0.05
    assert low < min(fit.coef["x"], np.log(ratio)) < max(fit.coef["x"], np.log(ratio)) < high
    # The manual's remedies.
    x |= {"loop": same({u: u for u in G})} if loops else {}
    mended = brw.fit_regression(G, x, self_loops=loops > 0)
    assert mended.coef["x"] == pytest.approx(np.log(ratio), abs=0.1)


@pytest.mark.parametrize(("size", "mean"), [(80, 0.1), (30, 1)])
def test_random_graphs_show_no_closure(size, mean):
    rng, found = np.random.default_rng(0), []
    for _ in range(10):
        model = simulate(rng, np.full((size, size), mean))
        found.append(brw.fit_regression(model, {"x": shared_partners()}, trials=39).p_value["x"])
    assert_rare(np.array(found) <= 0.05, 0.05)


def test_the_summary_offers_aic_only_without_bursts():
    rng, covariates = np.random.default_rng(0), {"x": same({u: u % 2 for u in range(30)})}
    for bursty, dispersion in (False, 1), (True, 11):  # 1 + mean, for an exponential factor
        fit = brw.fit_regression(
            simulate(rng, np.full((30, 30), 10), bursty), covariates, trials=39
        )
        assert fit.dispersion == pytest.approx(dispersion, rel=0.3)
        assert f"dispersion {fit.dispersion:.2f}" in str(fit)
        assert ("AIC" in str(fit)) != bursty


@pytest.mark.filterwarnings("ignore:no link is significant")
@pytest.mark.parametrize(("size", "degree"), [(100, 4), (20, 300)])
def test_the_default_filter_keeps_no_noise(size, degree):
    kept, groups = [], {u: u < size // 5 for u in range(size)}
    for seed in range(10):
        G = nx.configuration_model([degree * (1 + u % 2) for u in range(size)], seed=seed)
        G.remove_edges_from(list(nx.selfloop_edges(G)))
        model = brw.GHypE(G)
        kept.append(
            brw.ghype_filter(model).size() + brw.fit_block_model(model, groups).filter().size()
        )
    assert_rare(np.array(kept) > 0, 0.02)


def test_goodness_of_fit_accepts_its_own_model_and_finds_what_is_missing():
    rng, half = np.random.default_rng(0), np.arange(20) < 10
    groups, found = dict(enumerate(half)), []
    for _ in range(6):
        plain = simulate(rng, np.where(half[:, None] == half, 8, 2))
        assert brw.goodness_of_fit(plain, trials=9).pvalue == 0.1
        test = brw.goodness_of_fit(blocks := brw.fit_block_model(plain, groups), trials=9, seed=rng)
        found.append(test.pvalue)
    assert_rare(np.array(found) <= 0.1, 0.1)
    assert test.df == 190 - blocks.df
    assert test.statistic == pytest.approx(test.df, abs=4 * np.sqrt(2 * test.df))


def test_bursts_alone_do_not_reject_the_regular_model():
    rng, found = np.random.default_rng(0), []
    for _ in range(15):
        model = simulate(rng, np.full((20, 20), 10), bursty=True)
        null = brw.GHypE(model, xi="regular")
        found.append(brw.likelihood_ratio_test(null, model, trials=19, seed=rng).pvalue)
    assert_rare(np.array(found) <= 0.05, 0.05)


def test_nesting_is_judged_on_all_pairs():
    G = nx.disjoint_union(nx.karate_club_graph(), nx.karate_club_graph())
    copy, third = {u: u // 34 for u in G}, {u: u % 3 for u in G}
    sixth = {u: (copy[u], third[u]) for u in G}
    by_copy = brw.fit_block_model(G, copy)
    with pytest.raises(ValueError, match="not a special case"):
        brw.likelihood_ratio_test(by_copy, brw.fit_block_model(G, third))
    assert brw.likelihood_ratio_test(by_copy, brw.fit_block_model(G, sixth), trials=9).df == 14
    absent = nx.Graph([(0, 9, {"weight": 5})])  # it differs from the plain model off the links
    for alternative in brw.fit_block_model(G, third), brw.fit_regression(G, {"x": same(third)}):
        with pytest.raises(ValueError, match="not a special case"):
            brw.likelihood_ratio_test(brw.GHypE(G, propensity=absent), alternative)


def test_nested_models_of_different_kinds_are_compared():
    G = nx.karate_club_graph()
    club, third = dict(G.nodes(data="club")), {u: u % 3 for u in G}
    both = {u: (club[u], third[u]) for u in G}
    by_club = brw.fit_regression(G, {"club": same(club)})
    wider = brw.fit_regression(G, {"third": same(third), "club": same(club)})
    for null, alternative, df, matters in [
        (by_club, wider, 1, False),
        (brw.fit_block_model(G, club), wider, 1, False),
        (brw.GHypE(G, propensity=by_club.propensity), wider, 2, False),
        (by_club, brw.fit_block_model(G, both), 14, False),
        (brw.GHypE(G), wider, 2, True),
        (brw.GHypE(G), brw.fit_block_model(G, both), 15, True),
        (brw.GHypE(G), brw.fit_block_model(G, club, xi=brw.GHypE(G)), 2, True),
        (brw.GHypE(G, xi="regular"), by_club, 34, True),
    ]:
        test = brw.likelihood_ratio_test(null, alternative, trials=19)
        assert (test.df, test.pvalue <= 0.05) == (df, matters)
    with pytest.raises(ValueError, match="not a special case"):
        brw.likelihood_ratio_test(by_club, brw.fit_block_model(G, third))
