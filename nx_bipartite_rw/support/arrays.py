"""Small array routines that NumPy lacks."""

from itertools import pairwise

import numpy as np

from .types import Array


def row_of_entries(indptr: Array) -> Array:
    """The row of each stored entry of a CSR matrix."""
    return np.arange(len(indptr) - 1, dtype=indptr.dtype).repeat(indptr[1:] - indptr[:-1])


def offsets(lengths: Array) -> Array:
    """The CSR ``indptr`` of rows with these lengths."""
    indptr = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=indptr[1:])
    return indptr


def ranges(starts: Array, lengths: Array) -> Array:
    """``arange(start, start + length)`` for each pair, joined."""
    indptr = offsets(lengths)
    joined: Array = np.arange(indptr[-1]) + np.repeat(starts - indptr[:-1], lengths)
    return joined


def slices_by_cost(costs: Array, budget: float) -> list[slice]:
    """Consecutive slices that each cost at most ``budget`` plus their first item."""
    if not len(costs):
        return []
    total = np.cumsum(costs, dtype=float)
    if total[-1] <= budget:
        return [slice(0, len(costs))]
    count = int(np.ceil(total[-1] / budget))
    step = total[-1] / count * (1 + 1e-12)
    if count < len(costs):
        starts = total.searchsorted(step * np.arange(1, count))
    else:
        starts = np.flatnonzero(np.diff(total // step)) + 1
    cuts = sorted({0, *starts.tolist(), len(costs)})
    return [slice(*ends) for ends in pairwise(cuts)]


def slices(length: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def distinct_keys(keys: Array, span: int) -> tuple[Array, Array]:
    """``np.unique(keys, return_inverse=True)`` for integers below ``span``, unsorted if it can."""
    if span > 8 * len(keys):
        found, inverse = np.unique(keys, return_inverse=True)
        return found, inverse
    present = np.zeros(span, bool)
    present[keys] = True
    found = np.flatnonzero(present)
    place = np.empty(span, np.intp)
    place[found] = np.arange(len(found))
    return found, place[keys]


def distinct_rows(*columns: Array) -> tuple[Array, Array]:
    """One position for each distinct row of the columns, and each row's place among them."""
    # Rows are grouped by a hash, and a collision only splits a group: no two are ever confused.
    size = len(columns[0])
    mixed = np.zeros(size, np.uint64)
    for column in columns:
        mixed ^= np.asarray(column, float).view(np.uint64)
        mixed ^= mixed >> np.uint64(29)
        mixed *= np.uint64(0x9E3779B97F4A7C15)
    # A plain sort, with the position in the low bits, is several times quicker than argsort.
    position_bits = np.uint64((1 << size.bit_length()) - 1)
    mixed &= ~position_bits
    mixed |= np.arange(size, dtype=np.uint64)
    mixed.sort()
    order = (mixed & position_bits).astype(np.intp)
    new = np.zeros(size, bool)
    new[:1] = True
    for column in columns:
        ordered = column[order]
        new[1:] |= ordered[1:] != ordered[:-1]
    inverse = np.empty(size, np.intp)
    inverse[order] = np.cumsum(new) - 1
    return order[new], inverse


def sums_of_others(values: Array, groups: Array | None = None) -> Array:
    """For each value, the sum of the rest of its group, also where it dwarfs them."""
    groups = np.zeros(len(values), np.intp) if groups is None else groups
    totals = np.bincount(groups, values)[groups]
    dominant = values > 0.75 * totals
    rest = np.bincount(groups, np.where(dominant, 0, values))[groups]
    return np.where(dominant, rest, totals - values)


def find_sorted(keys: Array, wanted: Array) -> Array:
    """The position of each wanted key among the sorted ``keys``, or ``len(keys)`` if absent."""
    if not len(keys):
        return np.zeros(len(wanted), np.intp)
    at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[at] == wanted, at, len(keys))
