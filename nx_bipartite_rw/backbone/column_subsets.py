"""Columns as random subsets: one of sum t holds the rows S with weight Π x_i over S (B2).

Given its margins such a matrix is uniform, for any x. Here x is fitted to the degrees. Each chance
is that of a sum of coins, which a short Fourier sum gives to rounding error (B4).
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh_tridiagonal
from scipy.special import expit

from ..support.memory import require_room
from ..support.types import Array
from .configuration import Layer
from .subset_fit import ANGLES, NOISE, Margins, fit

BYTES_PER_ANGLE, CLASSES_AT_ONCE = 96, 16
# A sum of coins with this variance has a smooth law, which can be read between whole numbers.
SMOOTH_VARIANCE = 6
# A normal density with this variance peaks at 1, as the chance of a certain count does.
LEAST_VARIANCE = 1 / (2 * np.pi)
# Up to this range of log odds, the first order of (B5) is enough. More is borne where going
# beyond it would cost the Gauss rule.
SLIGHT_SHIFT, BEARABLE_SHIFT = 0.1, 0.3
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
        log_odds = self._fit(kinds if whole_kinds else _fewer(layer, kinds))
        self._shift = np.zeros(len(self._sums))
        fewer = len(self._sums) < len(layer.sums)
        enough = BEARABLE_SHIFT if fewer else SLIGHT_SHIFT
        if layer.rows > 3 and np.ptp(self._first_order()) > enough:
            if fewer:  # a row cannot draw a part of a column
                log_odds = self._fit(kinds)
            self._shift = self._rest_of_the_shift(log_odds - self._first_order())

    def _fit(self, kinds: Array) -> Array:
        """Returns the log odds that a column holds a row."""
        self._sums, self._repeats, log_y = kinds
        require_room(
            BYTES_PER_ANGLE * ANGLES * len(self._sums) * len(self._sizes),
            "the conditional null of so nearly nested a graph",
            "Use null='fixedrow'",
        )
        margins = Margins(self._sums, self._repeats, self._layer.degrees, self._sizes)
        self._log_x, draws = fit(margins, self._layer.log_x, log_y)
        self._log_y, self._terms, self._without, held, lacked = draws
        self._variance = held * lacked
        self._by_row = self._repeats @ self._variance
        centre = self._repeats @ (held * self._variance) / self._by_row
        self._spread = self._variance * (held - centre) / (self._by_row + LEAST_VARIANCE)
        tiny = np.finfo(float).tiny
        log_odds: Array = np.log(held + tiny) - np.log(lacked + tiny)
        return log_odds

    def _first_order(self) -> Array:
        """The first line of (B5), for one row of each class."""
        spread, variance = ((x @ self._sizes)[:, None] - x for x in (self._spread, self._variance))
        shift: Array = spread * self._layer.rows / (self._layer.rows - 1) / (variance + 1e-3)
        return shift

    def _rest_of_the_shift(self, log_odds: Array) -> Array:
        """What the odds lack for rows that draw their degrees to give each column its sum."""
        turned = Margins(self._layer.degrees.astype(float), self._sizes, self._sums, self._repeats)
        return fit(turned, np.zeros(len(self._sums)), np.zeros(len(self._sizes)), log_odds.T)[0]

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
        log_y = (self._log_y + self._shift)[:, None] - spread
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
    shares = vectors[0] ** 2
    # Where the points lie in clusters, a node between them can have no mass at all.
    return nodes[shares > NOISE], masses.sum() * shares[shares > NOISE]
