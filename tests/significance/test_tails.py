"""The distributions against references that take other routes."""

import json
import math

import exact
import numpy as np
import pytest
from helpers import REFERENCE
from scipy import stats

from nx_bipartite_rw.significance import clock_race, urn_tails, wallenius
from nx_bipartite_rw.significance.clock_race import Clock, race
from nx_bipartite_rw.significance.corrections import significant
from nx_bipartite_rw.significance.tabulated import log_symmetric_sums, split_table
from nx_bipartite_rw.significance.urn_tails import urn_split


@pytest.mark.parametrize(
    ("total", "marked", "draws", "count", "odds", "expected"),
    [
        (1e14, 1e8, 1e7, 40, 1, 7.34128132048e-13),
        (1000, 50, 40, 35, 2, 2.39367738312e-37),
        (3e9, 1e7, 100, 6, 2, 6.01518060514e-5),
    ],
)
def test_cases_that_scipy_gets_wrong(total, marked, draws, count, odds, expected):
    found = np.exp(urn_split([count], marked, total - marked, odds, draws).above[0])
    assert found == pytest.approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize("seed", range(4))
def test_every_count_of_random_urns_against_draw_by_draw(seed):
    rng = np.random.default_rng(seed)
    for _ in range(100):
        draws = int(10 ** rng.uniform(0, 2.8))
        marked, others = 10 ** rng.uniform(0, rng.choice([1.5, 3, 20], 2))
        if rng.random() < 0.7:
            marked, others = np.ceil([marked, others])
        others = max(others, np.ceil(draws - marked))
        odds = rng.choice([1, 10 ** rng.uniform(-1, 1), 10 ** rng.uniform(-6, 6)])
        at_most, at_least = exact.log_tails(exact.draw_by_draw(marked, others, odds, draws))
        below, above = urn_split(np.arange(draws + 2), marked, others, odds, draws)
        assert exact.error(above[:-1], at_least) < 1e-9
        assert exact.error(below[1:], at_most) < 1e-9


@pytest.mark.parametrize(
    ("count", "marked", "others", "odds", "draws"),
    [(10, 33, 2900, 1.057e-6, 2909), (200, 202, 471, 0.016, 671)],
)
def test_urns_that_are_nearly_emptied(count, marked, others, odds, draws):
    expected = exact.log_tails(exact.draw_by_draw(marked, others, odds, draws))[1][count]
    assert exact.error(urn_split([count], marked, others, odds, draws).above, expected) < 1e-9


def large_urn(rng, odds):
    draws = int(10 ** rng.uniform(3, 9))
    marked, others = np.ceil([10 ** rng.uniform(0, 20), draws * 10 ** rng.uniform(0.01, 11)])
    time = wallenius.time_to_draw(draws, np.array([marked, others]), np.array([odds, 1]))
    mean, most = -marked * np.expm1(-odds * time), min(draws, marked)
    deviation = (1 / (mean + 1) + 1 / (draws - mean + 1) + 1 / (marked - mean + 1)) ** -0.5
    count = rng.choice([*(mean + deviation * rng.normal(0, [1, 15])), rng.uniform(0, most), most])
    return int(np.clip(count, 1, most)), marked, others, draws


@pytest.mark.parametrize("seed", range(30))
def test_large_hypergeometric_urns_against_sums_in_high_precision(seed):
    count, marked, others, draws = large_urn(np.random.default_rng(seed), 1)
    found = np.ravel(urn_split([count], marked, others, 1, draws))
    assert (
        exact.error(found, np.array(exact.hypergeometric_logs(count, marked, others, draws))) < 1e-9
    )


@pytest.mark.parametrize("seed", range(30))
def test_large_wallenius_tails_step_by_wallenius_own_integral(seed):
    rng = np.random.default_rng(seed)
    odds = 10 ** rng.uniform(-6, 6)
    count, marked, others, draws = large_urn(rng, odds)
    below, above = urn_split([count, count + 1], marked, others, odds, draws)
    term = exact.wallenius_log_term(count, marked, others, odds, draws)
    outer, inner = (above[1], above[0]) if above[0] < below[1] else (below[0], below[1])
    assert exact.error(np.logaddexp([outer], term), inner) < 1e-9


