"""Measures of where hidden edges stand on their lists, and their standard errors.

Tied members are taken in random order, and each measure is its exact mean over those orders
(McSherry and Najork 2008).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..support.arrays import row_of_entries
from ..support.checks import check_whole
from ..support.types import Array
from .recommender import recommender
from .scoring import Scoring
from .splits import Split


class Tally(NamedTuple):
    """What each column adds to a measure, and how much it counts."""

    points: Array
    counts: Array

    @property
    def mean(self) -> float:
        return float(self.points.sum() / self.counts.sum())


class Estimate:
    """One measure over several splits. A column is one observation, however many it is in."""

    def __init__(self, columns: int) -> None:
        self.total = Tally(np.zeros(columns), np.zeros(columns))
        self._means: list[float] = []

    def add(self, split: Tally) -> None:
        self.total = Tally(self.total.points + split.points, self.total.counts + split.counts)
        self._means.append(split.mean)

    def standard_error(self, hidden_per_kept: float) -> float:
        """A jackknife over the columns, and Nadeau and Bengio's term for overlapping splits.

        Two edges each help to predict the other. Over several splits both are hidden in turn,
        which ties their columns together, and the jackknife alone would be up to a fifth too low.
        """
        points, counts = (values[self.total.counts > 0] for values in self.total)
        if len(counts) < 2:
            raise ValueError(
                "the split hides edges of only one node of the other side, so no standard error "
                "can be had. Hide more edges, or use evaluate_recommendations"
            )
        without_each = (points.sum() - points) / (counts.sum() - counts)
        between_splits = np.var(self._means, ddof=1) if len(self._means) > 1 else 0
        variance = (len(counts) - 1) * without_each.var() + hidden_per_kept * between_splits
        return float(np.sqrt(variance))


@dataclass(frozen=True, eq=False)
class Standings:
    """Each hidden edge lies between the ranks ``above + 1`` and ``level`` of ``lengths``."""

    above: Array
    level: Array
    lengths: Array
    columns: Array
    hidden: Array  # the number of hidden edges of each column

    @classmethod
    def of(cls, split: Split, scoring: Scoring) -> "Standings":
        (rows, size), hidden = split.hidden.shape, split.hidden.T.tocsr()
        above, level = recommender(split.training, scoring, (rows, size)).standings(hidden)
        columns = row_of_entries(hidden.indptr)
        lengths = rows - np.bincount(split.training.indices, minlength=size)
        return cls(above, level, lengths[columns], columns, np.diff(hidden.indptr))

    @property
    def ranks(self) -> Array:
        ranks: Array = (self.above + 1 + self.level) / 2
        return ranks

    def ranking_score(self) -> Tally:
        return Tally(self._by_column(self.ranks / self.lengths), self.hidden)

    def hit_rate(self, length: int) -> Tally:
        return Tally(self._gains(np.ones(self._cut(length))), self.hidden)

    def recall(self, length: int) -> Tally:
        return self._of_each_column(self.hit_rate(length).points, self.hidden)

    def ndcg(self, length: int) -> Tally:
        worth = 1 / np.log2(np.arange(self._cut(length)) + 2)
        ideal = np.append(0, worth.cumsum())[np.minimum(self.hidden, len(worth))]
        return self._of_each_column(self._gains(worth), ideal)

    def _cut(self, length: int) -> int:
        return min(check_whole("length", length, 0), int(self.lengths.max()))

    def _gains(self, worth: Array) -> Array:
        """What each column expects, if a hidden edge earns the ``worth`` of its rank."""
        so_far = np.append(0, worth.cumsum())
        start, stop = (so_far[np.minimum(x, len(worth))] for x in (self.above, self.level))
        return self._by_column((stop - start) / (self.level - self.above))

    def _by_column(self, values: Array) -> Array:
        return np.bincount(self.columns, values, len(self.hidden))

    def _of_each_column(self, found: Array, most: Array) -> Tally:
        return Tally(found / np.where(most > 0, most, 1), (self.hidden > 0).astype(np.int64))


class ByListLength:
    """A measure of recommendation lists: ``measure[L]`` is its value for lists of any length L."""

    def __init__(self, tally: Callable[[int], Tally]) -> None:
        self._tally = tally

    def __getitem__(self, length: int) -> float:
        return self._tally(length).mean

    __iter__ = None  # there is no last length

    def __repr__(self) -> str:
        return "{" + "".join(f"{length}: {self[length]:.4f}, " for length in (10, 20, 50)) + "...}"
