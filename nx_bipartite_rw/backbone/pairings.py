"""The exact overlaps of the heaviest rows, where no column holds more than two (B16).

There a third hub can all but fix a pair's overlap, which the approximation would not see.
"""

from functools import reduce

import numpy as np
from scipy.special import gammaln, logsumexp, softmax

from ..significance.tabulated import split_table
from ..significance.tails import Laws
from ..support.types import Array
from .class_laws import GivenLaws
from .configuration import Layer

HEAVIEST_CLASSES, MOST_COLUMNS, HUB_SHARE = 4, 2000, 0.2


def has_pairings(layer: Layer) -> bool:
    columns = layer.repeats.sum()
    hub = layer.degrees[0] >= HUB_SHARE * columns
    return bool(len(layer.sums) and layer.sums.max() == 2 and columns <= MOST_COLUMNS and hub)


class Pairings:
    """Each column pairs two stubs of different rows. A further row fills the columns of one."""

    def __init__(self, layer: Layer) -> None:
        self.classes = classes = min(HEAVIEST_CLASSES, len(layer.degrees))
        spared = np.minimum(layer.sizes, 2) * (np.arange(len(layer.sizes)) < classes)
        light = [*layer.degrees.repeat(layer.sizes - spared), layer.repeats[layer.sums == 1].sum()]
        common = reduce(_merge, sorted(light), np.zeros(1))
        self._tables = np.full((classes, classes, layer.degrees[0] + 1), -np.inf)
        for u, v in zip(*np.triu_indices(classes), strict=True):
            others = spared - np.bincount([u, v], minlength=len(spared))
            if others.min() < 0:  # no two rows are of this class, but the table needs a law
                self._tables[u, v, 0] = 0
                continue
            ways = reduce(_merge, layer.degrees.repeat(others)[::-1], common)
            (k_u, k_v), s = layer.degrees[[u, v]], np.arange(layer.degrees[v] + 1)
            taken = k_u + k_v - 2 * s
            law = np.append(ways, -np.inf)[np.minimum(taken, len(ways))] + gammaln(taken + 1)
            self._tables[u, v, s] = law - gammaln(np.array([s, k_u - s, k_v - s]) + 1).sum(axis=0)

    def between(self, u: Array, v: Array) -> Laws:
        table = self._tables[u, v]
        mean = softmax(table, axis=1) @ np.arange(table.shape[1])
        return GivenLaws(mean, lambda count, which: split_table(table, which, count))


def _merge(ways: Array, degree: int) -> Array:
    """From the log ways to leave each number of stubs open, those with one more row."""
    log_factorial = gammaln(np.arange(len(ways) + degree) + 1)
    # Every number that is possible has the parity of the largest.
    after = np.arange(len(ways) + degree - 1, -1, -2)
    joined = np.arange(min(degree, len(ways) - 1) + 1)[:, None]
    before = after - degree + 2 * joined
    possible = (joined <= before) & (before < len(ways))
    before = np.where(possible, before, joined)
    terms = ways[before] + log_factorial[before] - log_factorial[before - joined]
    terms -= log_factorial[joined] + log_factorial[degree - joined]
    merged = np.full(len(ways) + degree, -np.inf)
    with np.errstate(divide="ignore"):
        merged[after] = logsumexp(np.where(possible, terms, -np.inf), axis=0)
    return merged
