"""Columns as random subsets: one of sum t holds the rows S with weight Π x_i over S (B2).

Given its margins such a matrix is uniform, for any x. Here x is fitted to the degrees. Each chance
is that of a sum of coins, which a short Fourier sum gives to rounding error (B4).
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh_tridiagonal
from scipy.special import expit

from ..significance.tabulated import tilt_to_mean
from ..support.iteration import capped
from ..support.memory import require_room
from ..support.types import Array
from .configuration import Layer, newton_steps

ANGLES, CLASSES_AT_ONCE = 16, 16
# A sum of coins with this variance has a smooth law, which can be read between whole numbers.
SMOOTH_VARIANCE = 6
# A normal density with this variance peaks at 1, as the chance of a certain count does.
LEAST_VARIANCE = 1 / (2 * np.pi)
NOISE = 1e-14
# Odds beyond this are cut, so that nearly nested data does not overflow.
WIDEST_LOG_ODDS = 60


class Pairs(NamedTuple):
    """What the overlap of some pairs of rows depends on. Pairs run along the last axis."""

    degrees: Array  # of u and of v
    least: Array
    most: Array
    repeats: Array  # of each kind of column
    neither: Array  # for each kind, the odds that it holds neither row against just one
    both: Array
    log_shares: Array  # the chances that a column's one row is u, and v
    others: int  # rows
    freedom: Array  # the summed variance of their degrees

    def others_gain(self, excess: Array, pair: Array) -> Array:
        """The log of how much an overlap above the mean helps the others to their degrees (B5)."""
        if self.others < 2:
            return np.zeros(excess.shape)
        freedom, floor = self.freedom[pair], self.others * LEAST_VARIANCE
        left = np.maximum(freedom - 2 * excess / self.others, 0)
        gain: Array = (self.others - 1) / 2 * np.log((freedom + floor) / (left + floor))
        return gain


class ColumnSubsets:
    """The fitted columns of one layer. Its tables have a row for each kind of column."""

    def __init__(self, layer: Layer, whole_kinds: bool) -> None:
        self._layer, self._sizes = layer, layer.sizes.astype(float)
        kinds = np.array([layer.sums, layer.repeats, layer.log_y], float)
        self._sums, self._repeats, self._log_y = kinds if whole_kinds else _fewer(layer, kinds)
        require_room(
            64 * ANGLES * len(self._sums) * len(self._sizes),
            "the conditional null of so nearly nested a graph",
            "Use null='fixedrow'",
        )
        self._log_x = layer.log_x
        for _ in capped(1000, "the fit of the conditional null"):
            held, lacked = self._chances()
            step = self._step(layer.degrees - self._repeats @ held, held * lacked)
            if (size := np.ptp(step)) < 1e-6:
                break
            self._log_x = self._log_x + step * (np.log1p(size) / size)
        self._variance = held * lacked
        self._by_row = self._repeats @ self._variance
        centre = self._repeats @ (held * self._variance) / self._by_row
        self._spread = self._variance * (held - centre) / (self._by_row + LEAST_VARIANCE)

    def _chances(self) -> tuple[Array, Array]:
        """That a column holds a row of each class, and that it lacks it."""
        self._log_y = tilt_to_mean(self._log_x[None], self._sizes, self._sums, self._log_y)
        logits = self._log_y[:, None] + self._log_x
        p, q = expit(logits), expit(-logits)
        period = np.maximum(9.2 * np.sqrt((p * q) @ self._sizes), 2 * ANGLES)
        angles = 2 * np.pi * (np.arange(ANGLES) + 0.5) / period[:, None]
        turn = np.exp(1j * angles)
        coins = q[:, :, None] + p[:, :, None] * turn[:, None]
        everyone = np.exp(self._sizes @ np.log(coins) - 1j * self._sums[:, None] * angles)
        # For the other rows to sum to t, t − 1 and t − 2.
        self._terms = np.stack([everyone, everyone * turn, everyone * turn * turn], axis=1)
        self._terms /= everyone.real.sum(axis=1)[:, None, None]
        self._without = 1 / coins
        others = np.maximum((self._without @ self._terms[:, :2].swapaxes(1, 2)).real, NOISE)
        return p * others[:, :, 1], q * others[:, :, 0]

    def _step(self, gap: Array, variance: Array) -> Array:
        """Newton's, with Hájek's covariances scaled to have the true trace."""
        total = variance @ self._sizes
        scale = self._repeats / np.maximum(1 - variance**2 @ self._sizes / total**2, 0.25)
        curvature = self._sizes[:, None] * variance.T * scale
        gap = gap * self._sizes
        gap -= curvature.sum(axis=1) * (gap.sum() / curvature.sum())
        return newton_steps(curvature, gap, np.zeros(len(scale)))[0]

    def _of_others(self, values: Array, u: Array, v: Array) -> Array:
        """The sum of values by class over all rows but a pair's own."""
        total: Array = (values @ self._sizes)[..., None] - values.take(u, -1) - values.take(v, -1)
        return total

    def pairs(self, u: Array, v: Array) -> Pairs:
        layer, rows = self._layer, self._layer.rows
        k_u, k_v = degrees = layer.degrees[np.array([u, v])].astype(float)
        free = layer.repeats.sum()
        never_both, never_neither = (layer.repeats[layer.sums == t].sum() for t in (1, rows - 1))
        lead = (self._log_x[u] - self._log_x[v]).clip(-WIDEST_LOG_ODDS, WIDEST_LOG_ODDS)
        freedom = self._of_others(self._by_row, u, v)
        return Pairs(
            degrees,
            np.maximum(k_u + k_v - free, 0),
            np.minimum(np.minimum(k_v, free - never_both), k_u + k_v - never_neither),
            self._repeats,
            *self._odds(u, v),
            -np.logaddexp(0, [-lead, lead]),
            rows - 2,
            freedom * (1 - 2 / max((rows - 1) * (rows - 2), 2)),  # once u and v are placed
        )

    def _odds(self, u: Array, v: Array) -> tuple[Array, Array]:
        """From the chances that the other rows fill the rest of a column (B3)."""
        rest = np.empty((len(self._sums), 3, len(u)))
        order = np.argsort(v, kind="stable")
        new = np.flatnonzero(np.diff(v[order], prepend=-1))
        for at in np.split(order, new[CLASSES_AT_ONCE::CLASSES_AT_ONCE]):
            rest[:, :, at] = self._rest(u[at], v[at])
        np.maximum(rest, NOISE, out=rest)
        log_either = np.logaddexp(self._log_x[u], self._log_x[v])
        # Fixing the others' degrees too makes some columns likelier places for the pair (B5).
        others = self._layer.rows - 2
        spread = self._of_others(self._spread, u, v) * (1 + 1 / others if others > 1 else 0)
        spread /= self._of_others(self._variance, u, v) + 1e-3
        log_y = self._log_y[:, None] - spread
        logs = np.array([-log_either - log_y, self._log_x[u] + self._log_x[v] - log_either + log_y])
        neither, both = np.exp(logs.clip(-WIDEST_LOG_ODDS, WIDEST_LOG_ODDS, out=logs), out=logs)
        neither *= rest[:, 0] / rest[:, 1]
        both *= rest[:, 2] / rest[:, 1]
        neither[self._sums == self._layer.rows - 1], both[self._sums == 1] = 0, 0
        return neither, both

    def _rest(self, u: Array, v: Array) -> Array:
        """For each kind, three sums over the angles, as one matrix product of real parts."""
        (firsts, first), (seconds, second) = (np.unique(x, return_inverse=True) for x in (u, v))
        kinds = len(self._sums)
        left = (self._terms[:, :, None] * self._without.take(seconds, 1)[:, None]).conj()
        right = self._without.take(firsts, 1).view(float).swapaxes(1, 2)
        products = np.ascontiguousarray(left).view(float).reshape(kinds, -1, 2 * ANGLES) @ right
        rest: Array = products.reshape(kinds, 3, -1).take(second * len(firsts) + first, axis=2)
        return rest


