"""The configuration model conditioned on both degrees: fdsm without sampling.

A column with sum t among n rows holds neither of u and v, one of them or both with weights
(n − t − 1) / (n − t), y and y² (t − 1) / t. The two fractions account for its fixed sum. They are
exact when all rows have one degree, and are adjusted when not. The tail of the shared count, given
k_u and k_v, is then Skovgaard's double saddlepoint approximation with a continuity correction.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_ndtr, logsumexp, softmax, xlog1py, xlogy

from ..significance.tails import Split
from ..support.arrays import distinct_keys, distinct_rows, slices
from ..support.types import Array
from .configuration import ConfigurationModel, Layer

CELLS_AT_ONCE = 1 << 15
# Nearer to the mean than this many deviations, the formula is 0 / 0 and is interpolated.
NEAR_MEAN = 0.02


class Minimum(NamedTuple):
    """Of a convex function of two numbers."""

    point: Array
    value: Array
    determinant: Array


def _log_weights(layer: Layer) -> Array:
    """Three rows: the log weight of holding neither of two rows, a given one, and both."""
    t, logits = layer.sums, layer.log_x[:, None] + layer.log_y
    p, variance = expit(logits), expit(logits) * expit(-logits)
    by_row, by_column = variance @ layer.repeats, layer.sizes @ variance
    # Fixing a row's sum spreads its log odds, by Hájek's first-order term. Undo that in advance.
    centre = (p * variance) @ layer.repeats / by_row
    spread = (p - centre[:, None]) / np.maximum(by_row, 0.5)[:, None]
    log_y = layer.log_y - layer.sizes @ (variance * spread) / by_column
    # Unequal rows leave a column less freedom than equal ones, so its fixed sum binds more.
    binding = t * (1 - t / layer.rows) / np.maximum(by_column, 0.5)
    neither, both = xlog1py(binding, -1 / np.array([layer.rows - t, t]))
    return np.array([neither, log_y, 2 * log_y + both])


class Columns:
    """The cumulant function of how many columns hold exactly one of two rows, and both."""

    def __init__(self, layer: Layer) -> None:
        self.log_weights, self.repeats = _log_weights(layer), layer.repeats.astype(float)
        # Plain weights turn all sums into matrix products, but overflow on nearly nested data.
        self._plain = np.abs(layer.log_y).max() < 20
        if self._plain:
            _, one, both = self._weights = np.exp(self.log_weights)
            self._first = (self.repeats * np.array([one, both])).T
            self._second = (self.repeats * np.array([one * one, one * both, both * both])).T

    def value(self, log_one: Array, log_both: Array) -> Array:
        logs = np.array([np.zeros(len(log_one)), log_one, log_both])
        if self._plain:
            totals = np.log(np.exp(logs).T @ self._weights)
        else:
            totals = logsumexp(logs[:, :, None] + self.log_weights[:, None], axis=0)
        value: Array = totals @ self.repeats
        return value

    def moments(self, log_one: Array, log_both: Array) -> tuple[Array, ...]:
        """The two means, then the variance of the first, the covariance and that of the second."""
        logs = np.array([np.zeros(len(log_one)), log_one, log_both])
        if self._plain:
            _, a, b = factors = np.exp(logs)
            inverse = 1 / (factors.T @ self._weights)
            one, both = (inverse @ self._first).T * [a, b]
            inverse *= inverse
            squares = (inverse @ self._second).T * [a * a, a * b, b * b]
        else:
            _, a, b = softmax(logs[:, :, None] + self.log_weights[:, None], axis=0)
            one, both, *squares = np.array([a, b, a * a, a * b, b * b]) @ self.repeats
        return one, both, one - squares[0], -squares[1], both - squares[2]

    def given_degrees(self, k_u: Array, k_v: Array, start: Array) -> tuple[Minimum, Array]:
        """The minimum over α and β at γ = 0, and the mean overlap there."""

        def derivatives(at: Array, alpha: Array, beta: Array) -> tuple[Array, ...]:
            one, both, v11, v12, v22 = self.moments(np.logaddexp(alpha, beta), alpha + beta)
            p, q = expit(alpha - beta), expit(beta - alpha)
            split = p * q * one
            curvature = (p * p * v11 + 2 * p * v12 + v22 + split, p * q * v11 + v12 + v22 - split,
                         q * q * v11 + 2 * q * v12 + v22 + split)  # fmt: skip
            return p * one + both - k_u[at], q * one + both - k_v[at], *curvature

        (alpha, beta), determinant = point, _ = _newton(derivatives, start)
        joint = np.logaddexp(alpha, beta), alpha + beta
        value = self.value(*joint) - alpha * k_u - beta * k_v
        return Minimum(point, value, determinant), self.moments(*joint)[1]

    def given_counts(self, ones: Array, boths: Array, start: Array) -> Minimum:
        def derivatives(at: Array, log_one: Array, log_both: Array) -> tuple[Array, ...]:
            one, both, *curvature = self.moments(log_one, log_both)
            return one - ones[at], both - boths[at], *curvature

        point, determinant = _newton(derivatives, start)
        return Minimum(point, self.value(*point) - point[0] * ones - point[1] * boths, determinant)

    def in_pieces(self, solve: Callable[[slice], tuple[Array, ...]], size: int) -> list[Array]:
        pieces = map(solve, slices(size, max(256, CELLS_AT_ONCE // len(self.repeats))))
        return [np.concatenate(parts, axis=-1) for parts in zip(*pieces, strict=True)]


def _newton(derivatives: Callable[..., tuple[Array, ...]], start: Array) -> tuple[Array, Array]:
    point, determinant = start.copy(), np.empty(start.shape[1])
    active = np.arange(start.shape[1])
    while len(active):
        g1, g2, h11, h12, h22 = derivatives(active, *point[:, active])
        determinant[active] = h11 * h22 - h12 * h12
        # Far from the minimum the function can be flat, and its curvature all rounding error.
        ridge = 1e-6 * (np.abs(g1) + np.abs(g2))
        h11, h22 = h11 + ridge, h22 + ridge
        step = np.array([h12 * g2 - h22 * g1, h12 * g1 - h11 * g2]) / (h11 * h22 - h12 * h12)
        size = np.abs(step).sum(axis=0) + 1e-300
        point[:, active] += step * (np.minimum(np.log1p(size), 3) / size)  # sure to go downhill
        active = active[size > 1e-7]
    return point, determinant


class LayerLaw:
    """The overlap in a layer's free columns, for some pairs of its classes."""

    def __init__(self, layer: Layer, u: Array, v: Array) -> None:
        self.k_u, self.k_v = k_u, k_v = (
            layer.degrees[u].astype(float),
            layer.degrees[v].astype(float),
        )
        self.columns, free = Columns(layer), layer.repeats.sum()
        never_both, never_neither = (
            layer.repeats[layer.sums == t].sum() for t in (1, layer.rows - 1)
        )
        self.least = np.maximum(k_u + k_v - free, 0)
        self.most = np.minimum(np.minimum(k_v, free - never_both), k_u + k_v - never_neither)
        self.mean = self.least.copy()
        self.null = Minimum(np.array([layer.log_x[u], layer.log_x[v]]), *np.ones((2, len(u))))
        open_pairs = np.flatnonzero(self.least < self.most)

        def solve(part: slice) -> tuple[Array, ...]:
            at = open_pairs[part]
            minimum, mean = self.columns.given_degrees(k_u[at], k_v[at], self.null.point[:, at])
            return *minimum, mean

        solved = self.columns.in_pieces(solve, len(open_pairs))
        for whole, found in zip((*self.null, self.mean), solved, strict=False):
            whole[..., open_pairs] = found

    def split(self, count: Array, pair: Array) -> Split:
        result = Split.certain(count <= self.least[pair])
        at = np.flatnonzero((self.least[pair] < count) & (count <= self.most[pair]))
        if len(at):
            shared, pair = count[at] - 0.5, pair[at]
            z, w, deviation = self._deviate(shared, pair)
            if (near := np.abs(w) < NEAR_MEAN).any():
                shift = 3 * NEAR_MEAN * deviation[near]
                z[near] = (
                    sum(self._deviate(shared[near] + s, pair[near])[0] for s in (-shift, shift)) / 2
                )
            result.put(at, Split(log_ndtr(z), log_ndtr(-z)))
        return result

    def _deviate(self, shared: Array, pair: Array) -> tuple[Array, Array, Array]:
        """The normal deviate with the same tail, its leading term w, and the local deviation."""
        only_u, only_v = self.k_u[pair] - shared, self.k_v[pair] - shared
        ones = only_u + only_v
        # The single columns divide binomially between u and v, so only their sum needs solving.
        distinct, inverse = distinct_rows(ones, shared)
        alpha, beta = self.null.point[:, pair[distinct]]
        mean = self.mean[pair[distinct]]
        singles = ones[distinct] + 2 * (shared[distinct] - mean)
        start = np.array([np.logaddexp(alpha, beta), alpha + beta])
        start += np.log([ones[distinct] / singles, shared[distinct] / mean])

        def solve(part: slice) -> Minimum:
            return self.columns.given_counts(
                ones[distinct[part]], shared[distinct[part]], start[:, part]
            )

        point, value, determinant = (
            x[..., inverse] for x in self.columns.in_pieces(solve, len(distinct))
        )
        gamma = point[1] - 2 * point[0] - np.log(only_u * only_v / ones**2)
        value -= xlogy(only_u, only_u / ones) + xlogy(only_v, only_v / ones)
        deviation = np.sqrt(determinant * only_u * only_v / ones / self.null.determinant[pair])
        w = np.sign(gamma) * np.sqrt(2 * np.maximum(self.null.value[pair] - value, 0))
        with np.errstate(divide="ignore", invalid="ignore"):
            return w + np.log(2 * np.sinh(gamma / 2) * deviation / w) / w, w, deviation


class Conditional(ConfigurationModel):
    """Between layers, and where a layer has no free columns, v shares all that it has."""

    def mean(self, u: Array, v: Array) -> Array:
        mean = self.degrees[v].astype(float)
        for layer, at, law, pair in self._laws(u, v):
            mean[at] = layer.held + np.clip(law.mean, law.least, law.most)[pair]
        return mean

    def split(self, count: Array, u: Array, v: Array) -> Split:
        result = Split.certain(count <= self.degrees[v])
        for layer, at, law, pair in self._laws(u, v):
            result.put(at, law.split(count[at] - layer.held, pair))
        return result

    def _laws(self, u: Array, v: Array) -> list[tuple[Layer, Array, LayerLaw, Array]]:
        laws = []
        for layer, at in self.free_layers(v):
            at, span = at[u[at] >= layer.first], len(layer.degrees)
            keys, pair = distinct_keys(
                (u[at] - layer.first) * span + v[at] - layer.first, span * span
            )
            laws.append((layer, at, LayerLaw(layer, *np.divmod(keys, span)), pair))
        return laws
