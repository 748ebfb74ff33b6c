"""What a robust variance needs to know of the links, beside their residuals (E12)."""

import numpy as np

from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array
from .urn import degrees_of

MOST_LEVERAGE = 0.75


def inflations(space: PairSpace, links: Edges, means: Array, solved: bool) -> Array:
    """1 / (1 − leverage) of each link: fitted degrees have absorbed that much of its residual."""
    (out, into), (u, v, counts) = degrees_of(space, links), links
    leverage = means * (1 / np.maximum(out[u], 1) + 1 / np.maximum(into[v], 1))
    inflation: Array = 1 / (1 - np.minimum(leverage, MOST_LEVERAGE) * (counts > 0) * solved)
    return inflation


def burst_size(counts: Array, means: Array, pairs: float) -> float:
    """The ratio of variance to mean among rare pairs, from 1 up to Pearson's dispersion.

    If the variance is φ μ + ψ μ², a contact's pair has φ − 1 + (1 + ψ) μ further contacts on
    average. So φ is the intercept of a straight line through the links.
    """
    counts, means = counts[counts > 0].astype(float), means[counts > 0]
    weights = counts / (1 + means / means.mean()) ** 2
    centre, level = (np.average(x, weights=weights) for x in (means, counts))
    spread = weights @ (means - centre) ** 2 + 1e-12 * centre**2 * weights.sum()
    slope = weights @ ((means - centre) * (counts - level)) / spread
    pearson = (counts @ (counts / means) - counts.sum()) / pairs
    return float(max(min(level - slope * centre, pearson), 1))
