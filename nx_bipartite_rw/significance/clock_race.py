"""The chance that one group of exponential clocks finishes before another.

Give each ball of a biased urn an exponential clock. At least a marked balls are among the first m
drawn when the a-th marked clock rings before the (m − a + 1)-th of the others. Each of these two
times is a sum of independent exponentials, so the Laplace transform of their difference is a
ratio of gamma functions. Inverting it along a contour through its saddle point takes a few dozen
points at any size, and is as accurate far out in a tail as near the middle. Equation numbers
are those of docs/mathematics.md.
"""

from typing import Any, NamedTuple

import numpy as np

from ..support.arrays import slices
from ..support.iteration import capped, unsettled
from ..support.types import Array
from .log_gamma import log_product
from .tails import Split

# The contour is saddle + STRETCH · width · (i sinh u − bend (cosh u − 1)), with u = 0, STEP, ...
STRETCH, STEP, MOST_BEND = 2.5, 0.08, 0.5
FIRST_POINTS, FURTHER_POINTS = 26, 10
NEGLIGIBLE, COARSE_ERROR = 1e-11, 1e-5
MOST_HALVINGS, MOST_ROUNDS = 10, 100_000


class Clock(NamedTuple):
    """A sum of ``size`` exponentials with the rates ``speed * (slowest + k)``, k < size."""

    slowest: Array
    size: Array
    speed: Array

    def take(self, which: Any) -> "Clock":
        return Clock(*(values[which] for values in self))

    def tilted(self, s: Array) -> "Clock":
        return self._replace(slowest=self.slowest + s / self.speed)

    def log_transform(self, s: Array) -> Array:
        """log E exp(−s T) (E23)."""
        return -log_product(s / self.speed, self.slowest, self.size)

    def moments(self) -> tuple[Array, Array]:
        """The mean and variance, near enough to place the contour."""
        first, rest = self.slowest, self.size - 1
        mean = 1 / first + np.log1p(rest / (first + 0.5))
        variance = 1 / first**2 + rest / (first + 0.5) / (first + rest + 0.5)
        return mean / self.speed, variance / self.speed**2

    def skewness(self, width: Array) -> Array:
        """About Σ (width / rate)³."""
        first, rest, unit = self.slowest, self.size - 1, width / self.speed
        near, far = unit / (first + 0.5), unit / (first + rest + 0.5)
        total: Array = (unit / first) ** 3 + rest * near * far * (near + far) / 2
        return total


def race(marked: Clock, others: Clock) -> Split:
    """``above`` is the log chance that ``marked`` finishes first (E22)."""
    upset = marked.moments()[0] > others.moments()[0]
    both = np.array([marked, others])
    slower, quicker = (Clock(*clock) for clock in np.where(upset, both, both[::-1]))
    log_p = np.empty(len(upset))
    for part in slices(len(upset), 600):  # small enough for the processor's cache
        log_p[part] = _log_chance_of_upset(slower.take(part), quicker.take(part))
    return Split.from_one(log_p, upset)


def _log_chance_of_upset(winner: Clock, loser: Clock, step: float = STEP, lean: float = 1) -> Array:
    """log of (1 / 2πi) ∫ E exp(s (T_loser − T_winner)) ds / s, by the trapezoidal rule (E24)."""
    if step < STEP / 2**MOST_HALVINGS:
        raise unsettled(MOST_HALVINGS, "the step of Wallenius' integral")
    saddle, width, tilted_winner, tilted_loser = _saddle_point(winner, loser)
    peak = winner.log_transform(saddle) - tilted_loser.log_transform(saddle)
    # Where a few near poles skew the integrand it oscillates, and dies out by leaning their way.
    unit = 1 / np.sqrt(tilted_winner.moments()[1] + tilted_loser.moments()[1])
    skew = tilted_winner.skewness(unit) - tilted_loser.skewness(unit)
    bend = lean * MOST_BEND * np.tanh(2 * skew)
    odd, even = np.zeros(len(saddle)), np.full(len(saddle), 0.5)
    active, astray = np.arange(len(saddle)), np.zeros(len(saddle), bool)
    u = step * np.arange(1, FIRST_POINTS + 1)
    for _ in capped(MOST_ROUNDS, "Wallenius' integral"):
        if not len(active):
            break
        at = active[:, None]
        shift = STRETCH * width[at] * (1j * np.sinh(u) - bend[at] * (np.cosh(u) - 1))
        exponent = tilted_winner.take(at).log_transform(shift)
        exponent += tilted_loser.take(at).log_transform(-shift)
        exponent.real = np.minimum(exponent.real, 10)
        terms = np.exp(exponent) / (1 + shift / saddle[at])
        sizes = np.abs(terms)
        astray[active] = (np.diff(sizes) > 1e-4 * NEGLIGIBLE).any(axis=1)
        terms *= np.cosh(u) + 1j * bend[at] * np.sinh(u)
        odd[active] += terms.real[:, ::2].sum(axis=1)
        even[active] += terms.real[:, 1::2].sum(axis=1)
        active = active[(np.abs(terms[:, -1]) > NEGLIGIBLE) & ~astray[active]]
        further = max(FURTHER_POINTS, 2 * (100 // max(len(active), 1)))  # few urns: fewer rounds
        u = u[-1] + step * np.arange(1, min(further, 6 * FURTHER_POINTS) + 1)
    # Every other point is the same rule at twice the step, and halving a step squares the error.
    rough = ~astray & (np.abs(odd - even) > COARSE_ERROR * (odd + even))
    total = np.where(rough | astray, 1, odd + even)
    log_p: Array = peak + np.log(total * (step * STRETCH / np.pi) * width / saddle)
    # A bent contour can stray to where the integrand grows again; a straight one cannot.
    for again, new_lean in (rough, lean), (astray, lean / 2):
        if again.any():
            log_p[again] = _log_chance_of_upset(
                winner.take(again), loser.take(again), step / 2, new_lean
            )
    return log_p


def _saddle_point(winner: Clock, loser: Clock) -> tuple[Array, Array, Clock, Clock]:
    """Where the integrand is least between the pole at 0 and the loser's first; its width there."""
    limit = loser.slowest * loser.speed
    low, high = -np.log(loser.size + 1), np.log(winner.size + 2)
    logit = np.zeros(len(limit))  # of the saddle's share of the way to that pole
    for _ in capped(1000, "the saddle point of Wallenius' integral"):
        saddle, left = limit / (1 + np.exp(-logit)), 1 / (1 + np.exp(logit))
        clocks = winner.tilted(saddle), loser._replace(slowest=loser.slowest * left)
        (mean, variance), (other_mean, other_variance) = clocks[0].moments(), clocks[1].moments()
        mean, variance = mean + 1 / saddle, variance + 1 / saddle**2
        width = 1 / np.sqrt(variance + other_variance)
        moving = (np.abs(mean - other_mean) * width > 0.02) & (high - low > 1e-13)
        if not moving.any():
            break
        low, high = np.where(mean > other_mean, (logit, high), (low, logit))
        slope = saddle * left * (variance / mean + other_variance / other_mean)
        newton = logit + np.log(mean / other_mean) / slope
        step = np.where((low < newton) & (newton < high), newton, (low + high) / 2)
        logit = np.where(moving, step, logit)
    return saddle, width, *clocks
