"""The overlap of two rows given their degrees, in independent columns.

The tail is Skovgaard's double saddlepoint approximation with a continuity correction (B7).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import erfcx, expit, log_ndtr

from ..significance.tails import Split
from ..support.arrays import slices
from ..support.iteration import capped
from ..support.types import Array
from .column_subsets import Pairs

CELLS_AT_ONCE = 1 << 16
# Nearer to the mean than this many deviations, the formula is 0 / 0 and is interpolated.
NEAR_MEAN = 0.02


class Columns(NamedTuple):
    """The cumulant function of how many columns hold just one of two rows, and both.

    Its arguments are the logs of factors on the weights of those two outcomes.
    """

    neither: Array  # odds against just one, by kind and pair
    both: Array
    repeats: Array

    def take(self, pairs: Array) -> "Columns":
        return Columns(
            self.neither.take(pairs, axis=1), self.both.take(pairs, axis=1), self.repeats
        )

    def _tilted(self, log_one: Array, log_both: Array) -> tuple[Array, Array]:
        both = self.both * np.exp(log_both - log_one)
        total = self.neither * np.exp(-log_one)
        total += both
        total += 1
        return total, both

    def value(self, log_one: Array, log_both: Array) -> Array:
        logs = np.log(self._tilted(log_one, log_both)[0])
        value: Array = self.repeats @ logs + self.repeats.sum() * log_one
        return value

    def moments(self, log_one: Array, log_both: Array) -> tuple[Array, ...]:
        """The two means, then the variance of the first, the covariance and that of the second."""
        one, both = self._tilted(log_one, log_both)
        both *= np.reciprocal(one, out=one)
        ones, boths, cross = self.repeats @ one, self.repeats @ both, self.repeats @ (one * both)
        one *= one
        both *= both
        return ones, boths, ones - self.repeats @ one, -cross, boths - self.repeats @ both

    def pieces(self, size: int) -> list[slice]:
        return slices(size, max(256, CELLS_AT_ONCE // len(self.repeats)))


def _newton(
    derivatives: Callable[..., tuple[Array, ...]], columns: Columns, start: Array, data: Array
) -> tuple[Array, Array]:
    """For each pair, the minimum of a convex function of two numbers, and its determinant there."""
    found, active = np.empty((3, start.shape[1])), np.arange(start.shape[1])
    point = start.copy()
    for _ in capped(2000, "a saddlepoint"):
        if not len(active):
            break
        g1, g2, h11, h12, h22 = derivatives(columns, *point, *data)
        determinant = h11 * h22 - h12 * h12
        # Far from the minimum the function can be flat, and its curvature all rounding error.
        ridge = 1e-6 * (np.abs(g1) + np.abs(g2))
        h11, h22 = h11 + ridge, h22 + ridge
        step = np.array([h12 * g2 - h22 * g1, h12 * g1 - h11 * g2]) / (h11 * h22 - h12 * h12)
        size = np.abs(step).sum(axis=0) + 1e-300
        point += step * (np.minimum(np.log1p(size), 3) / size)  # sure to go downhill
        if not (moving := size > 1e-5).all():
            found[:2, active], found[2, active] = point, determinant
            at = np.flatnonzero(moving)
            active, columns, point, data = active[at], columns.take(at), point[:, at], data[:, at]
    return found[:2], found[2]


def _joint(a: Array, b: Array, log_share_u: Array, log_share_v: Array) -> tuple[Array, Array]:
    """The factors on one and both, in logs, when the odds of u and v grow by e^a and e^b."""
    return np.logaddexp(a + log_share_u, b + log_share_v), a + b


def _given_degrees(columns: Columns, a: Array, b: Array, *data: Array) -> tuple[Array, ...]:
    k_u, k_v, log_share_u, log_share_v = data
    one, both, v11, v12, v22 = columns.moments(*_joint(a, b, log_share_u, log_share_v))
    lead = a + log_share_u - b - log_share_v
    p, q = expit(lead), expit(-lead)
    split = p * q * one
    curvature = (p * p * v11 + 2 * p * v12 + v22 + split, p * q * v11 + v12 + v22 - split,
                 q * q * v11 + 2 * q * v12 + v22 + split)  # fmt: skip
    return p * one + both - k_u, q * one + both - k_v, *curvature


def _given_counts(
    columns: Columns, log_one: Array, log_both: Array, ones: Array, boths: Array
) -> tuple[Array, ...]:
    one, both, *curvature = columns.moments(log_one, log_both)
    return one - ones, both - boths, *curvature


class Saddlepoint:
    """The laws of the overlap of some pairs of rows."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs, self._columns = pairs, Columns(pairs.neither, pairs.both, pairs.repeats)
        self._point, (self._value, self._determinant) = np.zeros((2, 2, len(pairs.least)))
        self._centres = pairs.least.copy()
        undecided = np.flatnonzero(pairs.least < pairs.most)
        for part in self._columns.pieces(len(undecided)):
            self._centre(undecided[part])
        self.mean: Array = self._centres.clip(pairs.least, pairs.most)

    def _centre(self, at: Array) -> None:
        """The minimum over the two rows' own odds, and the mean overlap there."""
        columns = self._columns.take(at)
        degrees, shares = self._pairs.degrees[:, at], self._pairs.log_shares[:, at]
        (a, b), self._determinant[at] = _newton(
            _given_degrees, columns, np.zeros((2, len(at))), np.vstack([degrees, shares])
        )
        self._point[:, at] = joint = _joint(a, b, *shares)
        self._value[at] = columns.value(*joint) - a * degrees[0] - b * degrees[1]
        self._centres[at] = columns.moments(*joint)[1]

    def split(self, count: Array, which: Array) -> Split:
        result = Split.certain(sure := count <= self._pairs.least[which])
        undecided = np.flatnonzero(~sure & (count <= self._pairs.most[which]))
        for part in self._columns.pieces(len(undecided)):
            at = undecided[part]
            shared, pair = count[at] - 0.5, which[at]
            w, shift, deviation = self._deviate(shared, pair)
            if (near := np.abs(w) < NEAR_MEAN).any():
                step = 3 * NEAR_MEAN * deviation[near]
                sides = [self._deviate(shared[near] + s, pair[near])[:2] for s in (-step, step)]
                w[near], shift[near] = np.mean(sides, axis=0)
            # The normal tail at w + shift, to first order in logs (B8). The usual r* formula keeps
            # the second order, which makes an unlikely overlap of 1 many times too unlikely.
            hazard = np.sqrt(2 / np.pi) / erfcx(np.abs(w) / np.sqrt(2))
            log_tail = log_ndtr(-np.abs(w)) - np.where(w > 0, shift, -shift) * hazard
            result.put(at, Split.from_one(log_tail, w > 0))
        return result

    def _deviate(self, shared: Array, pair: Array) -> tuple[Array, Array, Array]:
        """The leading normal deviate w, its correction, and the local standard deviation."""
        # The single columns divide binomially between u and v, so only their sum needs solving.
        only, centre = self._pairs.degrees[:, pair] - shared, self._centres[pair]
        ones, excess, columns = only.sum(axis=0), shared - centre, self._columns.take(pair)
        start = self._point[:, pair] + np.log([ones / (ones + 2 * excess), shared / centre])
        point, determinant = _newton(_given_counts, columns, start, np.array([ones, shared]))
        tilts = np.log(only / ones) - self._pairs.log_shares[:, pair]
        gamma = point[1] - 2 * point[0] - tilts.sum(axis=0)
        value = columns.value(*point) - point[0] * ones - point[1] * shared
        value -= (only * tilts).sum(axis=0)
        deviation = np.sqrt(determinant * only[0] * only[1] / ones / self._determinant[pair])
        w = np.sign(gamma) * np.sqrt(2 * np.maximum(self._value[pair] - value, 0))
        # Stirling's next terms for the smallest counts, which cancel unless the tail is steep.
        stirling = (1 / (12 * np.maximum(only + excess, 0.5)) + 1 / (24 * only)).sum(axis=0)
        gain = np.tanh(np.maximum(gamma, 0) / 2) ** 2 * stirling
        gain += self._pairs.others_gain(excess, pair)
        with np.errstate(divide="ignore", invalid="ignore"):
            return w, (np.log(2 * np.sinh(gamma / 2) * deviation / w) - gain) / w, deviation
