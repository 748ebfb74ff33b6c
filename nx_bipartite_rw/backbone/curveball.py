"""Uniform shuffles of a binary matrix that keep both sides' degrees."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array

from ..support.sparse import Edges
from ..support.types import Array

# A sweep trades every row with another, and then every column.
FIRST_SWEEPS, SWEEPS_BETWEEN = 40, 3


def shuffles(
    A: csr_array, chains: int, rng: np.random.Generator, stopped: Callable[[], bool] = lambda: False
) -> Iterator[Edges]:
    """Matrices with the degrees of A, ``chains`` at a time along a block diagonal."""
    cells, chain = Edges.of(A), np.arange(chains)[:, None]
    rows, columns = (chain * A.shape[0] + cells.sources).ravel(), np.tile(cells.targets, chains)
    columns = columns + (chain * A.shape[1]).repeat(A.nnz)
    sweeps = FIRST_SWEEPS
    while True:
        for _ in range(sweeps):
            if stopped():
                return
            rows, columns = _trade(rows, columns, chains, A.shape, rng)
            columns, rows = _trade(columns, rows, chains, A.shape[::-1], rng)
        yield Edges(rows, columns, np.ones(len(rows)))
        sweeps = SWEEPS_BETWEEN


def _trade(
    owners: Array, items: Array, chains: int, shape: tuple[int, int], rng: np.random.Generator
) -> tuple[Array, Array]:
    """Pair up the owners at random. Each pair deals out anew the items that only one has."""
    size, seats = shape[0], shape[0] + shape[0] % 2  # an odd one out sits opposite an empty seat
    seat_of = rng.permuted(np.arange(chains * seats).reshape(chains, seats), axis=1)[
        :, :size
    ].ravel()
    owner_in = np.empty(chains * seats, np.int64)
    owner_in[seat_of] = np.arange(chains * size)
    # A key packs a cell's table, its item and its side of the table, so one sort groups them all.
    shift = 63 - (chains * seats // 2).bit_length()
    keys = ((seat_of >> 1 << shift) | (seat_of & 1))[owners] | (items << 1)
    keys.sort()
    twin = keys[1:] == (keys[:-1] | 1)
    alone = (
        np.flatnonzero(~(np.append(twin, False) | np.append(False, twin))) if len(keys) else keys
    )
    item_bits = (1 << shift) - 2
    dealt = keys[alone]
    sides = (dealt & ~item_bits) | (
        rng.bit_generator.random_raw(len(dealt)).view(np.int64) & item_bits
    )
    sides.sort()
    keys[alone] = (dealt & ~1) | (sides & 1)
    return owner_in[(keys >> shift << 1) | (keys & 1)], (keys & item_bits) >> 1
