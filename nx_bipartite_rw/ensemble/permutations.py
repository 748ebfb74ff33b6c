"""Nodes relabelled at random, and p-values from the statistics that they give."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from ..support.memory import usable_bytes
from ..support.parallel import thread_count
from ..support.types import Array
from .urn import Grouping

# Once this many trials have matched the data, further ones could not make it significant.
ENOUGH = 50
TIE = 1e-9
# Trials of this many bytes repay threads. Memory's speed limits how many.
WORTH_THREADS, MOST_THREADS = 12e6, 4


def trial_threads(bytes_each: float) -> int:
    """How many trials to run at once."""
    if bytes_each < WORTH_THREADS:
        return 1
    return int(np.clip(usable_bytes() / bytes_each, 1, min(thread_count(None), MOST_THREADS)))


def relabellings(
    strata: Grouping, active: tuple[Array, Array], two_mode: bool, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Without end, permutations of the rows and columns that move active nodes within strata."""
    if two_mode:
        return zip(
            _shuffles(strata.rows, active[0], rng),
            _shuffles(strata.columns, active[1], rng),
            strict=True,
        )
    return ((order, order) for order in _shuffles(strata.rows, active[0] | active[1], rng))


def _shuffles(strata: Array, active: Array, rng: np.random.Generator) -> Iterator[Array]:
    nodes = np.flatnonzero(active)
    nodes = nodes[np.argsort(strata[nodes], kind="stable")]
    several = len(nodes) and strata[nodes[0]] != strata[nodes[-1]]
    while True:
        order, moved = np.arange(len(strata)), rng.permutation(nodes)
        order[nodes] = moved[np.argsort(strata[moved], kind="stable")] if several else moved
        yield order


def upper_p_value(observed: float, statistics: Iterable[float], trials: int) -> float:
    """The share of trials that reach ``observed``, with Besag and Clifford's early stop (E16)."""
    least, reached = observed - TIE * (1 + abs(observed)), 0
    for done, statistic in enumerate(islice(statistics, trials), 1):
        reached += not statistic < least  # a trial without a value counts against the data
        if reached == ENOUGH:
            return reached / done
    return (reached + 1) / (trials + 1)
