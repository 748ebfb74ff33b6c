"""The configuration model conditioned on both sides' degrees: fdsm without sampling."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ..significance.tails import Laws
from ..support.types import Array
from .class_laws import pieced_together
from .column_subsets import ColumnSubsets
from .configuration import ConfigurationModel
from .pairings import Pairings, has_pairings
from .saddlepoint import Saddlepoint
from .small_layers import is_small, summed


class Conditional(ConfigurationModel):
    """Between layers, and where a layer has no free columns, v shares all that it has."""

    costly_tails = True

    def __init__(self, A: csr_array) -> None:
        super().__init__(A)
        self._subsets = {
            number: ColumnSubsets(layer, whole_kinds=is_small(layer))
            for number, layer in enumerate(self.layers)
            if len(layer.sums)
        }
        self._pairings = {n: Pairings(x) for n, x in enumerate(self.layers) if has_pairings(x)}

    def most(self, u: Array, v: Array) -> Array:
        return self.degrees[v]

    def between(self, u: Array, v: Array) -> Laws:
        return pieced_together(self.degrees[v], self._pieces(u, v))

    def judge(self, u: int, v: int, shared: int) -> tuple[float, float]:
        """For one pair of distinct rows: the expected count, and log P(X ≥ shared)."""
        laws = self.between(*np.sort(self.classes[[u, v]])[:, None])
        log_p = laws.split(np.array([shared]), np.zeros(1, int)).above
        return float(laws.mean[0]), float(log_p[0]) + 0.0

    def _pieces(self, u: Array, v: Array) -> Iterator[tuple[Array, int, Laws]]:
        for number, at in self.free_layers(v):
            layer = self.layers[number]
            at = at[u[at] >= layer.first]
            if pairings := self._pairings.get(number):
                heavy = v[at] - layer.first < pairings.classes
                some, at = at[heavy], at[~heavy]
                laws = pairings.between(u[some] - layer.first, v[some] - layer.first)
                yield some, layer.held, laws
            if len(at):
                pairs = self._subsets[number].pairs(u[at] - layer.first, v[at] - layer.first)
                yield at, layer.held, summed(pairs) if is_small(layer) else Saddlepoint(pairs)
