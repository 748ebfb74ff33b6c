"""A matrix that is constant within groups of nodes, but for a few entries."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg.blas import dasum, idamax
from scipy.sparse import coo_array, csr_array

from ..support.types import Array
from .urn import Grouping

# With this share of a vector, a node's missing loop would drown its other pairs in rounding.
HUB = 0.9


def hub_of(x: Array) -> Array | None:
    """A mask of the one entry that makes up nearly all of x, as the centre of a star does."""
    top = idamax(x)
    return np.arange(len(x)) == top if abs(x[top]) > HUB * dasum(x) else None


@dataclass(frozen=True)
class GroupMatrix:
    """Σ weight · [u and v are in one group] − ``missing`` on the diagonal + ``extra``.

    The first grouping has all nodes in one group. If not ``ordered``, ``extra`` is added both ways.
    """

    groupings: list[Grouping]
    weights: Array
    missing: float
    extra: coo_array | csr_array | None
    ordered: bool

    @property
    def T(self) -> "GroupMatrix":
        swapped = [Grouping(groups.columns, groups.rows) for groups in self.groupings]
        return replace(self, groupings=swapped, extra=self._reverse)

    @cached_property
    def _reverse(self) -> Any:
        return None if self.extra is None else self.extra.T

    def __matmul__(self, x: Array) -> Array:
        total = self._times(x)
        if self.missing and (hub := hub_of(x)) is not None:
            total[hub] = self._times(x * ~hub)[hub]
        return total

    def _times(self, x: Array) -> Array:
        total = np.full(len(self.groupings[0].rows), self.weights[0] * x.sum())
        for weight, groups in zip(self.weights[1:], self.groupings[1:], strict=True):
            total += (weight * np.bincount(groups.columns, x, groups.rows.max() + 1))[groups.rows]
        if self.missing:
            total -= self.missing * x
        if self.extra is not None:
            total += self.extra @ x if self.ordered else self.extra @ x + self._reverse @ x
        return total
