"""What the engine computes: a sparse product, and a formula on it."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..support.sparse import Rows
from ..support.types import Array
from .formulas import Formula

EQUAL = np.empty(0)


class Ceiling(Enum):
    """Which target would be the heaviest, of those that share only some given columns of a row."""

    UNKNOWN = auto()
    OWN_PART = auto()  # one that is just that part of the row
    LEAST_TARGET = auto()  # one with the largest entries there, and the smallest statistics


class Product(NamedTuple):
    """The weight of u → v is ``formula((left @ right)[u, v], sources[:, u], targets[:, v], c)``.

    Each sum runs in the order of the columns of ``left``. A NaN means that the pair has no weight.
    """

    left: csr_array
    right: csr_array
    formula: Formula
    sources: tuple[Array, ...] = ()
    targets: tuple[Array, ...] = ()
    constants: tuple[float, ...] = ()
    minima: bool = False  # the terms are the smaller of two entries, not their product
    repair: Callable[[Array, Array], Array] | None = None  # the right value of an infinite weight
    scales: tuple[Array, Array] | None = None  # a walk's formula is these factors of u and of v
    middles: Array | None = None  # the data's column behind each of left's, if they were reordered
    own: Array | None = None  # each source's place among the targets, unless they lead them

    # Hints, which save work and change no result.
    ranking: Array | None = None  # factors of v (or EQUAL) that order a row's sums as its weights
    one_order: bool = False  # the source's statistics have no say in that order, nor in its ties
    ceiling: Ceiling = Ceiling.UNKNOWN

    def terms(self, left: Array, right: Array) -> Array:
        terms: Array = np.minimum(left, right) if self.minima else left * right
        return terms

    def weigh(self, sums: Array, at_sources: Callable[[Array], Array], targets: Array) -> Array:
        """The formula on some pairs. ``at_sources`` spreads a value of each row over them."""
        ends = list(map(at_sources, self.sources)), [values[targets] for values in self.targets]
        with np.errstate(divide="ignore", invalid="ignore"):
            weights: Array = self.formula(sums, *ends, self.constants)
        return weights

    def terms_of_pair(self, u: int, v: int) -> tuple[Array, Array]:
        """The data's columns that a source and a target share, and what each adds to their sum."""
        left, right = self.left[[u]].toarray()[0], self.right[:, [v]].toarray()[:, 0]
        shared = np.flatnonzero((left > 0) & (right > 0))
        columns = shared if self.middles is None else self.middles[shared]
        return columns, self.terms(left[shared], right[shared])

    def own_targets(self, rows: Array) -> Array:
        return rows if self.own is None else self.own[rows]

    def reach(self, rows: Array) -> Array:
        """These rows and the targets that they share a column with, sorted."""
        return np.union1d(rows, self.right[np.unique(self.left[rows].indices)].indices)

    def between(self, rows: Array, targets: Array) -> "Product":
        """Some sorted rows and targets, the rows among the targets, in time that follows them."""
        left = self.left[rows]
        used, columns = np.unique(left.indices, return_inverse=True)
        members = Rows.of(self.right[used])
        place = targets.searchsorted(members.indices)
        wanted = np.append(targets, -1)[place] == members.indices
        hinted = self.ranking is not None and len(self.ranking)
        return self._replace(
            left=Rows.of(left)._replace(indices=columns).to_csr(len(used)),
            right=members._replace(indices=place).keep(wanted).to_csr(len(targets)),
            sources=tuple(values[rows] for values in self.sources),
            targets=tuple(values[targets] for values in self.targets),
            repair=self.repair and partial(_repair_between, self.repair, rows, targets),
            scales=self.scales and (self.scales[0][rows], self.scales[1][targets]),
            middles=used if self.middles is None else self.middles[used],
            own=None if len(rows) == len(targets) else targets.searchsorted(rows),
            ranking=np.take(self.ranking, targets) if hinted else self.ranking,  # type: ignore[arg-type]
        )


def _repair_between(
    repair: Callable[[Array, Array], Array], rows: Array, targets: Array, u: Array, v: Array
) -> Array:
    return repair(rows[u], targets[v])
