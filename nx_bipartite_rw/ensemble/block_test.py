"""Whether counts differ between pairs of blocks by more than a fitted model allows (E19)."""

from typing import NamedTuple

import numpy as np

from ..support.memory import require_room
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array
from .bursts import burst_size, inflations
from .model import Ensemble
from .urn import GivenUrn, Grouping, degrees_of

MOST_BLOCK_PAIRS = 4_000_000
BYTES_PER_CLASS_PAIR = 40


class Means(NamedTuple):
    """μ_uv = a_u b_v table[class of u, class of v], for each entry of the whole matrix."""

    a: Array
    b: Array
    classes: Grouping
    table: Array

    @classmethod
    def of(cls, model: Ensemble) -> "Means":
        space, urn = model.space, model.urn
        if isinstance(urn, GivenUrn):
            classes = Grouping(np.arange(space.shape[0]), np.arange(space.shape[1]))
            u, v = class_pairs(classes)
            table = model.expected(u, v) * (1 if space.ordered else 1 + (u == v))
            a, b = np.ones(space.shape[0]), np.ones(space.shape[1])
        else:
            classes = model.cells.classes()
            table = model.fill[model.cells.of(*class_pairs(classes))] * (1 if space.ordered else 2)
            a, b = urn.out, urn.into
        return cls(a, b, classes, table.reshape(classes.space(space).shape))

    def squared(self) -> "Means":
        return Means(self.a**2, self.b**2, self.classes, self.table**2)

    def by_blocks(self, space: PairSpace, blocks: Grouping, shape: tuple[int, int]) -> Array:
        rows = _crosstab(blocks.rows, self.classes.rows, self.a, shape[0], len(self.table))
        columns = rows
        if space.ordered:
            sizes = shape[1], self.table.shape[1]
            columns = _crosstab(blocks.columns, self.classes.columns, self.b, *sizes)
        sums: Array = rows @ self.table @ columns.T
        if not space.loops:
            loops = self.a * self.b * self.table[self.classes.rows, self.classes.columns]
            inside = sums.diagonal() - np.bincount(blocks.rows, loops, shape[0])
            np.fill_diagonal(sums, inside * (inside > 1e-12 * sums.diagonal()))
        return sums


def class_pairs(classes: Grouping) -> tuple[Array, Array]:
    """A node from each class of rows with a node from each class of columns, row by row."""
    rows, columns = (np.zeros(x.max() + 1, np.intp) for x in (classes.rows, classes.columns))
    what = f"a table of {len(rows):,} x {len(columns):,} kinds of node"
    require_room(len(rows) * len(columns) * BYTES_PER_CLASS_PAIR, what, "Use a null of blocks")
    rows[classes.rows] = np.arange(len(classes.rows))
    columns[classes.columns] = np.arange(len(classes.columns))
    return rows.repeat(len(columns)), np.tile(columns, len(rows))


def _crosstab(blocks: Array, classes: Array, weights: Array, *shape: int) -> Array:
    return np.bincount(blocks * shape[1] + classes, weights, shape[0] * shape[1]).reshape(shape)


class BlockStatistic:
    """Pearson's sum over pairs of blocks, less its robust mean and over its robust deviation.

    The null has fitted the totals of the ``strata``, which are unions of blocks.
    """

    def __init__(self, null: Ensemble, blocks: Grouping, strata: Grouping, solved: bool) -> None:
        self.space, self.blocks, self.solved = null.space, blocks, solved
        self.shape = blocks.space(null.space).shape
        if self.shape[0] * self.shape[1] > MOST_BLOCK_PAIRS:
            raise ValueError(
                f"{self.shape[0]:,} x {self.shape[1]:,} blocks are more than the test can permute "
                f"({MOST_BLOCK_PAIRS:,} pairs). Merge some, or fit covariates.same to the labels"
            )
        self.means = Means.of(null)
        self.squared_means = self.means.squared()
        u, v, counts = null.counts
        means = null.expected(u, v)
        squares = ((counts - means) * inflations(null.space, null.counts, means, solved)) ** 2
        self.squares, self.fourths = squares - means**2, squares**2
        self.floor = burst_size(counts, means, null.stocked_pairs)
        self.counts = Edges(u.astype(np.intp), v.astype(np.intp), counts.astype(float))
        self.degrees = degrees_of(null.space, null.counts)
        self.strata = np.zeros(self.shape[0], np.intp), np.zeros(self.shape[1], np.intp)
        self.strata[0][blocks.rows], self.strata[1][blocks.columns] = strata.rows, strata.columns
        self.peers = [side[:, None] == np.arange(side.max() + 1) for side in self.strata]

    def __call__(self, rows: Array, columns: Array) -> float:
        blocks, (u, v, counts) = self.blocks.relabelled(self.space, rows, columns), self.counts
        cells = (blocks.rows * self.shape[1])[u] + blocks.columns[v]

        def total(values: Array) -> Array:
            sums = np.bincount(cells, values, self.shape[0] * self.shape[1]).reshape(self.shape)
            return sums if self.space.ordered else sums + sums.T

        means = self.means.by_blocks(self.space, blocks, self.shape)
        squares = self.squared_means.by_blocks(self.space, blocks, self.shape) + total(self.squares)
        s, t = self._shares(0, blocks.rows)[:, None], self._shares(1, blocks.columns)
        variances = self._variances(squares, s, t)
        room = (1 - s) * (1 - t)
        weights = 1 / np.where((means > 0) & (room > 1e-9), means, np.inf)
        excess = np.vdot((total(counts) - means) ** 2 - variances, weights)
        # A cell's excess is made of products of two different residuals, so one alone adds nothing.
        paired = np.maximum(1 - total(self.fourths) / np.maximum(squares**2, 1e-300), 0)
        sizes = np.maximum(variances**2 * paired, (self.floor * means * room) ** 2)
        spread = np.vdot(sizes, weights**2 / np.maximum(room, 1e-9))
        return float(excess / np.sqrt(max(spread, 1e-12)))

    def _shares(self, side: int, labels: Array) -> Array:
        """Each block's part of the degrees of its stratum."""
        totals = np.bincount(labels, self.degrees[side], self.shape[side]) * self.solved
        shares: Array = totals / np.maximum(totals @ self.peers[side], 1)[self.strata[side]]
        return shares

    def _variances(self, squares: Array, s: Array, t: Array) -> Array:
        """Σ (z r)² for each cell, where z = (1[u in a] − s_a)(1[v in b] − t_b) in its strata."""
        rows, columns = self.strata
        across = (squares @ self.peers[1])[:, columns]
        down, both = (self.peers[0].T @ squares)[rows], (self.peers[0].T @ across)[rows]
        variances: Array = (1 - 2 * s) * ((1 - 2 * t) * squares + t**2 * across)
        variances += s**2 * ((1 - 2 * t) * down + t**2 * both)
        if not self.space.ordered:  # each pair also enters in the other order
            own, side = squares.diagonal(), across.diagonal()
            reverse = t**2 * own[:, None] + s**2 * own + (s * t) ** 2 * both
            reverse += 2 * s * t * (squares - t * side[:, None] - s * side)
            reverse *= rows[:, None] == columns
            np.fill_diagonal(reverse, variances.diagonal())
            variances += reverse
        return variances
