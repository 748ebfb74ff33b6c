"""What the discrete false discovery rate charges: F(t) = Σ P(p ≤ t) over all tests (B9).

A count's p-value takes few values, its law's ladder, and P(p ≤ t) is the highest rung up to t.
Wherever a ladder was not worked out, the charge is Benjamini and Hochberg's t, which is never less.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ..support.arrays import ranges, slices_by_cost
from ..support.types import Array
from .tails import Laws

# Ladders are worked out until this many rungs are known, first those that most tests share.
RUNGS, RUNGS_AT_ONCE = 1 << 19, 1 << 15
# An observed p-value must be charged its own rung, though the two were rounded apart.
SAME_RUNG = 1 + 1e-4
SMALLEST_LEVEL = 1e-250


class Ladders:
    """The p-values that tests can attain. Nothing is computed until :meth:`share` is called.

    ``repeats[i]`` tests have law i, whose count is at most ``most[i]``. ``laws_at(positions)``
    gives some of the laws. Of the ``tests``, those that are not listed are charged t.
    """

    def __init__(
        self,
        laws_at: Callable[[Array], Laws],
        repeats: Array,
        most: Array,
        tests: int,
        alternative: str,
    ) -> None:
        self._laws_at, self._repeats, self._most, self._tests = laws_at, repeats, most, tests
        self._directions = {"greater": [1], "less": [-1], "two-sided": [1, -1]}[alternative]

    def share(self, log_t: Array) -> Array:
        """F(t) / (t × tests): the part of Benjamini and Hochberg's charge that is due."""
        sides = len(self._directions)  # a two-sided test is two one-sided ones at t / 2
        t = np.maximum(np.exp(log_t) / sides, SMALLEST_LEVEL)
        levels, charges, covered = self._steps
        at = levels.searchsorted(t * SAME_RUNG, "right") - 1
        due: Array = charges[at] / t + (sides * self._tests - covered[at])
        due[t == SMALLEST_LEVEL] = sides * self._tests
        return np.clip(due / (sides * self._tests), 1 / (sides * self._tests), 1)

    @cached_property
    def _steps(self) -> tuple[Array, Array, Array]:
        """Rising levels; from each on, the charge and the number of the tests on a known rung."""
        low, high, tests = np.hstack([np.zeros((3, 1)), *self._gaps()])
        levels = np.append(low, high)
        order = np.argsort(levels, kind="stable")
        changes = np.append(tests * low, -tests * low), np.append(tests, -tests)
        return levels[order], changes[0][order].cumsum(), changes[1][order].cumsum()

    def _gaps(self) -> Iterator[Array]:
        """Three rows: a rung, the next one up, and the tests that have nothing between the two."""
        guessed = np.minimum(self._most + 1, 12 + 2 * np.sqrt(self._most))
        order = np.argsort(-self._repeats / guessed, kind="stable")[:RUNGS]
        order, spent = order[self._repeats[order] > 0], 0
        for part in slices_by_cost(guessed[order], RUNGS_AT_ONCE):
            chosen = order[part]
            laws = self._laws_at(chosen)
            for direction in self._directions:
                which, p = _ladders(laws, self._most[chosen], direction)
                gap = (which[1:] == which[:-1]) & (p[1:] < p[:-1])
                yield np.array([p[1:], p[:-1], self._repeats[chosen][which[1:]]])[:, gap]
                spent += len(p)
            if spent >= RUNGS:
                return


def _ladders(laws: Laws, most: Array, direction: int) -> tuple[Array, Array]:
    """Each law's tails from its mean outwards, to p = 0 or below any level that decides."""
    first = np.floor(laws.mean) if direction > 0 else np.ceil(laws.mean)
    room = most - first if direction > 0 else first
    lengths = np.minimum(room + 2, 12 + 8 * np.sqrt(laws.mean)).astype(np.int64)
    which = np.arange(len(most)).repeat(lengths)
    counts = first[which] + direction * ranges(np.zeros_like(lengths), lengths)
    split = laws.split(counts + (direction < 0), which)
    return which, np.exp(split.above if direction > 0 else split.below)
