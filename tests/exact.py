"""Slow, plain references for the distributions, by routes that the package does not take."""

import itertools

import mpmath
import numpy as np
from scipy.special import gammaln


def hypergeometric_logs(count, marked, others, draws):
    """log P(X < count) and log P(X ≥ count), adding terms in 60 digits."""
    with mpmath.workdps(60):
        marked, others, draws = map(mpmath.mpf, (marked, others, draws))
        upward = count > draws * marked / (marked + others)
        x = count if upward else count - 1
        term = mpmath.binomial(marked, x) * mpmath.binomial(others, draws - x)
        total = term = term / mpmath.binomial(marked + others, draws)
        while abs(term) > total * 1e-25:
            if upward:
                term *= (marked - x) * (draws - x) / ((x + 1) * (others - draws + x + 1))
            else:
                term *= x * (others - draws + x) / ((marked - x + 1) * (draws - x + 1))
            total, x = total + term, x + (1 if upward else -1)
        logs = float(mpmath.log1p(-total)), float(mpmath.log(total))
    return logs if upward else logs[::-1]


def draw_by_draw(marked, others, odds, draws):
    """The log law of the marked count, following the urn one draw at a time."""
    law = np.zeros(1)
    for drawn in range(draws):
        x = np.arange(drawn + 1)
        weights = odds * np.maximum(marked - x, 0), np.maximum(others - (drawn - x), 0)
        with np.errstate(divide="ignore"):
            hit, miss = (law + np.log(w / np.maximum(sum(weights), 1e-300)) for w in weights)
        law = np.logaddexp(np.append(miss, -np.inf), np.append(-np.inf, hit))
    return law


def wallenius_log_term(x, marked, others, odds, draws):
    """log P(X = x) from Wallenius' own integral, in 50 digits."""
    with mpmath.workdps(50):
        x, marked, others, odds, draws = map(mpmath.mpf, (x, marked, others, odds, draws))
        left = odds * (marked - x) + others - (draws - x)
        parts = (x, odds / left), (draws - x, 1 / left)

        def log_integrand(s):
            t = mpmath.exp(s)
            return s - t + sum(n * mpmath.log(-mpmath.expm1(-rate * t)) for n, rate in parts)

        low, high = mpmath.mpf(-1), mpmath.log(draws + 2)
        for _ in range(50):
            t = mpmath.exp(peak := (low + high) / 2)
            rising = 1 - t + sum(n * rate * t / mpmath.expm1(rate * t) for n, rate in parts) > 0
            low, high = (peak, high) if rising else (low, peak)
        height, width = log_integrand(peak), 1 / mpmath.sqrt(-mpmath.diff(log_integrand, peak, 2))
        cuts = [peak + width * k for k in (-60, -25, -12, -6, -3, 0, 3, 6, 12, 25)]
        with mpmath.workdps(30):
            area = mpmath.quad(
                lambda s: mpmath.exp(log_integrand(s) - height),
                cuts,
                method="gauss-legendre",
                maxdegree=3,
            )
        ways = mpmath.binomial(marked, x) * mpmath.binomial(others, draws - x)
        return float(mpmath.log(ways * area) + height)


def overlap_by_rows(degrees, sums):
    """The log law of the first two rows' overlap in a few columns, by adding the other rows."""
    sums, rows = np.array(sums), len(degrees)
    flipped = 2 * sums > rows  # there the zeros are counted, which are fewer
    room = np.where(flipped, rows - sums, sums)
    every = np.array(list(itertools.product((0, 1), repeat=len(sums))))
    choices = [every[every.sum(axis=1) == degree] for degree in degrees]
    ways = np.zeros(room + 1)
    ways.flat[0] = 1
    for patterns in choices[2:]:
        before, ways = ways / ways.max(), np.zeros_like(ways)
        for cells in patterns ^ flipped:
            ways[tuple(slice(x, None) for x in cells)] += before[
                tuple(map(slice, room + 1 - cells))
            ]
    first, second = choices[:2]
    rest = room - (first ^ flipped)[:, None] - (second ^ flipped)
    fits = (rest >= 0).all(axis=2)
    law = np.bincount((first @ second.T)[fits], ways[tuple(rest[fits].T)], min(degrees[:2]) + 1)
    with np.errstate(divide="ignore"):
        return np.log(law / law.sum())


def poisson_binomial(chances):
    """The log law of a sum of independent coins."""
    law = np.zeros(1)
    with np.errstate(divide="ignore"):
        for p in chances:
            law = np.logaddexp(
                np.append(law + np.log1p(-p), -np.inf), np.append(-np.inf, law + np.log(p))
            )
    return law


def log_tails(law):
    """log P(X ≤ a) and log P(X ≥ a) for each a."""
    return np.logaddexp.accumulate(law), np.logaddexp.accumulate(law[::-1])[::-1]


def error(found, expected):
    """Relative error of p, or of log p below the double range."""
    found, expected = np.broadcast_arrays(found, expected)
    differ = found != expected
    scale = np.where(expected[differ] < -708, -expected[differ], 1)
    return np.max(np.abs(found[differ] - expected[differ]) / scale, initial=0)


def overlap_in_small_columns(degrees, sums):
    """The log law of the overlap of rows 0 and 1 over all matrices with sums of 1 and 2.

    Such a matrix is a loop-free pairing of stubs, once a further row fills the columns of one.
    Merge the other rows one by one, keeping count of the ways to leave each number of stubs open;
    the pair must then take all the open ones.
    """
    k_u, k_v, *others = *degrees, list(sums).count(1)
    ways = np.zeros(1)
    for k in sorted(others):
        before, joined = np.arange(len(ways))[:, None], np.arange(k + 1)
        with np.errstate(invalid="ignore"):
            terms = ways[:, None] + gammaln(before + 1) - gammaln(before - joined + 1)
        terms -= gammaln(joined + 1) + gammaln(k - joined + 1)
        possible, ways = joined <= before, np.full(len(ways) + k, -np.inf)
        np.logaddexp.at(ways, (before + k - 2 * joined)[possible], terms[possible])
    s = np.arange(min(k_u, k_v) + 1)
    stubs = k_u + k_v - 2 * s
    law = np.append(ways, np.full(k_u + k_v, -np.inf))[stubs] + gammaln(stubs + 1)
    law -= gammaln(s + 1) + gammaln(k_u - s + 1) + gammaln(k_v - s + 1)
    return law - np.logaddexp.reduce(law)


def overlap_by_columns(degrees, sums):
    """The log law of the overlap of rows 0 and 1 over all matrices with these margins.

    Columns are added one at a time to a dense table of every row's degree so far and the overlap.
    """
    ways = np.zeros((*np.add(degrees, 1), min(degrees[:2]) + 1))
    ways[(0,) * ways.ndim] = 1
    for t in sums:
        before, ways = ways / ways.max(), np.zeros_like(ways)
        for rows in itertools.combinations(range(len(degrees)), t):
            grows = [row in rows for row in range(len(degrees))] + [rows[:2] == (0, 1)]
            source = tuple(slice(-1 if step else None) for step in grows)
            ways[tuple(slice(int(step), None) for step in grows)] += before[source]
    with np.errstate(divide="ignore"):
        return np.log(ways[tuple(degrees)] / ways[tuple(degrees)].sum())
