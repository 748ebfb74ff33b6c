"""The p-values of the filters for real weights, and their table."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, betaln, log_ndtr

from ..support.arrays import sums_of_others
from ..support.checks import check_choice
from ..support.types import Array

# Beyond this many units of weight, a double cannot tell one count from the next.
MOST_UNITS = 2.0**53


class Ends(NamedTuple):
    """Every edge twice: all sources, then all targets."""

    nodes: Array
    weights: Array
    apart: bool  # sources and targets are numbered apart: the graph is directed, or two-mode

    def strengths(self) -> Array:
        strengths: Array = np.bincount(self.nodes, self.weights)[self.nodes]
        return strengths

    def degrees(self) -> Array:
        degrees: Array = np.bincount(self.nodes)[self.nodes]
        return degrees


def _disparity(ends: Ends) -> tuple[Array, Array]:
    unit = max(1.0, ends.weights.max(initial=0) / 1e290)  # so that no sum overflows
    weights, degrees = ends.weights / unit, ends.degrees()
    rest = sums_of_others(weights, ends.nodes)
    with np.errstate(divide="ignore"):
        log_odds = np.log(weights) - np.log(np.where(degrees > 1, rest, 1))
    return _at_the_rarer_end(ends, -(degrees - 1) * np.logaddexp(0, log_odds))


def _lans(ends: Ends) -> tuple[Array, Array]:
    """The share of a node's edges that are heavier than this one."""
    order = np.lexsort((-ends.weights, ends.nodes))
    nodes, weights = ends.nodes[order], ends.weights[order]
    new_node = np.diff(nodes, prepend=-1) != 0
    new_weight = new_node | (np.diff(weights, prepend=0) != 0)
    first_tie, first = np.maximum.accumulate(np.arange(len(order)) * [new_weight, new_node], axis=1)
    heavier = np.empty(len(order))
    heavier[order] = first_tie - first
    with np.errstate(divide="ignore"):
        return _at_the_rarer_end(ends, np.log(heavier / ends.degrees()))


def _at_the_rarer_end(ends: Ends, log_p: Array) -> tuple[Array, Array]:
    """The smaller log p of each edge's ends, and that end's mean weight."""
    count = len(log_p) // 2
    decides = np.arange(count) + count * (log_p[count:] < log_p[:count])
    means = ends._replace(weights=ends.weights / ends.degrees()).strengths()
    return log_p[decides] + 0.0, means[decides]


def _noise_corrected(ends: Ends, test: str = "binomial") -> tuple[Array, Array]:
    check_choice("test", test, ["binomial", "lift"])
    weights = ends.weights[: len(ends.weights) // 2]
    if weights.max(initial=0) > MOST_UNITS or weights.sum() > MOST_UNITS:
        raise ValueError(
            f"the noise-corrected filter reads weights as counts, and these add up to more than "
            f"{MOST_UNITS:.0e}. Divide them by the size of one independent event"
        )
    total = weights.sum() * (1 if ends.apart else 2)  # of the matrix, which may be symmetric
    a, b = np.minimum(ends.strengths().reshape(2, -1) / (total or 1), 1)
    expected = a * b * total
    if test == "lift":
        return log_ndtr(-_lift_deviate(weights, total, a, b)), expected
    return _log_binomial_tail(weights, weights.sum(), a * b * (1 if ends.apart else 2)), expected


def _log_binomial_tail(count: Array, trials: float, chance: Array) -> Array:
    """log P(X ≥ count), which the incomplete beta function extends to real counts (B14)."""
    rest, chance = trials - count + 1, np.maximum(chance, np.finfo(float).tiny)
    p = betainc(count, rest, chance)
    log_p: Array = np.log(np.maximum(p, 1e-280))
    k, rest, chance = (values[p < 1e-280] for values in (count, rest, chance))
    # So far out, the terms fall geometrically.
    first = k * np.log(chance) + rest * np.log1p(-chance) - np.log(k) - betaln(k, rest)
    log_p[p < 1e-280] = first - np.log1p(-(k + rest) * chance / (k + 1))
    return log_p


def _lift_deviate(weights: Array, total: float, a: Array, b: Array) -> Array:
    """The symmetrised lift over its standard deviation by the delta method (B15)."""
    share, chance, least = weights / total, a * b, np.finfo(float).eps
    prior = np.maximum((1 - chance) * (total - 1) / np.maximum((1 - a) * (1 - b), least) - 1, 0)
    posterior = (weights + chance * prior) / (total + prior)
    slope = np.maximum(np.abs(1 + share - share / a - share / b), least)
    deviation = np.sqrt(total * posterior * np.maximum(1 - posterior, least))
    lift = share / a / b
    deviate: Array = (lift + 1) * (weights - chance * total) / (2 * slope * deviation)
    return np.where(np.abs(lift - 1) > 4 * least, deviate.clip(max=1e150), 0)


class WeightFilter(NamedTuple):
    judge: Callable[..., tuple[Array, Array]]  # from Ends and options: log p and expected weights
    all_pairs: bool = False  # the null also says which pairs are linked, so every pair is a test
    ranks: bool = False  # p is a rank among a node's edges, and no correction applies


WEIGHT_FILTERS: dict[str, WeightFilter] = {
    "disparity": WeightFilter(_disparity),
    "noise_corrected": WeightFilter(_noise_corrected, all_pairs=True),
    "lans": WeightFilter(_lans, ranks=True),
}
