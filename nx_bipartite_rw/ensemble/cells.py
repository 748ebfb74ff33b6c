"""Pairs grouped into cells of equal propensity, so that no sum need visit every pair."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from operator import is_
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..support.arrays import find_sorted
from ..support.pairs import PairSpace, joined
from ..support.types import Array
from .group_matrix import GroupMatrix, hub_of
from .pair_values import PairValues, Term, require_pairs
from .urn import FactoredUrn, GivenUrn, Grouping, Urn, factored_urn

# Up to this many pairs, whole matrices are quicker than sums over groups.
SMALL = 1 << 19
MOST_MATCHES = 12
# With fewer entries a row, a plain list of them is multiplied faster than CSR.
SHORT_ROWS = 8
BYTES_PER_DENSE_CELL = 80


class Layer(NamedTuple):
    """Pairs of groups, and for each the one cell that a sampler may draw from it."""

    groups: Grouping
    rows: Array
    columns: Array
    cells: Array


class Cells:
    """Each ``listed`` pair is a cell. The others form one for each pattern of ``matches``.

    Bit j of a pattern says that both ends have the same label in ``matches[j]``.
    """

    def __init__(
        self, space: PairSpace, listed: Array | None = None, matches: tuple[Grouping, ...] = ()
    ) -> None:
        self.space, self.matches = space, matches
        self.listed = np.empty(0, np.int64) if listed is None else listed
        self.patterns = 1 << len(matches)
        self.count = len(self.listed) + self.patterns
        self.dense = space.shape[0] * space.shape[1] <= max(SMALL, 16 * len(self.listed))

    @classmethod
    def of_terms(cls, space: PairSpace, terms: Iterable[Term], mirrored: bool) -> "Cells":
        """Cells on which all terms are constant; if ``mirrored``, also at the reversed pairs."""
        matches, lists = [], []
        for term in terms:
            if isinstance(term, Grouping):
                matches.append(term)
            else:
                lists.append(term.keys)
        if len(matches) > MOST_MATCHES:
            raise ValueError(
                f"{len(matches)} covariates come from same(), and each doubles the work. Keep "
                f"{MOST_MATCHES} at most, and pass the others as arrays"
            )
        whole = [keys for keys in lists if len(keys) == space.size]
        if mirrored and not whole:
            lists += [space.keys(*space.ends(keys)[::-1]) for keys in lists]
        return cls(space, whole[0] if whole else union(lists), tuple(matches))

    def refined(self, term: Term, mirrored: bool) -> tuple["Cells", Array]:
        """The cells with one more term, and the present cell that holds each."""
        if isinstance(term, Grouping):
            finer = Cells(self.space, self.listed, (*self.matches, term))
            finer._crossings = [*self._crossings, *(x.crossed(term) for x in self._crossings)]
            return finer, np.append(np.arange(self.count), np.arange(len(self.listed), self.count))
        listed = Cells.of_terms(self.space, [term], mirrored).listed
        finer = Cells(self.space, union([self.listed, listed]), self.matches)
        finer._crossings = self._crossings
        return finer, np.append(self.of(*finer._ends), np.arange(len(self.listed), self.count))

    def of(self, u: Array, v: Array) -> Array:
        if not len(self.listed):
            return self._pattern(u, v)
        at = find_sorted(self.listed, self.space.keys(u, v))
        return np.where(at < len(self.listed), at, at + self._pattern(u, v))

    def values(self, term: Term) -> Array:
        """One of the terms that the cells were made for, in each cell."""
        if isinstance(term, PairValues):
            values = np.full(self.count, float(term.default))
            whole = len(term.keys) == len(self.listed)
            values[slice(len(term.keys)) if whole else self.listed.searchsorted(term.keys)] = (
                term.values
            )
            return values
        bit = [match is term for match in self.matches].index(True)
        return (np.append(self._listed_patterns, np.arange(self.patterns)) >> bit & 1).astype(float)

    def mirror(self) -> Array:
        """The cell of each cell's reversed pairs."""
        return np.append(self.of(*self._ends[::-1]), np.arange(len(self.listed), self.count))

    def sums(self, a: Array, b: Array) -> Array:
        """Σ a_u b_v over each cell. An unordered pair counts in both orders (E9)."""
        if self.dense:
            return np.bincount(self.grid.ravel(), np.outer(a, b).ravel(), self.count + 1)[:-1]
        return self.many_sums([a], [b], [(0, 0)])[0]

    def many_sums(
        self, lefts: list[Array], rights: list[Array], which: list[tuple[int, int]]
    ) -> list[Array]:
        """``sums(lefts[i], rights[j])`` for each (i, j), adding up each vector's groups once."""
        if self.space.loops or (hub := hub_of(lefts[0])) is None:
            return self._many_sums(lefts, rights, which)
        others = self._many_sums([a * ~hub for a in lefts], rights, which)
        own = self._many_sums([a * hub for a in lefts], [b * ~hub for b in rights], which)
        return list(np.add(others, own))

    def _many_sums(
        self, lefts: list[Array], rights: list[Array], which: list[tuple[int, int]]
    ) -> list[Array]:
        totals = [_group_totals(groups, lefts, rights) for groups in self._crossings[1:]]
        return [
            self._from_groups(lefts[i], rights[j], [float(a[i] @ b[j]) for a, b in totals])
            for i, j in which
        ]

    def _from_groups(self, a: Array, b: Array, within: list[float]) -> Array:
        u, v = self._ends
        listed = a.take(u) * b.take(v)
        if not self.space.ordered:
            reverse = listed if a is b else a.take(v) * b.take(u)
            listed += reverse * (u != v) if self.space.loops else reverse
        rest = np.array([a.sum() * b.sum(), *within])
        for bit in range(len(self.matches)):  # from "at least these match" to "exactly these"
            halves = rest.reshape(-1, 2, 1 << bit)
            halves[:, 0] -= halves[:, 1]
        rest -= (
            np.bincount(self._listed_patterns, listed, len(rest)) if self.matches else listed.sum()
        )
        if not self.space.loops:
            rest[-1] -= a @ b
        return np.append(listed, rest)

    def matrix(self, values: Array) -> Any:
        """The matrix that holds each cell's value: an array if dense, else an operator (E9)."""
        if self.dense:
            return np.append(values, 0)[self.grid]
        by_pattern = values[len(self.listed) :]
        weights = by_pattern.copy()
        for bit in range(len(self.matches)):
            halves = weights.reshape(-1, 2, 1 << bit)
            halves[:, 1] -= halves[:, 0]
        extra = None
        if len(self.listed):
            u, v = self._ends
            data = values[: len(u)] - by_pattern[self._listed_patterns]
            data = data if self.space.ordered else data / (1 + (u == v))
            if len(u) < SHORT_ROWS * self.space.shape[0]:
                extra = coo_array((data, (u, v)), self.space.shape)
            else:
                extra = csr_array((data, v, self._row_starts), self.space.shape)
        missing = 0.0 if self.space.loops else by_pattern[-1]
        return GroupMatrix(self._crossings, weights, missing, extra, self.space.ordered)

    def balls(self, urn: Urn) -> Array:
        if self.count == 1:
            return np.array([urn.total])
        if isinstance(urn, GivenUrn):
            return np.bincount(self.grid.ravel(), urn.table.ravel(), self.count + 1)[:-1]
        balls = np.maximum(self.sums(urn.out, urn.into), 0)
        return balls if self.dense else balls * (self.pairs(urn) > 0)  # not what rounding left

    def pairs(self, urn: Urn | None = None) -> Array:
        """How many pairs each cell has, or how many that have balls in ``urn``."""
        if isinstance(urn, GivenUrn):
            return self.balls(_stocked(urn, self.space))
        ones = _stocked(urn, self.space)
        assert isinstance(ones, FactoredUrn)
        return _once(self, self.sums(ones.out, ones.into), ones)

    def layers(self) -> Iterator[Layer]:
        for pattern, groups in enumerate(self._crossings):
            both = np.intersect1d(groups.rows, groups.columns)
            yield Layer(groups, both, both, np.full(len(both), len(self.listed) + pattern))

    def classes(self) -> Grouping:
        """Classes of nodes such that a pair's cell depends only on the classes of its ends."""
        rows, columns = (np.zeros(size, np.intp) for size in self.space.shape)
        u, v = self._ends
        rows[u], columns[v] = u + 1, v + 1
        if not self.space.loops or not self.space.ordered:
            rows = columns = np.maximum(rows, columns)
        return self._crossings[-1].crossed(Grouping(rows, columns))

    @cached_property
    def grid(self) -> Array:
        """The cell of every entry of the matrix, and ``count`` where there is no pair."""
        require_pairs(self.space, BYTES_PER_DENSE_CELL, "a model with values")
        grid = np.full(self.space.shape, len(self.listed))
        for bit, match in enumerate(self.matches):
            grid += match.table(self.space) * (1 << bit)
        u, v = self._ends
        grid[u, v] = np.arange(len(u))
        if not self.space.ordered:
            grid[v, u] = np.arange(len(u))
        if not self.space.loops:
            np.fill_diagonal(grid, self.count)
        return grid

    @cached_property
    def _crossings(self) -> list[Grouping]:
        """For each pattern, the groups of nodes that agree in at least its matches."""
        crossings = [Grouping.single(self.space)]
        for match in self.matches:
            crossings += [groups.crossed(match) for groups in crossings]
        return crossings

    @cached_property
    def _ends(self) -> tuple[Array, Array]:
        return self.space.ends(self.listed)

    @cached_property
    def _row_starts(self) -> Array:
        return self._ends[0].searchsorted(np.arange(self.space.shape[0] + 1))

    @cached_property
    def _listed_patterns(self) -> Array:
        return self._pattern(*self._ends)

    def _pattern(self, u: Array, v: Array) -> Array:
        pattern = np.zeros(len(u), np.intp)
        for bit, match in enumerate(self.matches):
            pattern += match.at(self.space, u, v) * (1 << bit)
        return pattern


