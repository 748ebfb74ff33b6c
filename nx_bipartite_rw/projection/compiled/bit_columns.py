"""Which columns to hold as bit vectors, and what a row costs through them."""

import math
from typing import Any

import numpy as np

from ...support.sparse import binary
from ...support.types import Array
from ..product import EQUAL, Product
from ..survey import Survey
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


class BitColumns:
    """The leading columns of ``right`` that are cheaper to add as bits than member by member."""

    def __init__(self, product: Product, survey: Survey) -> None:
        self._product, self._survey, self._targets = product, survey, product.right.shape[1]
        self._strips = self._count = 0  # until it is asked to pack

    def can_pay(self) -> bool:
        """Whether enough rows are full, and single precision has the range for them."""
        paths, ranking = self._survey.needed_paths, self._product.ranking
        full, ranking = 2 * self._targets * TARGET, EQUAL if ranking is None else ranking
        return bool(
            self._survey.of_ones
            and (paths[paths > full] - full).sum() > paths.sum() / 8
            and ranking.min(initial=1) > EXACT_IN_SINGLE**-2
            and ranking.max(initial=1) < EXACT_IN_SINGLE**2
            and self._survey.longest_row < EXACT_IN_SINGLE // 4
        )

    def pack_where_cheaper(self) -> Array:
        """Returns about what each row then costs, in paths."""
        self._strips = -(-self._targets // STRIP)
        packed, member = self._strips * PLANE + 1, MEMBER
        if not self._survey.are_counts:
            packed, member = packed * PLANES_OF_FACTOR + SECOND_LOOK, 2 * MEMBER
        survey = self._survey
        costs = survey.sizes * member + 1
        self._count = int(np.append(costs > 2 * packed, False).argmin())
        columns = np.minimum(survey.degrees * packed, survey.paths * member + survey.degrees)
        if costs[self._count :].max(initial=0) > 2 * packed:  # the columns are not sorted by size
            if survey.are_counts:  # other small columns may have a factor of 0, which has no unit
                self._count = int(np.append(0, costs - 2 * packed).cumsum().argmax())
            costs[: self._count] = packed
            columns = binary(self._product.left) @ costs
        work: Array = columns + self._targets * TARGET
        return work

    def arguments(self) -> tuple[Any, ...]:
        bits = _aligned((self._strips, self._count + 1, STRIP // 8), np.uint8)
        if self._count:
            pack(*factor(self._product.right)[:2], bits)
        ranking = padded(self._product.ranking if self._strips else None, np.float32)
        words = bits.view(np.uint32).reshape(len(bits), bits.shape[1] * STRIP // 32)
        return bits, words, ranking, self._survey.are_counts

    def scratch(self) -> tuple[Any, ...]:
        inputs = min(self._count, self._survey.longest_row) + 2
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
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    zeros: Array = memory[start : start + size].view(dtype).reshape(shape)
    return zeros
