"""The pairs that could be significantly absent, found without visiting the others."""

from collections.abc import Iterator

import numpy as np

from ..support.arrays import ranges, slices_by_cost
from ..support.memory import require_room
from ..support.pairs import PAIRS_AT_ONCE
from ..support.types import Array
from .cells import BlockCells, Cells, Layer
from .urn import FactoredUrn

BYTES_PER_LIKELY_PAIR = 60


def likely_pairs(
    urn: FactoredUrn, cells: Cells | BlockCells, odds: Array, least: float
) -> Iterator[tuple[Array, Array]]:
    """In pieces, the pairs with Ξ Ω ≥ ``least``. ``odds`` has Ω for each cell."""
    u, v = urn.space.ends(cells.listed)
    likely = urn.balls(u, v) * odds[: len(u)] >= least
    yield u[likely], v[likely]
    found, remedy = 0, 'Test only the links, with alternative="greater"'
    for layer in cells.layers():
        for u, v, cell in _large_products(urn, layer, odds, least):
            own = (cells.of(u, v) == cell) & ((u != v) | urn.space.loops)
            if not urn.space.ordered:
                own &= (u <= v) | (layer.groups.rows[u] != layer.groups.rows[v])
            found += int(own.sum())
            require_room(found * BYTES_PER_LIKELY_PAIR, f"testing over {found:,} pairs", remedy)
            yield u[own], v[own]


class _Ranking:
    """Nodes by group, and in each by falling size."""

    def __init__(self, sizes: Array, groups: Array) -> None:
        order = np.argsort(-sizes)
        self._falling, self._span = -sizes[order], len(sizes) + 1
        self._keys = np.sort(groups[order] * self._span + np.arange(len(sizes)))
        self.nodes = order[self._keys % self._span]

    def at_least(self, groups: Array, sizes: Array) -> tuple[Array, Array]:
        """Where each group starts in ``nodes``, and how many of it are as large as that."""
        starts = self._keys.searchsorted(groups * self._span)
        ends = groups * self._span + self._falling.searchsorted(-sizes, "right")
        return starts, self._keys.searchsorted(ends) - starts


def _large_products(
    urn: FactoredUrn, layer: Layer, odds: Array, least: float
) -> Iterator[tuple[Array, Array, Array]]:
    a, b, cell = (values[odds[layer.cells] > 0] for values in layer[1:])
    needed = least / odds[cell] / (1 if urn.space.ordered else 2)
    rows, columns = _Ranking(urn.out, layer.groups.rows), _Ranking(urn.into, layer.groups.columns)
    largest = urn.into[columns.nodes[columns.at_least(b, needed)[0]]]
    with np.errstate(divide="ignore"):
        first, lengths = rows.at_least(a, needed / largest)
    for part in slices_by_cost(lengths, PAIRS_AT_ONCE):
        u = rows.nodes[ranges(first[part], lengths[part])]
        which = np.arange(part.start, part.stop).repeat(lengths[part])
        starts, counts = columns.at_least(b[which], needed[which] / urn.out[u])
        for piece in slices_by_cost(counts, PAIRS_AT_ONCE):
            v = columns.nodes[ranges(starts[piece], counts[piece])]
            yield u[piece].repeat(counts[piece]), v, cell[which[piece]].repeat(counts[piece])
