"""How many balls, Ξ, the urn holds for each pair."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from ..support.arrays import sums_of_others
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array

# The limit in which a star's centre takes all the balls, to double precision.
STAR = 1e-30


@dataclass(frozen=True)
class Grouping:
    """The block of each row and of each column, numbered from 0."""

    rows: Array
    columns: Array

    def space(self, of_nodes: PairSpace) -> PairSpace:
        shape = int(self.rows.max(initial=-1)) + 1, int(self.columns.max(initial=-1)) + 1
        return replace(of_nodes, shape=shape, loops=True)


@dataclass(frozen=True)
class FactoredUrn:
    """Ξ_uv = out_u · into_v, twice that for an unordered pair, and ``diagonal`` if given."""

    space: PairSpace
    total: float
    out: Array
    into: Array
    diagonal: Array | None = None

    def balls(self, u: Array, v: Array) -> Array:
        balls: Array = self.out[u] * self.into[v]
        if not self.space.ordered:
            balls *= 1 + (u != v)
        return balls if self.diagonal is None else np.where(u == v, self.diagonal[u], balls)

    @cached_property
    def stocked_pairs(self) -> int:
        pairs = int(np.count_nonzero(self.out)) * int(np.count_nonzero(self.into))
        if self.space.ordered and self.diagonal is None:
            return pairs
        loops = int(np.count_nonzero(self.out * self.into))
        apart = (pairs - loops) // (1 if self.space.ordered else 2)
        return apart + (loops if self.diagonal is None else int(np.count_nonzero(self.diagonal)))

    def grouped(self, groups: Grouping) -> "FactoredUrn":
        diagonal = None
        if not self.space.loops:
            diagonal = np.bincount(groups.rows, self.out * sums_of_others(self.into, groups.rows))
        sums = np.bincount(groups.rows, self.out), np.bincount(groups.columns, self.into)
        return FactoredUrn(groups.space(self.space), self.total, *sums, diagonal)


@dataclass(frozen=True)
class GivenUrn:
    """Ξ as a table, with zeros in every cell that does not stand for an admissible pair."""

    space: PairSpace
    table: Array

    @classmethod
    def of(cls, space: PairSpace, keys: Array, balls: Array) -> "GivenUrn":
        cells = space.shape[0] * space.shape[1]
        return cls(space, np.bincount(keys, balls, cells).astype(float).reshape(space.shape))

    @cached_property
    def total(self) -> float:
        return float(self.table.sum())

    def balls(self, u: Array, v: Array) -> Array:
        balls: Array = self.table.ravel()[self.space.keys(u, v)]
        return balls

    @cached_property
    def stocked_pairs(self) -> int:
        return int(np.count_nonzero(self.table))

    def grouped(self, groups: Grouping) -> "GivenUrn":
        space, (u, v) = groups.space(self.space), self.table.nonzero()
        return self.of(space, space.keys(groups.rows[u], groups.columns[v]), self.table[u, v])


Urn = FactoredUrn | GivenUrn


def degrees_of(space: PairSpace, counts: Edges) -> tuple[Array, Array]:
    """Out- and in-degrees. In an undirected graph they are equal, and a loop counts twice."""
    out = np.bincount(counts.sources, counts.weights, space.shape[0]).astype(float)
    into = np.bincount(counts.targets, counts.weights, space.shape[1]).astype(float)
    return (out, into) if space.ordered else (out + into, out + into)


def configuration_urn(space: PairSpace, out: Array, into: Array) -> FactoredUrn:
    """The urn whose expected degrees are the given ones."""
    stubs = float(out.sum())
    if space.loops:
        return FactoredUrn(space, stubs**2, out, into)
    if stubs:
        out, into = _loop_free_factors(out, into, stubs)
    return FactoredUrn(space, stubs**2, out, into, np.zeros(len(out)))


def _loop_free_factors(out: Array, into: Array, stubs: float) -> tuple[Array, Array]:
    """Solve z_u T = (out_u + z_u)(in_u + z_u), with T = stubs + Σ z: z is the missing loop.

    Every z_u is the smaller root of its quadratic, except perhaps the largest node's. The unknown
    is that node's *other* root, which covers both of its cases without a branch.
    """
    hub = int(np.argmax(np.sqrt(out) + np.sqrt(into)))
    sums, products = out + into, out * into
    hub_sum, hub_product = sums[hub], products[hub]
    products[hub] = 0

    def roots(other_root: float) -> tuple[Array, float]:
        total = hub_sum + other_root + hub_product / other_root
        gap = total - sums
        divisor = gap + np.sqrt(np.maximum(gap * gap - 4 * products, 0))
        return 2 * products / np.where(products > 0, divisor, 1), total

    def excess(other_root: float) -> float:
        return float(hub_sum - stubs + other_root - roots(other_root)[0].sum())

    other_root = STAR if hub_sum >= stubs else brentq(excess, 0.5, 2 * stubs, xtol=1e-300)
    loops, total = roots(other_root)
    loops[hub] = hub_product / other_root
    scale = np.sqrt(stubs / total)
    return (out + loops) * scale, (into + loops) * scale
