"""What a test found for each link."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from ..support.arrays import find_sorted
from ..support.memory import require_room
from ..support.pairs import PairSpace, joined
from ..support.sparse import Edges
from ..support.types import Array
from .discrete import Ladders
from .tails import Verdict

BYTES_PER_SCORED_PAIR = 90


class Scores(Protocol):
    """Test results by case. A case is one link or, with ``repeats``, that many of one p-value."""

    @property
    def expected(self) -> Array: ...
    @property
    def verdict(self) -> Verdict: ...
    @property
    def tests(self) -> int: ...
    @property
    def repeats(self) -> Array | None: ...
    @property
    def ladders(self) -> Ladders | None: ...

    def links(self, cases: Array) -> Iterator[tuple[Edges, Array]]:
        """The sorted links of rising ``cases``, in one block or more, with their places in it."""


class ScoredLinks(NamedTuple):
    """Tested pairs, sorted, with their observed weights. ``tests`` also counts those not listed."""

    edges: Edges
    expected: Array
    verdict: Verdict
    tests: int
    trials: int = 0  # if the p-values come from sampling
    ladders: Ladders | None = None  # if the laws are known, for the discrete false discovery rate

    @property
    def repeats(self) -> None:
        return None

    def links(self, cases: Array) -> Iterator[tuple[Edges, Array]]:
        yield self.edges.take(cases), np.arange(len(cases))


def joined_links(blocks: Iterable[tuple[Edges, Array]]) -> tuple[Edges, Array]:
    """The blocks of ``Scores.links`` as one."""
    parts = zip(*((*links, case) for links, case in blocks), strict=True)
    sources, targets, weights, case = map(np.concatenate, parts)
    return Edges(sources, targets, weights), case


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