def _fewer(layer: Layer, kinds: Array) -> Array:
    """Sums, repeats and log y, with a Gauss rule in place of the kinds whose law is smooth (B6)."""

    def variance(log_y: Array) -> Array:
        p = expit(log_y[:, None] + layer.log_x)
        total: Array = (p * (1 - p)) @ layer.sizes
        return total

    smooth = variance(layer.log_y) >= SMOOTH_VARIANCE
    if smooth.any() and (size := int(3 + 1.5 * np.ptp(layer.log_y[smooth]))) < smooth.sum():
        log_y, repeats = _gauss_rule(layer.log_y[smooth], layer.repeats[smooth], size)
        if variance(log_y).min() >= SMOOTH_VARIANCE:
            sums = expit(log_y[:, None] + layer.log_x) @ layer.sizes
            kinds = np.hstack([kinds[:, ~smooth], [sums, repeats, log_y]])
    return kinds


def _gauss_rule(points: Array, masses: Array, size: int) -> tuple[Array, Array]:
    """Fewer points and masses with the same first 2 × size moments, by Lanczos' recursion."""
    basis, diagonal, beside = np.zeros((size + 1, len(points))), np.zeros(size), np.zeros(size)
    basis[0] = np.sqrt(masses / masses.sum())
    for k in range(size):
        following = points * basis[k]
        diagonal[k] = following @ basis[k]
        for _ in range(2):
            following -= (basis @ following) @ basis
        beside[k] = np.linalg.norm(following)
        basis[k + 1] = following / beside[k]
    nodes, vectors = eigh_tridiagonal(diagonal, beside[:-1])
    return nodes, masses.sum() * vectors[0] ** 2
