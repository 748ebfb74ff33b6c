"""The disparity filter's p-values."""

import numpy as np

from ..significance.scored_links import ScoredLinks
from ..significance.tails import Verdict
from ..support.arrays import sums_of_others
from ..support.sparse import Edges
from ..support.types import Array


def score_disparity(edges: Edges, size: int, directed: bool) -> ScoredLinks:
    """Each edge is judged at both of its ends, and the end that finds it rarer decides."""
    # A directed node's in-edges and out-edges compete separately.
    ends = np.append(edges.sources, edges.targets.astype(np.int64) + (size if directed else 0))
    unit = max(1.0, edges.weights.max(initial=0) / 1e290)  # so that no sum overflows
    weights = np.tile(edges.weights, 2) / unit
    rest, degrees = sums_of_others(weights, ends), np.bincount(ends)[ends]
    with np.errstate(divide="ignore"):
        log_odds = np.log(weights) - np.log(np.where(degrees > 1, rest, 1))
    log_p = -(degrees - 1) * np.logaddexp(0, log_odds)
    expected: Array = (weights + rest) / degrees * unit
    count = len(edges.weights)
    decides = np.arange(count) + count * (log_p[count:] < log_p[:count])
    return ScoredLinks(edges, expected[decides], Verdict(log_p[decides] + 0.0), count)
