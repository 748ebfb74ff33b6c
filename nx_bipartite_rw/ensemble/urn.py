"""How many balls, Ξ, the urn holds for each pair."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from ..support.arrays import distinct_keys, sums_of_others
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array

# The limit in which a star's centre takes all the balls, to double precision.
STAR = 1e-30
# Among other blocks a star stops short of it, since its balls would drown theirs.
STAR_BLOCK = 1e-7
BISECTIONS = 50


@dataclass(frozen=True)
class Grouping:
    """The block of each row and of each column, from 0. In one-mode data, one array twice."""

    rows: Array
    columns: Array

    def space(self, of_nodes: PairSpace) -> PairSpace:
        shape = int(self.rows.max(initial=-1)) + 1, int(self.columns.max(initial=-1)) + 1
        return replace(of_nodes, shape=shape, loops=True)

    def at(self, space: PairSpace, u: Array, v: Array) -> Array:
        """As a covariate: whether both ends are in one block."""
        same: Array = self.rows.take(u) == self.columns.take(v)
        return same

    def table(self, space: PairSpace) -> Array:
        same: Array = self.rows[:, None] == self.columns
        return same

    def relabelled(self, space: PairSpace, rows: Array, columns: Array) -> "Grouping":
        """Each node u takes what ``rows[u]`` or ``columns[u]`` had."""
        moved = self.rows[rows]
        return Grouping(moved, moved if self.rows is self.columns else self.columns[columns])

    def crossed(self, other: "Grouping") -> "Grouping":
        """The blocks of nodes that agree in both groupings."""
        tied = self.rows is self.columns and other.rows is other.columns
        own, theirs = (x.rows if tied else np.append(x.rows, x.columns) for x in (self, other))
        width = int(theirs.max(initial=0)) + 1
        span = (int(own.max(initial=0)) + 1) * width
        codes = distinct_keys(own.astype(np.int64) * width + theirs, span)[1]
        return Grouping(codes, codes) if tied else Grouping(*np.split(codes, [len(self.rows)]))

    @classmethod
    def single(cls, space: PairSpace) -> "Grouping":
        rows, columns = (np.zeros(size, np.intp) for size in space.shape)
        return cls(rows, rows if len(rows) == len(columns) else columns)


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


def factored_urn(space: PairSpace, out: Array, into: Array) -> FactoredUrn:
    if space.loops:
        return FactoredUrn(space, float(out.sum() * into.sum()), out, into)
    return FactoredUrn(space, float(out @ sums_of_others(into)), out, into, np.zeros(len(out)))


def regular_urn(space: PairSpace, counts: Edges) -> FactoredUrn:
    """The configuration urn of a graph of this size whose degrees are all equal."""
    stubs = float(degrees_of(space, counts)[0].sum())
    rows, columns = space.shape
    each = stubs / np.sqrt(max(rows * (columns - (not space.loops)), 1))
    return factored_urn(space, np.full(rows, each), np.full(columns, each))


def configuration_urn(space: PairSpace, counts: Edges, blocks: Array | None = None) -> FactoredUrn:
    """The urn that expects the observed degrees, if each pair of blocks expects its edges."""
    out, into = degrees_of(space, counts)
    stubs = float(out.sum())
    if space.loops:
        return FactoredUrn(space, stubs**2, out, into)  # E1, E2
    if not stubs:
        return factored_urn(space, out, into)
    if blocks is None or not blocks.any():
        factors = _loop_free_factors(out, into, np.zeros(len(out), np.intp), np.array([stubs]))
        return FactoredUrn(space, stubs**2, *factors, np.zeros(len(out)))
    u, v, weights = counts
    inside = np.bincount(blocks[u], weights * (blocks[u] == blocks[v]), blocks.max() + 1)
    inside *= 1 if space.ordered else 2
    return factored_urn(space, *_loop_free_factors(out, into, blocks, inside))


def hubs_of(sizes: Array, blocks: Array) -> Array:
    """The largest node of each block."""
    largest, hubs = np.zeros(blocks.max() + 1), np.zeros(blocks.max() + 1, np.intp)
    np.maximum.at(largest, blocks, sizes)
    found = np.flatnonzero(sizes == largest[blocks])
    np.maximum.at(hubs, blocks[found], found)
    return hubs


def _loop_free_factors(
    out: Array, into: Array, blocks: Array, inside: Array
) -> tuple[Array, Array]:
    """Solve z_u T = (out_u + z_u)(in_u + z_u) in each block, z being the missing loop (E3, E4).

    Every z_u is the smaller root of its quadratic, except perhaps the largest node's. The unknown
    is that node's *other* root, which covers both of its cases without a branch.
    """
    hubs = hubs_of(np.sqrt(out) + np.sqrt(into), blocks)
    sums, products = out + into, out * into * (inside[blocks] > 0)
    hub_sum, hub_product = sums[hubs], products[hubs]
    products[hubs] = 0
    sent, received = np.bincount(blocks, out), np.bincount(blocks, into)
    elsewhere = sent + received - inside - hub_sum  # edges of the block that miss its hub
    passing, inside = (sent - inside) * (received - inside), np.maximum(inside, 1)

    def roots(other_root: Array) -> Array:
        gap = (hub_sum + other_root + hub_product / other_root)[blocks] - sums
        divisor = gap + np.sqrt(np.maximum(gap * gap - 4 * products, 0))
        loops: Array = 2 * products / np.where(products > 0, divisor, 1)
        return loops

    def excess(other_root: Array) -> Array:
        rest = np.bincount(blocks, roots(other_root))
        missing = rest + hub_product / other_root
        return np.asarray(other_root - elsewhere - rest - passing / (inside + missing))

    low, high = np.full(len(hubs), 0.5), 2 * (sent + received) + passing / inside + 1
    if len(hubs) > 1:
        for _ in range(BISECTIONS):
            middle = np.sqrt(low * high)
            low, high = np.where(excess(middle) < 0, (middle, high), (low, middle))
        other_root = np.where(elsewhere > 0, low, STAR_BLOCK)
    elif elsewhere[0] > 0:
        other_root = np.array([brentq(lambda x: excess(x)[0], low[0], high[0], xtol=1e-300)])
    else:
        other_root = np.array([STAR])
    loops = roots(other_root)
    loops[hubs] = hub_product / other_root
    missing = np.bincount(blocks, loops)
    scales = (np.sqrt(side / np.maximum(side + missing, 1))[blocks] for side in (sent, received))
    return (out + loops) * next(scales), (into + loops) * next(scales)
