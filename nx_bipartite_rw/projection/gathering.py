"""Gather the blocks of a projection into one result, unless it cannot fit in memory."""

import math

import numpy as np

from ..support import memory
from ..support.arrays import offsets
from ..support.sparse import Rows
from .engine import Engine

MATRIX_BYTES_PER_ENTRY = 12
SAMPLED_ROWS, SAMPLED_PATHS = (128, 512), 5e7
# A sample that alone decides on a refusal is wrong with a probability below exp(−CERTAINTY).
CERTAINTY = 28
# A result whose bound is over this share of the room grows by so many entries at a time.
RESERVED_SHARE, RESERVED_ENTRIES = 1 / 4, 1 << 23

WAYS_OUT = (
    "Prune with top_k=, threshold= or min_shared= in nx_bipartite_rw.project, drop the largest "
    "hubs, or stream the edges to a file with the nx-bipartite-rw command or "
    "nx_bipartite_rw.distributed.project"
)


def gather(
    engine: Engine,
    bytes_per_entry: float = MATRIX_BYTES_PER_ENTRY,
    *,
    workers: int | None = None,
    progress: bool = False,
    remedy: str = WAYS_OUT,
    beside: float = 0,
) -> Rows:
    """All rows. The caller's result will take ``bytes_per_entry``, and ``beside`` in all."""
    bound = int(engine.row_bounds().sum())

    def entries_that_fit() -> float:
        if bound * bytes_per_entry + beside <= memory.TRIVIAL_BYTES:
            return math.inf
        return max(memory.usable_bytes() - beside, 0) / bytes_per_entry

    def refusal(entries: float, qualifier: str) -> MemoryError:
        what = f"a projection with {qualifier} {entries:,.0f} edges"
        needed, usable = (count * bytes_per_entry + beside for count in (entries, room))
        return memory.shortage(needed, usable, what, remedy)

    if bound > (room := entries_that_fit()):
        at_least, estimate = _sampled_size(engine)
        if at_least > room or (2 * estimate > room and count_entries(engine, workers, room) > room):
            raise refusal(max(estimate, room), "about")

    blocks = engine.blocks(workers=workers, progress=progress)
    room = entries_that_fit()  # that may have loaded Numba, which takes room of its own
    lengths = np.zeros(engine.shape[0], np.int64)
    # Untouched pages are free, but count under ``ulimit -v`` and on Windows, whose room is unknown.
    reserved = bound if bound <= RESERVED_SHARE * room < math.inf else RESERVED_ENTRIES
    indices = np.empty(min(bound, reserved), engine.product.right.indices.dtype)
    data = np.empty(len(indices))
    end = 0
    for first, block in blocks:
        start, end = end, end + len(block.data)
        if end > room:
            raise refusal(end, "more than")
        if end > len(data):
            # Growing in place keeps the peak at one result, where joining blocks would need two.
            for array in indices, data:
                array.resize(min(bound, end + RESERVED_ENTRIES), refcheck=False)
        indices[start:end], data[start:end] = block.indices, block.data
        lengths[first : first + len(block.indptr) - 1] = np.diff(block.indptr)
    for array in indices, data:
        array.resize(end, refcheck=False)
    return Rows(offsets(lengths), indices, data)


def count_entries(engine: Engine, workers: int | None = None, enough: float = math.inf) -> int:
    """The size of the result, storing none of it. Counting stops once it is over ``enough``."""
    total = 0
    for _, block in engine.blocks(workers=workers):
        total += len(block.data)
        if total > enough:
            break
    return total


def _sampled_size(engine: Engine) -> tuple[float, float]:
    """A Bernstein lower bound and an estimate of the size, from rows drawn by their own bound."""
    bounds = engine.row_bounds()
    total = float(bounds.sum())
    count = int(np.clip(SAMPLED_PATHS / max(engine.paths.max(), bounds.max()), *SAMPLED_ROWS))
    rows = np.random.default_rng(0).choice(len(bounds), count, p=bounds / total)
    filled = sum(
        float((np.diff(engine.score(part).indptr) / bounds[part]).sum())
        for part in engine.split(rows)
    )
    surely_filled = filled - math.sqrt(2 * filled * CERTAINTY) - CERTAINTY
    return total * surely_filled / count, total * filled / count
