"""The first pass of a backbone: how many pairs have each case, and the p-values that matter.

A case is two classes of rows and a shared count, which is all that a p-value depends on (B11).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri_exp

from ..significance.corrections import ROUNDING
from ..significance.tails import Laws, verdict
from ..support.arrays import offsets, ranges, slices_by_cost
from ..support.types import Array
from .class_laws import ClassNull
from .hub_pairs import HubPairs
from .hubs import skip_to_tally
from .overlaps import Overlaps

# A task has about this many two-step paths, cells in its table, or pairs of classes.
TASK_PATHS, TASK_CELLS, TASK_LAWS = 5e7, 1 << 22, 1 << 14


class Cases(NamedTuple):
    u: Array  # classes, u ≤ v
    v: Array
    shared: Array
    repeats: Array
    expected: Array
    log_p: Array
    sign: Array  # +1 where the upper tail decides, and −1 where the lower does

    def take(self, which: Array) -> "Cases":
        return Cases(*(values[which] for values in self))


class Census:
    """Tasks that share no state. They depend on the data alone, and so does every digit.

    ``A`` holds the rows to be tested, of these ``classes``. Cases with p above ``level`` are
    dropped, but for the best of each task.
    """

    def __init__(
        self, null: ClassNull, A: csr_array, classes: Array, alternative: str, level: float
    ) -> None:
        self.null, self.A, self.classes = null, A, classes
        self.alternative, self.level = alternative, level
        # With light rows first, a row's own degree bounds its counts, which keeps tables narrow.
        order = np.argsort(-classes, kind="stable")
        ordered, self._sorted = A[order], classes[order]
        skipped = skip_to_tally(ordered, self._sorted)
        self._overlaps = Overlaps(ordered, self._sorted, *skipped or ())
        self._sizes = np.bincount(classes)
        self._widths = np.zeros(len(self._sizes), np.int64)
        np.maximum.at(self._widths, classes, np.diff(A.indptr) + 1)
        laws = (self._sorted + 1) * (np.diff(self._sorted, prepend=-1) != 0)
        costs = laws * (self._widths[self._sorted] / TASK_CELLS + 1 / TASK_LAWS)
        self.tasks = slices_by_cost(costs + self._overlaps.paths / TASK_PATHS, 1) or [slice(0, 0)]
        self._hub_pairs = (
            HubPairs(skipped.masks[:, 1], self._sorted, self.tasks) if skipped else None
        )

    def count(self, rows: slice) -> Cases:
        """The cases of the pairs whose lighter row is one of these, in the order of lightness."""
        u, v, law, shared, repeats = self._tally(rows)
        at_least, at_most = np.zeros((2, len(law)))
        if not len(law):
            return Cases(law, law, shared, repeats, at_least, at_most, law)
        laws, sides = self.null.between(u, v), 2 if self.alternative == "two-sided" else 1
        limit = np.log(self.level / sides) + 2 * ROUNDING
        if self.level > 0.5 or not self.null.costly_tails:
            limit = np.inf
        if self.alternative != "less":
            at_least = _tails(laws, law, shared, 1, limit)
        if self.alternative != "greater":
            at_most = _tails(laws, law[::-1], shared[::-1], -1, limit)[::-1]
        log_p, sign = verdict(at_least, at_most, self.alternative)
        if sign is None:
            sign = np.full(len(law), 1 if self.alternative == "greater" else -1, np.int8)
        kept = log_p <= np.log(self.level) + 2 * ROUNDING
        kept[log_p.argmin()] = True  # to tell a user whom nothing is kept how near it came
        kept = np.flatnonzero(kept)
        law = law[kept]
        return Cases(
            u[law], v[law], shared[kept], repeats[kept], laws.mean[law], log_p[kept], sign[kept]
        )

    def _tally(self, rows: slice) -> tuple[Array, ...]:
        """The pairs of classes that occur; then each case's pair, its rising count, its repeats."""
        own, rows_of = np.unique(self._sorted[rows], return_counts=True)
        u, v = ranges(np.zeros_like(own), own + 1), own.repeat(own + 1)
        starts, firsts = offsets(self._widths[v]), offsets(own + 1)
        bases = np.zeros(len(self._sizes), np.int64)
        bases[own] = starts[firsts[:-1]]
        table = np.zeros(starts[-1], np.int32)
        if len(own):
            self._overlaps.tally(rows, bases, self._widths, table)
            if self._hub_pairs:
                table = table.astype(np.int64)  # no budget of paths bounds these pairs
                self._hub_pairs.tally(rows, bases, self._widths, table)
        repeats = table
        if self.alternative != "greater" and len(own):
            pairs = rows_of.repeat(own + 1) * self._sizes[u]
            # Within its class, a row is paired with the later ones only.
            end = self._sizes[::-1].cumsum()[::-1][own]
            later = end - np.minimum(end, rows.stop)
            pairs[u == v] = rows_of * later + rows_of * (rows_of - 1) // 2
            repeats = table.astype(np.int64)
            repeats[starts[:-1]] = pairs - np.add.reduceat(repeats, starts[:-1])
        cells = np.flatnonzero(repeats != 0)
        lengths = np.diff(cells.searchsorted(starts))
        occurs = np.flatnonzero(lengths)
        law = np.arange(len(occurs)).repeat(lengths[occurs])
        shared = cells - starts[occurs][law]
        return u[occurs], v[occurs], law, shared, repeats[cells].astype(np.int64)


def _tails(laws: Laws, law: Array, shared: Array, direction: int, limit: float) -> Array:
    """Log tails, or 0 where one is surely above ``limit``. A law's cases end with its rarest."""

    def tail(at: Array) -> Array:
        split = laws.split(shared[at] + (direction < 0), law[at])
        return split.above if direction > 0 else split.below

    if limit == np.inf:
        return tail(np.arange(len(law)))
    return _from_the_top(tail, law, direction * (shared - laws.mean[law]), limit)


def _from_the_top(tail: Callable[[Array], Array], law: Array, excess: Array, limit: float) -> Array:
    log_p = np.zeros(len(law))
    first = np.flatnonzero(np.diff(law, prepend=-1))
    last = np.append(first[1:], len(law)) - 1
    log_p[last] = tail(last)
    while (open_laws := (log_p[last] <= limit) & (first < last)).any():
        first, last = first[open_laws], last[open_laws]
        # A normal law through the last tail guesses how far down the limit lies.
        reach = excess[last] * (ndtri_exp(limit) - 1e-9) / (ndtri_exp(log_p[last]) - 1e-9) - 1
        below = ranges(first, last - first)
        wanted = excess[below] >= reach.repeat(last - first)
        steps = np.maximum(np.add.reduceat(wanted, offsets(last - first)[:-1], dtype=int), 1)
        last = last - steps
        at = ranges(last, steps)
        log_p[at] = tail(at)
    return log_p
