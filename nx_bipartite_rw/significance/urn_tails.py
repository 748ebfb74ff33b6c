"""Tails of the hypergeometric law and of Wallenius' biased one, for any size of urn.

Numbers of balls may be real: each draw then takes a colour in proportion to what is left of it.
"""

import numpy as np

from ..support.arrays import slices
from ..support.iteration import capped
from ..support.types import Array
from .clock_race import Clock, race
from .log_gamma import log_product
from .tails import Split

# Up to this count, adding up terms is quicker than the contour integral, and as accurate.
LONGEST_SERIES = 20_000
# A biased urn is replaced by an unbiased one where that changes a tail by less than this share.
UNBIASED_ERROR = 2e-11


def urn_split(
    count: Array, marked: Array, others: Array, odds: Array | float, draws: Array | float
) -> Split:
    """The law of the marked balls among ``draws``, when each has ``odds`` against any other."""
    count, marked, others, odds, draws = (
        np.asarray(values, float)
        for values in np.broadcast_arrays(count, marked, others, odds, draws)
    )
    rest = draws - count + 1  # that many other balls drawn leave too few marked ones
    marked_left, others_left = marked - (count - 1), others - (rest - 1)
    sure = (count <= 0) | ((others_left <= 0) & (rest > 0))
    result = Split.certain(sure)
    undecided = ~sure & (marked_left > 0) & (rest > 0)
    rivals, unbiased = others, odds == 1
    if not unbiased.all():
        with np.errstate(all="ignore"):  # only in urns that are decided, or far too crowded
            equivalent, error = _unbiased_equivalent(count, marked, others, odds, rest)
        rivals, unbiased = (
            np.where(unbiased, others, equivalent),
            unbiased | (error < UNBIASED_ERROR),
        )
    # With fractional balls the series has signed terms, which behave only in a roomy urn.
    whole = (marked == np.rint(marked)) & (others == np.rint(others)) & (odds == 1)
    by_series = undecided & unbiased & (count <= LONGEST_SERIES) & (others_left > 1)
    by_series &= whole | (rivals > 3 * draws)
    chosen = np.flatnonzero(by_series)
    for part in slices(len(chosen), 4096):
        at = chosen[part]
        result.put(at, _hypergeometric(count[at], marked[at], rivals[at], draws[at]))
    at = np.flatnonzero(undecided & ~by_series)
    if len(at):
        clocks = (marked_left, count, odds), (others_left, rest, np.ones(len(rest)))
        result.put(at, race(*(Clock(*clock).take(at) for clock in clocks)))
    return result


def _unbiased_equivalent(
    count: Array, marked: Array, others: Array, odds: Array, rest: Array
) -> tuple[Array, Array]:
    """How many other balls of the marked ones' odds give the same tail, and the relative error.

    The others matter only through the time that ``rest`` of them take to be drawn. Both urns give
    it the same mean, and in a roomy urn so nearly the same variance that the tail cannot tell.
    See E25 in docs/mathematics.md.
    """
    midway = others - (rest - 1) / 2
    used = rest / midway
    depletion = (rest * rest - 1) / (12 * midway * midway)
    equivalent = midway * (1 + (odds * odds - 1) * depletion) / odds + (rest - 1) / 2
    # Either tail changes by at most this many per cent when that time does by one.
    steepness = count + marked * odds * used
    crowding = (np.maximum(odds, 1) * used) ** 2
    error = crowding * steepness * (steepness / (24 * rest) + crowding / 20)
    return equivalent, np.where(crowding < 1e-3, error, np.inf)


def _hypergeometric(count: Array, marked: Array, others: Array, draws: Array) -> Split:
    """One accurate term, then the ratios of terms, summed away from the mean."""
    upward = count - 0.5 > draws * (marked / (marked + others))
    x = np.where(upward, count, count - 1)
    # The four cells of the 2 × 2 table. A step away from the mean lowers one diagonal.
    drawn, left = draws - x, marked - x
    untouched = others - drawn
    log_first = log_product(drawn, np.ones(1), x) - log_product(others, marked - (x - 1), x)
    log_first -= log_product(left, others - (drawn - 1), drawn)
    cells = np.where(upward, (left, drawn, x, untouched), (x, untouched, left, drawn))

    total, term = np.ones(len(x)), np.ones(len(x))
    active, steps = np.arange(len(x)), np.arange(6.0)[:, None]
    for _ in capped(LONGEST_SERIES, "the hypergeometric series"):
        if not len(active):
            break
        a, b, c, d = cells[:, active]
        terms, divisors = a - steps, c + (steps + 1)
        terms *= b - steps
        divisors *= d + (steps + 1)
        terms /= divisors
        terms[0] *= term[active]
        np.cumprod(terms, axis=0, out=terms)
        total[active] += terms.sum(axis=0)
        term[active] = terms[-1]
        active = active[np.abs(terms[-1]) > 1e-16]
        # Rounds of about equal size stay in the cache and waste few terms.
        steps = steps[-1] + 1 + np.arange(min(max(12_000 // (len(active) + 1), 6), 100))[:, None]
    return Split.from_one(log_first + np.log(total), upward)