def by_contour(count, marked, others, odds, draws):
    rest = draws - count + 1
    return race(Clock(marked - count + 1, count, odds), Clock(others - rest + 1, rest, odds**0))


def test_roomy_urns_need_no_integral_and_lose_nothing_by_it(monkeypatch):
    rng, size, integrals = np.random.default_rng(0), 4000, []
    draws, odds = np.ceil(10 ** rng.uniform(1, 8, size)), 10 ** rng.uniform(-2, 2, size)
    others, mean = 4 * draws**2, np.minimum(10 ** rng.uniform(-3, 3, size), draws / 4)
    marked = np.maximum(mean * others / draws / odds, 1)
    count = np.clip(np.rint(mean * rng.exponential(2, size)), 1, np.minimum(marked // 1, draws))
    monkeypatch.setattr(urn_tails, "race", lambda a, b: integrals.append(len(a[0])) or race(a, b))
    urns = count, marked, others, odds, draws
    assert exact.error(np.array(urn_split(*urns)), np.array(by_contour(*urns))) < 1e-10
    assert 0.2 * size < sum(integrals) < 0.6 * size


def test_an_iteration_that_runs_out_says_so(monkeypatch):
    monkeypatch.setattr(clock_race, "MOST_ROUNDS", 0)
    with pytest.raises(RuntimeError, match="Wallenius' integral did not settle"):
        urn_split([35], 50, 950, 2, 40)


@pytest.mark.parametrize("seed", range(12))
def test_the_integral_of_large_urns_against_sums_in_high_precision(seed):
    count, marked, others, draws = large_urn(np.random.default_rng(100 + seed), 1)
    found = np.ravel(by_contour(*np.array([[count, marked, others, 1, draws]], float).T))
    assert (
        exact.error(found, np.array(exact.hypergeometric_logs(count, marked, others, draws))) < 1e-9
    )


@pytest.mark.parametrize("urn", json.loads((REFERENCE / "exact_tiny_urns.json").read_text()))
def test_the_joint_law_and_draws_from_tiny_urns(urn):
    balls, odds = np.array(urn["xi"], float), np.array(urn["omega"], float)
    rng, trials, time = np.random.default_rng(0), 1500, wallenius.FOREVER / odds.min()
    draws = np.array(
        [wallenius.earliest(urn["m"], balls.astype(int), odds, time, rng) for _ in range(trials)]
    )
    for outcome in urn["joint"]:
        x, p = np.array(outcome["x"], float), outcome["p"]
        found = wallenius.log_probability(x[x > 0], balls[x > 0], odds[x > 0], odds @ (balls - x))
        assert found == pytest.approx(math.log(p), abs=1e-10)
        assert stats.binomtest(int((draws == x).all(axis=1).sum()), trials, p).pvalue > 1e-6


def test_poisson_binomial_far_below_the_double_range():
    chances, repeats = np.array([1e-5, 0.02, 0.6]), np.array([150, 40, 7])
    at_most, at_least = exact.log_tails(exact.poisson_binomial(chances.repeat(repeats)))
    table = log_symmetric_sums((chances / (1 - chances))[:, None], repeats, 500)
    below, above = split_table(table, 0, np.arange(199))
    assert at_least[-1] < -1800
    assert max(exact.error(above[:-1], at_least), exact.error(below[1:], at_most)) < 1e-11


@pytest.mark.parametrize("correction", ["bonferroni", "holm", "fdr_bh", "fdr_by"])
@pytest.mark.parametrize("alpha", [0.05, 1])
def test_corrections_count_the_tests_that_are_not_listed(correction, alpha):
    listed = np.random.default_rng(0).random(60).round(1) ** 9 + 1e-9
    listed = np.minimum(listed, 1)
    p = np.append(listed, np.ones(40))
    if correction.startswith("fdr"):
        expected = stats.false_discovery_control(p, method=correction[-2:])
    elif correction == "holm":
        expected = np.array([max(q * (p >= q).sum() for q in p[p <= own]) for own in p])
    else:
        expected = 100 * p
    expected = np.minimum(expected[:60], 1)
    kept, adjusted = significant(np.log(listed), 100, alpha, correction)
    assert kept.tolist() == np.flatnonzero(expected <= alpha).tolist()
    np.testing.assert_allclose(np.exp(adjusted), expected[kept], rtol=1e-12)
