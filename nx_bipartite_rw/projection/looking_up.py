"""A projection's weights at chosen pairs: from whole rows, or pair by pair where hubs are dear."""

from collections import deque

import numpy as np

from ..support.arrays import slices_by_cost
from ..support.parallel import ordered_map
from ..support.sparse import row_sums
from ..support.types import Array
from .engine import Engine

# Matching one entry of two rows costs about this many paths, and so many are matched at once.
PATHS_PER_ENTRY, ENTRIES_AT_ONCE = 10, 1 << 20


def weights_at(engine: Engine, sources: Array, targets: Array, workers: int | None = None) -> Array:
    """An unpruned result's cells at pairs of two nodes, sorted by source; 0 where it has none."""
    weights, degrees = np.zeros(len(sources)), np.diff(engine.product.left.indptr)
    whole_rows = engine.paths if engine.pruning.min_shared else engine.paths + engine.shape[1]

    def cheaper_alone(entries: Array) -> Array:
        by_row = np.bincount(sources, entries, len(degrees)) * PATHS_PER_ENTRY
        cheaper: Array = (by_row < whole_rows)[sources]
        return cheaper

    # Matching needs the targets' rows, and making those costs about as much as matching them all.
    alone = cheaper_alone(degrees[sources])
    if whole_rows[np.unique(sources[alone])].sum() < PATHS_PER_ENTRY * engine.product.right.nnz:
        return _from_whole_rows(engine, sources, targets, workers)
    entries = degrees[sources] + np.diff(engine.target_rows.indptr)[targets]
    alone = cheaper_alone(entries)
    weights[~alone] = _from_whole_rows(engine, sources[~alone], targets[~alone], workers)
    places = np.flatnonzero(alone)
    for part in slices_by_cost(entries[places] + 1, ENTRIES_AT_ONCE):
        weights[places[part]] = _pair_by_pair(engine, sources[places[part]], targets[places[part]])
    return weights


def _from_whole_rows(engine: Engine, sources: Array, targets: Array, workers: int | None) -> Array:
    weights, columns = np.zeros(len(sources)), engine.shape[1]
    rows = sources[np.diff(sources, prepend=-1) != 0]
    engine.accelerate(engine.paths[rows].sum())

    def look_up(part: Array) -> None:
        block = engine.score(part)
        pairs = slice(*sources.searchsorted([part[0], part[-1] + 1]))
        local = np.arange(len(part)).repeat(np.diff(sources.searchsorted(part), append=pairs.stop))
        dense = len(part) * columns <= 8 * len(block.data)
        table = block.to_csr(columns).toarray() if dense else block.to_sorted_csr(columns)
        weights[pairs] = table[local, targets[pairs]]

    deque(ordered_map(look_up, engine.split(rows), workers=workers), maxlen=0)
    return weights


def _pair_by_pair(engine: Engine, sources: Array, targets: Array) -> Array:
    product = engine.product
    u, v = product.left[sources], engine.target_rows[targets]
    sums = row_sums(u.minimum(v) if product.minima else u.multiply(v))
    weights = product.weigh(sums, lambda values: values[sources], targets)
    if product.repair:
        doubtful = weights == np.inf
        weights[doubtful] = product.repair(sources[doubtful], targets[doubtful])
    return np.where(np.isnan(weights) | ((sums == 0) & (engine.pruning.min_shared > 0)), 0, weights)
