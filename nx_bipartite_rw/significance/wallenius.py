"""Wallenius' law for many colours: its probability, its mean and draws from it."""

import numpy as np
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import exprel

from ..support.iteration import capped
from ..support.types import Array
from .log_gamma import log_binomial, log_complement

# exp(−FOREVER) is zero in double precision: by this time every clock of rate 1 has rung.
FOREVER = 750.0


def log_probability(counts: Array, balls: Array, odds: Array, weight_left: float) -> float:
    """log of Π C(balls, counts) ∫ exp(−t) Π (1 − exp(−t odds / weight_left))^counts dt.

    Only colours that were drawn need be listed. ``weight_left`` is Σ odds · (balls − counts) over
    all colours. See E21 in docs/mathematics.md.
    """
    ways = float(log_binomial(balls, counts).sum())
    if weight_left <= 0 or not len(counts):
        return ways
    rates, group = np.unique(odds / weight_left, return_inverse=True)
    drawn = np.bincount(group, counts)
    draws = drawn.sum()

    def log_integrand(log_t: float) -> float:
        return float(log_t - np.exp(log_t) + drawn @ log_complement(-rates * np.exp(log_t)))

    def slope(t: float) -> float:
        return float(1 - t + drawn @ (1 / exprel(rates * t)))

    peak = np.log(brentq(slope, 0.5, draws + 2))
    height = log_integrand(peak)
    # The integrand is log-concave, so doubling the distance from the peak soon finds its ends.
    cuts = [peak]
    for distance in -2 / np.sqrt(draws + 1), 2 / np.sqrt(draws + 1):
        for _ in capped(100, "the range of the likelihood's integral"):
            if log_integrand(peak + distance / 2) <= height - 40:
                break
            cuts.append(peak + distance)
            distance *= 2
        cuts.append(peak + distance / 2)
    cuts = np.unique(cuts).tolist()
    tolerance = max(1e-11, 1e-14 * abs(height))  # the integrand's own rounding
    area = quad(
        lambda log_t: np.exp(log_integrand(log_t) - height),
        *(cuts[0], cuts[-1]),
        points=cuts[1:-1],
        epsabs=0,
        epsrel=tolerance,
        limit=200,
    )[0]
    return ways + height + float(np.log(area))


def time_to_draw(draws: float, balls: Array, odds: Array) -> float:
    """The t at which Σ balls · (1 − exp(−odds · t)) = draws: its terms are the means (E6)."""
    live = (balls > 0) & (odds > 0)
    balls, odds = balls[live], odds[live]
    if draws <= 0:
        return 0.0
    latest = FOREVER / odds.min()

    def excess(log_t: float) -> float:
        return float(balls @ -np.expm1(-odds * np.exp(log_t)) - draws)

    if excess(np.log(latest)) <= 0:
        return float(latest)
    earliest = draws / (balls @ odds) / 2
    return float(np.exp(brentq(excess, np.log(earliest), np.log(latest), xtol=1e-15)))


def rung_by(time: float, balls: Array, odds: Array, rng: np.random.Generator) -> Array:
    """How many of each colour's clocks have rung. ``balls`` are whole, but may exceed int64."""
    chance = -np.expm1(-odds * time)
    # NumPy's binomial works with 1 − p. Below 1e-9 the Poisson law is nearer the truth than that.
    rare = chance < 1e-9
    rung = rng.poisson(np.where(rare, balls * chance, 0))
    left = np.where(rare, 0, balls)
    while left.any():
        batch = np.minimum(left, 2.0**62)
        rung += rng.binomial(batch.astype(np.int64), chance)
        left -= batch
    return rung


def earliest(draws: int, rung: Array, odds: Array, time: float, rng: np.random.Generator) -> Array:
    """Of the clocks that rang by ``time``, the first ``draws``: found by halving the time."""
    taken = np.zeros(len(rung), np.int64)
    colours = np.arange(len(rung))
    for _ in capped(2200, "the time of the last draw"):  # more halvings than a double has
        if not 0 < draws < rung.sum():
            break
        colours, rung = colours[rung > 0], rung[rung > 0]
        time /= 2
        early = rng.binomial(rung, 1 / (1 + np.exp(-odds[colours] * time)))
        if early.sum() <= draws:
            taken[colours] += early
            draws, rung = draws - int(early.sum()), rung - early
        else:
            rung = early
    if draws:
        taken[colours] += rung
    return taken
