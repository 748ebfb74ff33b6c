"""The disparity filter's p-values."""

import numpy as np

from ..distributions.tails import Verdict
from ..support.arrays import sums_of_others
from ..support.types import Array
from .links import ScoredLinks
from .sparse import Edges


def score_disparity(edges: Edges, size: int, directed: bool) -> ScoredLinks:
    """Each edge is judged at both of its ends, and the end that finds it rarer decides."""
    # A directed node's in-edges and out-edges compete separately.
    ends = np.append(edges.sources, edges.targets.astype(np.int64) + (size if directed else 0))
    weights = np.tile(edges.weights, 2)
    largest = np.zeros(2 * size)
    np.maximum.at(largest, ends, weights)
    shares = weights / largest[ends]  # so that no sum overflows
    rest, degrees = sums_of_others(shares, ends), np.bincount(ends)[ends]
    with np.errstate(divide="ignore", over="ignore"):
        log_p = -(degrees - 1) * np.minimum(np.log1p(shares / rest), np.log(np.finfo(float).max))
    expected: Array = (shares + rest) / degrees * largest[ends]
    count = len(edges.weights)
    decides = np.arange(count) + count * (log_p[count:] < log_p[:count])
    return ScoredLinks(edges, expected[decides], Verdict(log_p[decides] + 0.0), count)
