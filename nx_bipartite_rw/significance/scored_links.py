"""What a test found for each link."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..support.arrays import find_sorted
from ..support.memory import require_room
from ..support.pairs import PairSpace, joined
from ..support.sparse import Edges
from ..support.types import Array
from .tails import Verdict

BYTES_PER_SCORED_PAIR = 90


class ScoredLinks(NamedTuple):
    """Tested pairs, sorted, with their observed weights. ``tests`` also counts those not listed."""

    edges: Edges
    expected: Array
    verdict: Verdict
    tests: int
    trials: int = 0  # if the p-values come from sampling


def with_absent(
    space: PairSpace, edges: Edges, pairs: Iterable[tuple[Array, Array]] | None
) -> Edges:
    """The sorted ``edges`` and, at weight 0, further pairs: by default all of them."""
    present = space.keys(edges.sources, edges.targets)
    if pairs is None:
        remedy = "Use the one-call filter with alpha ≤ 0.5, which skips hopeless absent pairs"
        require_room(space.size * BYTES_PER_SCORED_PAIR, f"testing {space.size:,} pairs", remedy)
        keys = space.all_keys()
    else:
        keys = np.sort(joined([present, *(space.keys(u, v) for u, v in pairs)]))
        keys = keys[np.diff(keys, prepend=-1) != 0]
    return Edges(*space.ends(keys), np.append(edges.weights, 0)[find_sorted(present, keys)])
