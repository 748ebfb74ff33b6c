"""The stochastic degree sequence model, with its true Poisson-binomial tail.

Column j holds both u and v with odds P y_j² / (1 + S y_j), where P = x_u x_v and S = x_u + x_v.
So P(shared = s) is proportional to P^s e_s(y² / (1 + S y)), an elementary symmetric sum that
depends on the pair through S alone. It is analytic in log S, so exact tables at a few dozen
Chebyshev points give it for every pair, to rounding error (B12).
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander
from scipy.sparse import csr_array
from scipy.special import expit

from ..significance.tabulated import log_symmetric_sums, split_table, table_length
from ..significance.tails import Laws, Split
from ..support.arrays import distinct_keys, slices_by_cost
from ..support.types import Array
from .class_laws import GivenLaws, pieced_together
from .configuration import ConfigurationModel, Layer

CELLS_AT_ONCE = 1 << 17
WIDEST_LOG_ODDS = 300


class StochasticDegrees(ConfigurationModel):
    costly_tails = False

    def __init__(self, A: csr_array) -> None:
        super().__init__(A)
        self._tables = {n: _Tables(x, n > 0) for n, x in enumerate(self.layers) if len(x.sums)}

    def most(self, u: Array, v: Array) -> Array:
        return np.full(len(u), self.columns)

    def between(self, u: Array, v: Array) -> Laws:
        return pieced_together(self.degrees[v], self._pieces(u, v))

    def _pieces(self, u: Array, v: Array) -> Iterator[tuple[Array, int, Laws]]:
        for number, at in self.free_layers(v):
            layer, tables = self.layers[number], self._tables[number]
            for within in True, False:  # a row of an earlier layer holds all that v can
                if len(some := at[(u[at] >= layer.first) == within]):
                    a, b = np.maximum(u[some] - layer.first, 0), v[some] - layer.first
                    mean = tables.means[a, b] if within else layer.degrees[b].astype(float)
                    split = partial(_split, tables.within if within else tables.across, a, b, mean)
                    yield some, layer.held, GivenLaws(mean, split)


class _Tables:
    """The log weights of the overlaps in one layer, which may lie below others."""

    def __init__(self, layer: Layer, below_others: bool) -> None:
        self._log_x, log_y = log_x, _ = layer.log_x, layer.log_y[:, None]
        if np.abs(log_y).max() + np.abs(log_x).max() > WIDEST_LOG_ODDS:
            raise ValueError(
                "the graph is so nearly nested that sdsm's odds leave double precision. Use "
                "null='conditional'"
            )
        p = expit(log_x + log_y)
        self.means = p.T * layer.repeats @ p
        longest = int(table_length(layer.degrees[0], 0))
        self._centre = (log_x.max() + log_x.min()) / 2 + np.log(2)
        self._radius = np.ptp(log_x) / 2 + 0.1
        # No sum vanishes within |Im log S| < π, which sets the rate of convergence.
        points = chebpts1(int(36 / np.arcsinh(np.pi / self._radius)) + 3)
        # Times S, to vary less.
        odds = np.exp(log_y) * expit(self._centre + self._radius * points + log_y)
        sums = log_symmetric_sums(odds, layer.repeats, longest)
        self._coefficients = np.linalg.solve(chebvander(points, len(points) - 1), sums)
        self._alone = log_symmetric_sums(
            np.exp(log_y), layer.repeats, longest if below_others else 1
        )

    def within(self, u: Array, v: Array, length: int) -> Array:
        log_s = np.logaddexp(self._log_x[u], self._log_x[v])
        basis = chebvander((log_s - self._centre) / self._radius, len(self._coefficients) - 1)
        table: Array = basis @ self._coefficients[:, :length]
        table += (self._log_x[u] + self._log_x[v] - log_s)[:, None] * np.arange(table.shape[1])
        return table

    def across(self, u: Array, v: Array, length: int) -> Array:
        """u holds every free column, so the overlap is v's own degree."""
        sums = self._alone[:, :length]
        table: Array = sums + self._log_x[v, None] * np.arange(sums.shape[1])
        return table


def _split(
    tables: Callable[[Array, Array, int], Array],
    u: Array,
    v: Array,
    mean: Array,
    count: Array,
    which: Array,
) -> Split:
    """One table for each pair of classes, worked through from the shortest to the longest."""
    asked, pair = distinct_keys(which, len(u))
    needed = np.zeros(len(asked), np.int64)
    np.maximum.at(needed, pair, table_length(count, mean[which]))
    by_length = np.argsort(needed)
    rank = np.argsort(by_length)[pair]
    order = np.argsort(rank)
    ranked = rank[order]
    result = Split(*np.empty((2, len(count))))
    for part in slices_by_cost(needed[by_length], CELLS_AT_ONCE):
        pairs, at = by_length[part], order[slice(*ranked.searchsorted([part.start, part.stop]))]
        table = tables(u[asked[pairs]], v[asked[pairs]], int(needed[pairs[-1]]))
        result.put(at, split_table(table, rank[at] - part.start, count[at]))
    return result
