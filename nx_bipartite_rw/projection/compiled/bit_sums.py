"""Add up well-filled columns of ones as bit vectors, 512 targets at a time.

Binary digit p of all the sums is one bit vector, a plane. A column enters each plane in which its
factor has a 1, and an adder turns three vectors of a plane into one, and a carry to the next.
"""

from typing import Any

import numpy as np

from ...support.compiling import compile_kernel, helper, subroutine
from ...support.lanes import load, store
from .indexing import ONE, STEP, ZERO, Index

STRIP, MOST_PLANES = 512, 32
TWO, BYTE, LINE = Index(2), Index(8), Index(STRIP // 8)
# A row's smallest factor is this many units, so each is rounded by less than one such part.
UNITS = 128
BITS_OF_BYTES = ((np.arange(256) >> np.arange(8)[:, None]) & 1).astype(float)


@compile_kernel
def pack(indptr: Any, members: Any, bits: Any) -> None:
    """Fill ``bits[strip, column]``. Its last column stays empty."""
    for column in range(Index(bits.shape[1] - 1)):
        for at in range(indptr[column], indptr[column + ONE]):
            strip, byte, bit = _place_of(members[at])
            bits[strip, column, byte] |= ONE << bit


@helper
def _place_of(v: Any) -> Any:
    """A target's strip, byte and bit, chosen so that its sum comes out of the planes in order."""
    return Index(v) // Index(STRIP), Index(v) % LINE, Index(v) // LINE % BYTE


@helper
def _list_inputs(entries: Any, left: Any, unit: Any, empty: Any, lists: Any) -> Any:
    """List each plane's columns, in twos. Returns how many bytes a sum can take."""
    units, inputs, ends = lists
    start, count, total, used = entries[0], entries[1] - entries[0], ZERO, ZERO
    for at in range(count):
        units[at] = np.ceil(left[2][start + at] / unit)
        total, used = total + units[at], used | units[at]
    end, plane = ZERO, ZERO
    while total >> (plane - plane % BYTE):
        for at in range(count if (used >> plane) & ONE else ZERO):
            inputs[end] = left[1][start + at]
            end += (units[at] >> plane) & ONE
        inputs[end] = empty
        end, plane = end + (end & ONE), plane + ONE
        ends[plane] = end
    return plane // BYTE


@helper
def _add_three(a: Any, b: Any, c: Any, carries: Any, at: Any) -> Any:
    odd = b ^ c
    store(carries, at, (b & c) | (a & odd))
    return a ^ odd


@helper
def _fill_planes(words: Any, count: Any, lists: Any, carries: Any, planes: Any) -> None:
    _, inputs, ends = lists
    carried, nothing = ZERO, load(words, Index(len(words)) - STEP)
    for plane in range(count):
        total = load(carries, (carried - ONE) * STEP) if carried & ONE else nothing
        carried >>= ONE
        for at in range(carried):
            b, c = load(carries, TWO * at * STEP), load(carries, (TWO * at + ONE) * STEP)
            total = _add_three(total, b, c, carries, at * STEP)
        for at in range(ends[plane] >> ONE, ends[plane + ONE] >> ONE):
            b, c = load(words, inputs[TWO * at] * STEP), load(words, inputs[TWO * at + ONE] * STEP)
            total = _add_three(total, b, c, carries, carried * STEP)
            carried += ONE
        store(planes, plane * STEP, total)


@helper
def _swap_bits(planes: Any, first: Any, distance: Any, mask: Any) -> None:
    """One of the three steps that transpose eight planes into a byte for each target."""
    for plane in range(8):
        if not plane & distance:
            low, high = first + Index(plane) * STEP, first + Index(plane + distance) * STEP
            a, b = load(planes, low), load(planes, high)
            change = ((a >> distance) ^ b) & mask
            store(planes, low, a ^ (change << distance))
            store(planes, high, b ^ change)


@helper
def sum_bit_columns(
    entries: Any, first: Any, left: Any, words: Any, are_counts: Any, scratch: Any, sums: Any
) -> Any:
    """Set the sums from ``first`` onwards, rounded up. Returns their largest relative error."""
    lists, carries, planes, digits = scratch
    smallest, total = np.inf, 0.0
    for entry in range(entries[0], entries[0] if are_counts else entries[1]):
        smallest, total = min(smallest, left[2][entry]), total + left[2][entry]
    unit = 1.0 if are_counts else max(smallest / UNITS, total / 2.0 ** (MOST_PLANES - 1))
    size = _list_inputs(entries, left, unit, Index(words.shape[1]) // STEP - ONE, lists)
    for strip in range(first // Index(STRIP), Index(len(words))):
        _fill_planes(words[strip], size * BYTE, lists, carries, planes)
        start, scale = strip * Index(STRIP), np.float32(unit)
        for digit in range(size):
            _swap_bits(planes, digit * BYTE * STEP, 4, 0x0F0F0F0F)
            _swap_bits(planes, digit * BYTE * STEP, 2, 0x33333333)
            _swap_bits(planes, digit * BYTE * STEP, 1, 0x55555555)
            for at in range(Index(digits.shape[1])):
                part = np.float32(digits[digit, at]) * scale
                sums[start + at] = sums[start + at] + part if digit else part
            scale *= np.float32(256)
    return unit / smallest


@helper
def _reader(bits: Any, targets: Any, at: Any) -> Any:
    """A target, its byte of each column, and the 0 or 1 that each value of that byte means."""
    v = targets[min(at, Index(len(targets)) - ONE)]
    strip, byte, bit = _place_of(v)
    return v, bits[strip, :, byte], BITS_OF_BYTES[bit]


@subroutine
def sum_exactly(entries: Any, left: Any, bits: Any, targets: Any, sums: Any) -> None:
    """Set a few targets' sums, in the order of the columns. Three overlap their waits."""
    for at in range(ZERO, Index(len(targets)), Index(3)):
        u, bytes_u, holds_u = _reader(bits, targets, Index(at))
        v, bytes_v, holds_v = _reader(bits, targets, Index(at) + ONE)
        w, bytes_w, holds_w = _reader(bits, targets, Index(at) + TWO)
        a = b = c = 0.0
        for entry in range(entries[0], entries[1]):
            column, factor = left[1][entry], left[2][entry]
            a += factor * holds_u[bytes_u[column]]
            b += factor * holds_v[bytes_v[column]]
            c += factor * holds_w[bytes_w[column]]
        sums[u], sums[v], sums[w] = a, b, c
