"""The scores of a projection by case, and the second pass, which finds the links of some cases."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array

from ..significance.discrete import Ladders
from ..significance.scored_links import with_absent
from ..significance.tails import Laws, Verdict
from ..support.arrays import distinct_keys, find_sorted, ranges, slices_by_cost
from ..support.memory import require_room
from ..support.pairs import PairSpace
from ..support.parallel import ordered_map
from ..support.sparse import Edges, Rows
from ..support.types import Array
from .census import TASK_PATHS, Cases, Census
from .class_laws import ClassNull
from .hubs import skip_to_select
from .overlaps import Overlaps

BYTES_PER_CASE = 130
BLOCK_LINKS = 1 << 20
NEVER = np.iinfo(np.int32).max


class CaseScores:
    """``Scores`` that hold no links, from the ``parts`` that the tasks of a census gave."""

    trials = 0

    def __init__(
        self, census: Census, parts: Iterable[Cases], workers: int | None, progress: bool
    ) -> None:
        self._null, self._alternative = census.null, census.alternative
        self._workers, self._progress = workers, progress
        self._A, self._classes = A, classes = census.A, census.classes
        self.tests = len(classes) * (len(classes) - 1) // 2
        held, size = [], 0
        for part in parts:
            held.append(part)
            size += len(part.u)
            what = f"scoring more than {size:,} distinct counts"
            require_room(size * BYTES_PER_CASE, what, "Use projection_backbone with a small alpha")
        cases = Cases(*map(np.concatenate, zip(*held, strict=True)))
        keys = _keys(A, cases.u, cases.v, cases.shared, int(classes.max(initial=0)) + 1)
        order = np.argsort(keys, kind="stable")  # a large class can lie in several tasks
        new = np.flatnonzero(np.diff(keys[order], prepend=-1))
        self.repeats = np.add.reduceat(cases.repeats[order], new)
        self.cases = cases = cases.take(order[new])._replace(repeats=self.repeats)
        self.expected = cases.expected
        self.verdict = Verdict(
            cases.log_p, cases.sign if self._alternative == "two-sided" else None
        )

    @classmethod
    def of(cls, census: Census, workers: int | None, progress: bool) -> "CaseScores":
        parts = ordered_map(census.count, census.tasks, workers=workers, progress=progress)
        return cls(census, parts, workers, progress)

    @cached_property
    def ladders(self) -> Ladders:
        present, sizes = np.unique(self._classes, return_counts=True)
        a, b = np.triu_indices(len(present))
        pairs = np.where(a == b, sizes[a] * (sizes[a] - 1) // 2, sizes[a] * sizes[b])
        null, u, v = self._null, present.astype(np.int32)[a], present.astype(np.int32)[b]
        return Ladders(
            partial(_laws_at, null, u, v),
            pairs,
            null.most(u, v),
            self.tests,
            self._alternative,
        )

    def finder(self, cases: Array) -> "Finder":
        return Finder(self._A, self._classes, self.cases.take(cases))

    def links(self, cases: Array) -> Iterator[tuple[Edges, Array]]:
        finder = self.finder(cases)
        blocks = finder.blocks(slice(0, len(self._classes)))
        return ordered_map(finder.find, blocks, workers=self._workers, progress=self._progress)


def _laws_at(null: ClassNull, u: Array, v: Array, at: Array) -> Laws:
    return null.between(u[at], v[at])


class Finder:
    """The links of some sorted cases, by a table of critical counts for each pair of classes."""

    def __init__(self, A: csr_array, classes: Array, cases: Cases) -> None:
        self._A, self._classes, self._span = A, classes, int(classes.max(initial=0)) + 1
        self._keys, span = _keys(A, cases.u, cases.v, cases.shared, self._span), self._span
        self._space = PairSpace((len(classes), len(classes)), ordered=False, loops=False)
        upper, lower = np.full((2, span, span), [[[NEVER]], [[0]]], np.int32)
        above, below = cases.take(cases.sign > 0), cases.take(cases.sign < 0)
        np.minimum.at(upper, (above.u, above.v), above.shared.astype(np.int32))
        np.maximum.at(lower, (below.u, below.v), below.shared.astype(np.int32))
        # To know which pairs share nothing, all others of their classes must be found.
        apart = cases.take(cases.shared == 0)
        upper[apart.u, apart.v] = 0
        self._upper, self._lower = np.minimum(upper, upper.T), np.maximum(lower, lower.T)
        self._members = np.argsort(classes, kind="stable")
        # Partners that share nothing lie among this many of the heaviest rows.
        ends = np.bincount(classes, minlength=span).cumsum().astype(np.int32)
        self._reach = ((self._upper == 0) * ends).max(axis=1).astype(np.int64)
        # A row too light for any of its class's cases is left out.
        least = np.where(self._lower.any(axis=1), 0, self._upper.min(axis=1))
        degrees = np.diff(A.indptr)
        hopeful = Rows.of(A).keep((degrees >= least[classes]).repeat(degrees)).to_csr(A.shape[1])
        if skipped := skip_to_select(hopeful, least[classes]):
            hopeful = Rows.of(hopeful).keep(~skipped.cells).to_csr(A.shape[1])
        self._overlaps = Overlaps(hopeful, classes, skipped.masks if skipped else None)
        self._kept_share = min(1, cases.repeats.sum() / max(self._overlaps.candidates.sum(), 1))

    def blocks(self, rows: slice) -> list[slice]:
        """At least one piece of ``rows``, each of bounded work and output."""
        candidates = self._overlaps.candidates[rows]
        links = candidates * max(self._kept_share, 1 / 16) + self._reach[self._classes[rows]]
        parts = slices_by_cost(links / BLOCK_LINKS + self._overlaps.paths[rows] / TASK_PATHS, 1)
        return [slice(rows.start + x.start, rows.start + x.stop) for x in parts] or [rows]

    def find(self, rows: slice) -> tuple[Edges, Array]:
        """The sorted links from these rows to later ones, and the case of each."""
        if not len(self._keys) or rows.start == rows.stop:
            nothing = np.empty(0, np.int64)
            return Edges(nothing, nothing, nothing), nothing
        links = self._overlaps.select(rows, self._upper, self._lower)
        if (reach := self._reach[self._classes[rows]]).any():
            u = np.arange(rows.start, rows.stop).repeat(reach)
            v = self._members[ranges(np.zeros_like(reach), reach)]
            wanted = (u < v) & (self._upper[self._classes[u], self._classes[v]] == 0)
            links = with_absent(self._space, links, [(u[wanted], v[wanted])])
        ends = self._classes[links.sources], self._classes[links.targets]
        keys = _keys(self._A, np.minimum(*ends), np.maximum(*ends), links.weights, self._span)
        distinct, inverse = distinct_keys(keys, int(keys.max(initial=0)) + 1)
        case = find_sorted(self._keys, distinct)[inverse]  # in order, the search stays in the cache
        found = case < len(self._keys)
        return (links, case) if found.all() else (links.take(found), case[found])


def _keys(A: csr_array, u: Array, v: Array, shared: Array, span: int) -> Array:
    keys: Array = (v.astype(np.int64) * span + u) * (A.shape[1] + 1) + shared
    return keys
