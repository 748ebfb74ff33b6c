"""Corrections on cases that stand for many tests, and the discrete false discovery rate."""

import numpy as np
import pytest
from scipy import stats

from nx_bipartite_rw.backbone.class_laws import GivenLaws
from nx_bipartite_rw.significance import discrete
from nx_bipartite_rw.significance.corrections import CORRECTIONS, significant
from nx_bipartite_rw.significance.tails import Split

TRIALS, CHANCES, REPEATS = (
    np.array([1, 3, 8, 20]),
    np.array([0.02, 0.1, 0.05, 0.4]),
    np.array([500, 40, 7, 3]),
)


def ladders(alternative="greater", tests=550):
    def laws_at(at):
        def split(count, which):
            law = stats.binom(TRIALS[at][which], CHANCES[at][which])
            return Split(law.logcdf(count - 1), law.logsf(count - 1))

        return GivenLaws(TRIALS[at] * CHANCES[at], split)

    return discrete.Ladders(laws_at, REPEATS, TRIALS, tests, alternative)


def chance_of_reaching(levels, alternative):
    """Σ P(p ≤ t) over all tests, from each law's masses."""
    counts, law = np.arange(21), stats.binom(TRIALS[:, None], CHANCES[:, None])
    lower, upper = law.cdf(counts), law.sf(counts - 1)
    p = {"greater": upper, "less": lower}.get(alternative, 2 * np.minimum(lower, upper))
    return (law.pmf(counts) * (p <= levels[:, None, None])).sum(axis=2) @ REPEATS


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_a_case_counts_as_its_repeats(correction):
    rng = np.random.default_rng(0)
    log_p, repeats = -rng.exponential(5, 30), rng.integers(1, 9, 30)
    kept, adjusted = significant(log_p, 200, 0.05, correction, repeats)
    each, expected = significant(log_p.repeat(repeats), 200, 0.05, correction)
    assert 0 < len(kept) < 30
    assert kept.repeat(repeats[kept]).tolist() == np.arange(30).repeat(repeats)[each].tolist()
    np.testing.assert_allclose(adjusted.repeat(repeats[kept]), expected)


@pytest.mark.parametrize("alternative", ["greater", "less", "two-sided"])
def test_the_charge_is_the_chance_of_reaching_the_level(alternative):
    levels = np.geomspace(1e-7, 0.3, 50)
    expected = np.maximum(
        chance_of_reaching(levels, alternative), levels / (2 if "-" in alternative else 1)
    )
    found = ladders(alternative).share(np.log(levels)) * levels * 550
    np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_tests_without_a_ladder_are_charged_in_full(monkeypatch):
    levels = np.geomspace(1e-7, 0.3, 50)
    due = chance_of_reaching(levels, "greater")
    found = ladders(tests=600).share(np.log(levels)) * levels * 600
    np.testing.assert_allclose(found, due + 50 * levels, rtol=1e-6)
    monkeypatch.setattr(discrete, "RUNGS", 2)
    found = ladders().share(np.log(levels)) * levels * 550
    assert (found >= due).all()
    assert found[0] == pytest.approx(10 * levels[0])
    assert ladders().share(np.array([-1e4])) == 1


def test_a_p_value_is_charged_its_own_rung_despite_rounding():
    log_p = np.log([0.02]) - 1e-7
    assert not len(significant(log_p, 550, 0.5, "fdr", None, ladders())[0])
