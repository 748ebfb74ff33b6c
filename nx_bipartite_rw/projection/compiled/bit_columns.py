"""Which columns to hold as bit vectors, and what a row costs through them."""

from typing import Any

import numpy as np

from ...support.sparse import with_data
from ...support.types import Array
from ..product import Product
from .bit_sums import MOST_PLANES, STRIP, pack
from .indexing import factor
from .selection import WORD

CACHE_LINE = 64
# Costs, in paths of the other routes: looking at a target, adding a strip of a column to a plane,
# and adding one member of a column that is not packed.
TARGET, PLANE, MEMBER = 1 / 16, 0.3, 0.25
# A factor that is not 1 enters about this many planes, and its column is read again at this cost.
PLANES_OF_FACTOR, SECOND_LOOK = 5, 4
# Single precision holds counts up to this, and rankings within its square either way.
EXACT_IN_SINGLE = 2**24


def can_serve(product: Product, longest_row: int) -> bool:
    """Whether single precision has the range for a product of ones."""
    ranking = np.append([] if product.ranking is None else product.ranking, 1)
    in_range = EXACT_IN_SINGLE**-2 < ranking.min() and ranking.max() < EXACT_IN_SINGLE**2
    return bool(in_range and longest_row < EXACT_IN_SINGLE // 4)


class BitColumns:
    """The leading columns of ``right`` that are cheaper to add as bits than member by member."""

    def __init__(self, product: Product, sizes: Array, are_counts: bool, longest_row: int) -> None:
        self._product, self._are_counts = product, are_counts
        self._targets = product.right.shape[1]
        self._strips = -(-self._targets // STRIP)
        packed, member = self._strips * PLANE + 1, MEMBER
        if not are_counts:
            packed, member = packed * PLANES_OF_FACTOR + SECOND_LOOK, 2 * MEMBER
        self._costs, self._longest_row = sizes * member + 1, longest_row
        self._worth = int(np.append(self._costs > 2 * packed, False).argmin())
        self._costs[: self._worth] = packed
        self._count = self._used = 0

    def work(self, paths: Array) -> Array:
        """What each row costs this way, in paths. Infinite if too little would be gained."""
        row_cost, left = self._targets * TARGET, self._product.left
        if np.maximum(paths - 2 * row_cost, 0).sum() < paths.sum() / 8:
            return np.full(len(paths), np.inf)
        self._count, self._used = self._worth, 1
        ones = left if self._are_counts else with_data(left, self._product.right.data[: left.nnz])
        work: Array = ones @ self._costs + row_cost
        return work

    def arguments(self) -> tuple[Any, ...]:
        bits = _aligned((self._strips, self._count + 1, STRIP // 8), np.uint8)
        pack(*factor(self._product.right)[:2], bits)
        ranking = padded(self._product.ranking if self._used else None, np.float32)
        words = bits.view(np.uint32).reshape(len(bits), bits.shape[1] * STRIP // 32)
        return bits, words, ranking, self._are_counts

    def scratch(self) -> tuple[Any, ...]:
        inputs = min(self._count, self._longest_row) + 2
        lists = (
            np.empty(inputs, np.uint64),
            np.empty(inputs * MOST_PLANES, np.uint32),
            np.zeros(MOST_PLANES + 1, np.uint64),
        )
        carries, planes = (_aligned((n * STRIP // 32,), np.uint32) for n in (inputs, MOST_PLANES))
        sums = _aligned(((self._strips + 1) * STRIP,), np.float32)
        for_planes = lists, carries, planes, planes.view(np.uint8).reshape(-1, STRIP)
        return sums, _aligned((int(WORD),), np.float32), for_planes


def padded(ranking: Array | None, dtype: Any) -> Array:
    """A ranking with the room that selection needs; empty if there is none."""
    if ranking is None or not len(ranking):
        return np.empty(0, dtype)
    longer = _aligned((len(ranking) + int(WORD),), dtype)
    longer[: len(ranking)], longer[len(ranking) :] = ranking, 1
    return longer


def _aligned(shape: tuple[int, ...], dtype: Any) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)