@dataclass(frozen=True)
class BlockCells:
    """A cell for each pair of blocks among the sorted ``keys``, and one for all the others."""

    space: PairSpace
    groups: Grouping
    keys: Array

    @property
    def listed(self) -> Array:
        return self.keys[:0]

    @cached_property
    def blocks(self) -> PairSpace:
        return self.groups.space(self.space)

    def of(self, u: Array, v: Array) -> Array:
        return find_sorted(self.keys, self.blocks.keys(self.groups.rows[u], self.groups.columns[v]))

    def balls(self, urn: Urn) -> Array:
        grouped = urn.grouped(self.groups)
        balls = grouped.balls(*self.blocks.ends(self.keys))
        others = np.count_nonzero(balls) < grouped.stocked_pairs
        return np.append(balls, max(urn.total - balls.sum(), 1e-16 * urn.total) if others else 0.0)

    def pairs(self, urn: Urn | None = None) -> Array:
        ones = _stocked(urn, self.space)
        return (
            self.balls(ones) if isinstance(ones, GivenUrn) else _once(self, self.balls(ones), ones)
        )

    def layers(self) -> Iterator[Layer]:
        yield Layer(self.groups, *self.blocks.ends(self.keys), np.arange(len(self.keys)))

    def classes(self) -> Grouping:
        return self.groups


