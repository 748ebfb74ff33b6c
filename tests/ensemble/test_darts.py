"""The two shortcuts by which a sample's darts find their balls."""

import numpy as np
import pytest

from nx_bipartite_rw.ensemble.sampling import _balls_hit, _first_above
from nx_bipartite_rw.ensemble.urn import factored_urn
from nx_bipartite_rw.support.pairs import PairSpace


@pytest.mark.parametrize("seed", range(20))
def test_the_table_finds_what_a_search_finds(seed):
    rng = np.random.default_rng(seed)
    rising = np.cumsum(rng.random(rng.integers(1, 300)) ** rng.choice([1, 30]))
    values = np.append(rng.random(rng.integers(2000)) * 1.1 * rising[-1], rising[::3])
    assert np.array_equal(_first_above(rising, values), rising.searchsorted(values, "right"))


@pytest.mark.parametrize(("balls", "darts"), [(1, 4), (5, 1), (5, 2), (5, 7)])
def test_darts_in_one_ball_count_once(balls, darts):
    size = 200
    space = PairSpace((size, size), ordered=True, loops=True)
    urn = factored_urn(space, np.full(size, float(balls)), np.ones(size))
    keys, hit = _balls_hit(urn, np.arange(size**2).repeat(darts), np.random.default_rng(0))
    assert np.array_equal(keys, np.arange(size**2))
    assert hit.mean() == pytest.approx(balls * (1 - (1 - 1 / balls) ** darts), abs=0.02)
