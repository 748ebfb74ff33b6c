"""The fixed degree sequence model: Monte Carlo over curveball shuffles."""

from collections.abc import Iterator
from threading import Event

import numpy as np
from scipy.sparse import csr_array

from ..projection.engine import Engine
from ..projection.gathering import weights_at
from ..projection.methods import Product, plain
from ..projection.pruning import Pruning
from ..support.arrays import slices
from ..support.parallel import ordered_map
from ..support.seeds import Seed, generator
from ..support.sparse import Edges, column_sums
from ..support.types import Array

# A sweep trades every row with another, and then every column.
FIRST_SWEEPS, SWEEPS_BETWEEN = 40, 3
SAMPLES_PER_CHAIN = 200
# Chains of a small matrix run side by side, up to this many cells in all.
CELLS_AT_ONCE = 1 << 16


def seconds_per_trial(A: csr_array, pairs: int) -> float:
    """A rough cost, from sizes alone, so that plans do not depend on the machine."""
    return float(1.5e-7 * A.nnz + 2e-9 * (column_sums(A) ** 2).sum() + 1e-8 * pairs)


def sample_tails(
    A: csr_array, pairs: Edges, trials: int, seed: Seed, workers: int | None, progress: bool
) -> tuple[Array, Array, Array]:
    """log P(X ≥ observed), log P(X ≤ observed) and the mean. The data count as one more trial."""
    chains = CELLS_AT_ONCE // max(A.nnz, len(pairs.weights), *A.shape, 1)
    chains = max(1, min(chains, trials // FIRST_SWEEPS))
    parts = slices(trials, chains * SAMPLES_PER_CHAIN)
    seeds = generator(seed).integers(2**63, size=len(parts))
    tasks = [(part.stop - part.start, own) for part, own in zip(parts, seeds, strict=True)]
    total = np.zeros((3, len(pairs.weights)))
    stopped = Event()  # a chain is long, and must not run on after Ctrl-C
    try:
        for tally in ordered_map(
            lambda task: _tally(A, pairs, chains, *task, stopped),
            tasks,
            workers=workers,
            progress=progress,
        ):
            total += tally
    finally:
        stopped.set()
    at_least, at_most = np.log((total[:2] + 1) / (trials + 1))
    return at_least, at_most, total[2] / trials


def _tally(
    A: csr_array, pairs: Edges, chains: int, trials: int, seed: int, stopped: Event
) -> Array:
    rows, columns = A.shape
    sources = (rows * np.arange(chains)[:, None] + pairs.sources).ravel()
    targets = np.tile(pairs.targets, chains)
    tally = np.zeros((3, len(pairs.weights)))
    stream = shuffles(A, chains, generator(seed))
    for part in slices(trials, chains):
        if stopped.is_set():
            break
        cells = next(stream)
        left = cells.to_csr((chains * rows, chains * columns))
        right = left.T.tocsr()
        right = csr_array(
            (right.data, right.indices % rows, right.indptr), (chains * columns, rows)
        )
        engine = Engine(Product(left, right, plain), Pruning(self_loops=True, triangle=chains == 1))
        shared = weights_at(engine, sources, targets, workers=1).reshape(chains, -1)
        for row, values in zip(
            tally, (shared >= pairs.weights, shared <= pairs.weights, shared), strict=True
        ):
            row += values[: part.stop - part.start].sum(axis=0)
    return tally


def shuffles(A: csr_array, chains: int, rng: np.random.Generator) -> Iterator[Edges]:
    """Matrices with the degrees of A, ``chains`` at a time along a block diagonal."""
    cells, chain = Edges.of(A), np.arange(chains)[:, None]
    rows, columns = (chain * A.shape[0] + cells.sources).ravel(), np.tile(cells.targets, chains)
    columns = columns + (chain * A.shape[1]).repeat(A.nnz)
    sweeps = FIRST_SWEEPS
    while True:
        for _ in range(sweeps):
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
