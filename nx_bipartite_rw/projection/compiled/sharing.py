"""Plan which rows share the sums over their first, largest columns.

Rows are taken in an order in which those that begin alike are neighbours. The kernel keeps a stack
with a level for each shared column: the sums so far, and the k best targets by them. Sums only
grow, so a row's best are among those and the members of its other columns.
"""

from typing import Any, NamedTuple

import numpy as np

from ...support.arrays import distinct_rows
from ...support.compiling import compile_kernel, helper
from ...support.types import Array
from ..product import Product
from ..survey import Survey
from .indexing import ONE, ZERO, Index, indices
from .sums import fetch_row

LEVELS = 24
# A level costs about as much as following its column this many times.
FEWEST_ROWS = 3
KEY_BITS = 64


class Plan(NamedTuple):
    """For each row in turn: the levels that stay from the last, and those that it stands on."""

    rows: Array
    kept: Array
    levels: Array
    work: Array  # the paths through its other columns
    by_bits: Array  # whether it adds bit vectors instead

    @classmethod
    def unshared(cls, rows: Array, work: Array) -> "Plan":
        kept, levels = np.zeros((2, len(rows)), np.uint64)
        return cls(rows, kept, levels, work, np.zeros(len(rows), bool))

    def part(self, which: slice) -> "Plan":
        return Plan(*(values[which] for values in self))


def source_classes(product: Product) -> Array:
    """Rows of one class put the same sums in the same order, with the same ties."""
    if product.one_order or not product.sources:
        return np.zeros(product.left.shape[0], np.uint64)
    return indices(distinct_rows(*product.sources)[1])


def plan_sharing(
    rows: Array, classes: Array, left: Any, survey: Survey, smallest: int
) -> tuple[Array, Plan, Array]:
    """The order of the rows, the plan, and the paths in each row's new levels."""
    keys = np.empty(len(rows), np.uint64)
    class_bits = int(classes.max(initial=0)).bit_length()
    factors, weighted = left[2].view(np.uint64), not survey.of_ones
    _sort_keys(rows, classes, Index(class_bits), left, factors, weighted, keys)
    order = np.argsort(keys)
    plan = Plan.unshared(rows[order], survey.paths[rows[order]])
    stacked = np.zeros(len(rows))
    _plan_levels(tuple(plan), classes, left, survey.sizes, float(smallest), stacked)
    return order, plan, stacked


@compile_kernel
def _sort_keys(
    rows: Any, classes: Any, class_bits: Any, left: Any, factors: Any, weighted: Any, keys: Any
) -> None:
    """As much of each row as a word holds, in Elias' code for the gaps between its columns."""
    for place in range(len(rows)):
        u = rows[place]
        key, free, passed = classes[u], Index(KEY_BITS) - class_bits, ZERO
        for entry in range(left[0][u], left[0][u + ONE]):
            code = left[1][entry] + ONE - passed
            passed, bits = left[1][entry] + ONE, ONE
            while code >> ((bits + ONE) >> ONE):
                bits += Index(2)
            if weighted:
                mixed = (factors[entry] >> Index(32)) * Index(0x9E3779B97F4A7C15)
                code, bits = (code << Index(4)) | (mixed >> Index(60)), bits + Index(4)
            taken = min(bits, free, Index(KEY_BITS - 1))
            key, free = (key << taken) | (code >> (bits - taken)), free - taken
            if not free:
                break
        keys[place] = key << free if key else key


@helper
def _alike(u: Any, v: Any, classes: Any, left: Any, sizes: Any, smallest: Any) -> Any:
    """The number of large columns with which two rows both begin."""
    first, second = left[0][u], left[0][v]
    most = min(left[0][u + ONE] - first, left[0][v + ONE] - second, Index(LEVELS))
    count = ZERO
    while count < most and classes[u] == classes[v]:
        column, factor = left[1][first + count], left[2][first + count]
        same = column == left[1][second + count] and factor == left[2][second + count]
        if not same or sizes[column] < smallest or factor == 0:
            break
        count += ONE
    return count


@compile_kernel
def _plan_levels(
    plan: Any, classes: Any, left: Any, sizes: Any, smallest: Any, stacked: Any
) -> None:
    rows, kept, levels, work, _ = plan
    for place in range(len(rows)):
        u, ahead = rows[place], place + FEWEST_ROWS - 1
        fetch_row(rows, place + 8, left)
        if place:
            alike = _alike(u, rows[place - 1], classes, left, sizes, smallest)
            kept[place] = levels[place] = min(levels[place - 1], alike)
        if ahead < len(rows):
            levels[place] = max(kept[place], _alike(u, rows[ahead], classes, left, sizes, smallest))
        start = left[0][u]
        for level in range(levels[place]):
            size = sizes[left[1][start + level]]
            work[place] -= size
            stacked[place] += size if level >= kept[place] else 0
