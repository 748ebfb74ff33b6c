"""The stochastic degree sequence model, with its true Poisson-binomial tail.

Column j holds both u and v with odds P y_j² / (1 + S y_j), where P = x_u x_v and S = x_u + x_v.
So P(shared = s) is proportional to P^s e_s(y² / (1 + S y)), an elementary symmetric sum that
depends on the pair through S alone. It is analytic in log S, so exact tables at a few dozen
Chebyshev points give it for every pair, to rounding error.
"""

from collections.abc import Callable

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander
from scipy.special import expit

from ..significance.tabulated import log_symmetric_sums, split_table, table_length
from ..significance.tails import Split
from ..support.arrays import distinct_keys, slices_by_cost
from ..support.types import Array
from .configuration import ConfigurationModel, Layer

CELLS_AT_ONCE = 1 << 17
WIDEST_LOG_ODDS = 300


class StochasticDegrees(ConfigurationModel):
    def mean(self, u: Array, v: Array) -> Array:
        mean = self.degrees[v].astype(float)  # a row of an earlier layer holds all that v can
        for layer, at in self.free_layers(v):
            at = at[u[at] >= layer.first]
            p = expit(layer.log_x[:, None] + layer.log_y)
            shared = p * layer.repeats @ p.T
            mean[at] = layer.held + shared[u[at] - layer.first, v[at] - layer.first]
        return mean

    def split(self, count: Array, u: Array, v: Array) -> Split:
        result, mean = Split.certain(count <= self.degrees[v]), self.mean(u, v)
        for layer, at in self.free_layers(v):
            if np.abs(layer.log_y).max() + np.abs(layer.log_x).max() > WIDEST_LOG_ODDS:
                raise ValueError(
                    "the graph is so nearly nested that sdsm's odds leave double precision. Use "
                    "null='conditional'"
                )
            lengths = table_length(count[at] - layer.held, mean[at] - layer.held)
            within = u[at] >= layer.first
            for chosen, tables_of in (within, _tables_within), (~within, _tables_across):
                if chosen.any():
                    some = at[chosen]
                    pairs = np.maximum(u[some] - layer.first, 0), v[some] - layer.first
                    tables = tables_of(layer, int(lengths[chosen].max()))
                    result.put(
                        some, _split(tables, count[some] - layer.held, *pairs, lengths[chosen])
                    )
        return result


Tables = Callable[[Array, Array, int], Array]


def _tables_across(layer: Layer, longest: int) -> Tables:
    """u holds every free column, so the overlap is v's own degree."""
    sums = log_symmetric_sums(np.exp(layer.log_y)[:, None], layer.repeats, longest)

    def tables(u: Array, v: Array, length: int) -> Array:
        table: Array = sums[:, :length] + layer.log_x[v, None] * np.arange(sums.shape[1])[:length]
        return table

    return tables


def _tables_within(layer: Layer, longest: int) -> Tables:
    log_x, log_y = layer.log_x, layer.log_y[:, None]
    centre, radius = (log_x.max() + log_x.min()) / 2 + np.log(2), np.ptp(log_x) / 2 + 0.1
    # No sum vanishes within |Im log S| < π, which sets the rate of convergence.
    degree = int(36 / np.arcsinh(np.pi / radius)) + 2
    points = chebpts1(degree + 1)
    odds = np.exp(log_y) * expit(centre + radius * points + log_y)  # times S, to vary less
    sums = log_symmetric_sums(odds, layer.repeats, longest)
    coefficients = np.linalg.solve(chebvander(points, degree), sums)

    def tables(u: Array, v: Array, length: int) -> Array:
        log_s = np.logaddexp(log_x[u], log_x[v])
        table: Array = chebvander((log_s - centre) / radius, degree) @ coefficients[:, :length]
        table += (log_x[u] + log_x[v] - log_s)[:, None] * np.arange(table.shape[1])
        return table

    return tables


def _split(tables: Tables, count: Array, u: Array, v: Array, lengths: Array) -> Split:
    """One table for each pair of classes, worked through from the shortest to the longest."""
    span = int(v.max()) + 1
    keys, pair = distinct_keys(u * span + v, span * span)
    needed = np.zeros(len(keys), np.int64)
    np.maximum.at(needed, pair, lengths)
    by_length = np.argsort(needed)
    rank = np.argsort(by_length)[pair]
    order = np.argsort(rank)
    ranked = rank[order]
    result = Split(*np.empty((2, len(count))))
    for part in slices_by_cost(needed[by_length], CELLS_AT_ONCE):
        pairs, at = by_length[part], order[slice(*ranked.searchsorted([part.start, part.stop]))]
        table = tables(*np.divmod(keys[pairs], span), int(needed[pairs[-1]]))
        result.put(at, split_table(table, rank[at] - part.start, count[at]))
    return result
