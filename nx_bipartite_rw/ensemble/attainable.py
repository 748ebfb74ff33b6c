"""The p-values that pairs can attain, for the false discovery rate of discrete tests."""

from typing import NamedTuple

import numpy as np

from ..significance.discrete import Ladders
from ..significance.tails import Split
from ..significance.urn_tails import urn_split
from ..support.arrays import distinct_rows
from ..support.types import Array
from .model import Ensemble
from .urn import FactoredUrn

# The tails that may be spent on it: so many in any case, or so many for each link.
FREE_TAILS, TAILS_PER_LINK = 20_000, 4


class _Hypergeometric(NamedTuple):
    balls: Array
    total: float
    draws: float

    @property
    def mean(self) -> Array:
        return self.balls * (self.draws / self.total)

    def take(self, which: Array) -> "_Hypergeometric":
        return self._replace(balls=self.balls[which])

    def split(self, count: Array, which: Array) -> Split:
        balls = self.balls[which]
        return urn_split(count, balls, np.maximum(self.total - balls, 0), 1.0, self.draws)


def ladders(model: Ensemble, alternative: str) -> Ladders | None:
    """With equal propensities a pair's law depends only on its degrees. None if they are many."""
    urn, space, (u, v, counts) = model.urn, model.space, model.counts
    plain = model.is_equal and model.tests == space.size and model.stocked_pairs > 1
    if not (plain and isinstance(urn, FactoredUrn)):
        return None
    square = not (space.ordered and space.loops)
    sides = [(urn.out, urn.into)] * 2 if square else [(urn.out,), (urn.into,)]
    (rows, row_class), (columns, column_class) = (distinct_rows(*side) for side in sides)
    budget = max(FREE_TAILS, TAILS_PER_LINK * len(counts))
    if 6 * len(rows) * len(columns) > budget:
        return None
    sizes = np.bincount(row_class)
    repeats = np.outer(sizes, np.bincount(column_class)).astype(float)
    if square:  # loops are not listed, so they are charged in full
        repeats -= np.diag(sizes)
    if not space.ordered:
        repeats = np.triu(repeats) - np.diag(repeats.diagonal()) / 2
    # Where Ξ was raised to the count, the pair's law is its own.
    raised = (counts > urn.balls(u, v)) & ((u != v) | (not square))
    ends = np.array([row_class[u[raised]], column_class[v[raised]]])
    np.subtract.at(repeats, tuple(ends if space.ordered else np.sort(ends, axis=0)), 1)
    balls = np.outer(urn.out[rows], urn.into[columns]) * (1 if space.ordered else 2)
    laws = _Hypergeometric(balls[repeats > 0], model.total, model.draws)
    if (12 + 8 * np.sqrt(laws.mean)).sum() > budget:
        return None
    most = np.minimum(np.ceil(laws.balls), model.draws)
    return Ladders(laws.take, repeats[repeats > 0], most, model.tests, alternative)