def union(lists: list[Array]) -> Array:
    keys = np.sort(joined(lists))
    distinct: Array = keys[np.diff(keys, prepend=-1) != 0]
    return distinct


def _group_totals(
    groups: Grouping, lefts: list[Array], rights: list[Array]
) -> tuple[list[Array], list[Array]]:
    """Each vector's sums over the groups that both sides can have."""
    rows = [np.bincount(groups.rows, a) for a in lefts]
    if groups.rows is groups.columns and all(map(is_, lefts, rights)):
        return rows, rows
    columns = [np.bincount(groups.columns, b) for b in rights]
    size = min(len(rows[0]), len(columns[0]))
    return [a[:size] for a in rows], [b[:size] for b in columns]


def _stocked(urn: Urn | None, space: PairSpace) -> Urn:
    """An urn with one ball for each order of each pair that has any."""
    if isinstance(urn, GivenUrn):
        return replace(urn, table=1.0 * (urn.table > 0))
    if urn is None:
        return factored_urn(space, np.ones(space.shape[0]), np.ones(space.shape[1]))
    return factored_urn(space, 1.0 * (urn.out > 0), 1.0 * (urn.into > 0))


def _once(cells: Cells | BlockCells, both_orders: Array, ones: FactoredUrn) -> Array:
    if cells.space.ordered:
        return np.rint(both_orders)
    nodes = np.flatnonzero(ones.out * cells.space.loops)
    return np.rint((both_orders + np.bincount(cells.of(nodes, nodes), None, len(both_orders))) / 2)
