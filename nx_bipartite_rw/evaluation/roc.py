"""The ROC curve of a projection against observed links, over all pairs but without listing them."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ..projection.formulas import correlation
from ..projection.job import Projection
from ..support.arrays import find_sorted, offsets
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array
from .scoring import POPULARITY, Scoring
from .ties import equals, settled


def roc_curve(
    A: csr_array, scoring: Scoring, links: Edges, links_are_directed: bool
) -> tuple[Array, Array]:
    """False and true positive rates. Everything is counted in ordered pairs."""
    size, u, v = A.shape[0], links.sources, links.targets
    job = None if scoring.method == POPULARITY else scoring.job(A, as_edges=True)
    if not links_are_directed:
        u, v = np.append(u, v), np.append(v, u)
    positives, negatives = len(u), size * (size - 1) - len(u)
    if not positives or not negatives:
        raise ValueError(
            f"{'every' if positives else 'no'} pair of nodes is an observed link, so there is no "
            "ROC curve. Check delta, and that observed has the same node labels"
        )
    true, every = _by_degrees(A, u, v) if job is None else _by_weights(job, u, v)
    every[-1, 1] = positives + negatives
    return np.append(0, every - true) / negatives, np.append(0, true) / positives


def area_under(fpr: Array, tpr: Array) -> float:
    return float(np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2)


def _by_weights(job: Projection, u: Array, v: Array) -> tuple[Array, Array]:
    """At each score that a link has, the counts above it of the links and of all pairs."""
    space = PairSpace((job.size, job.size), job.method.directed, loops=False)
    keys, directions = np.unique(space.keys(u, v), return_counts=True)
    # A first pass finds the links' scores, and a second counts the pairs above each of them.
    scores = np.full(len(keys), -np.inf)
    for block in _scored_pairs(job):
        if len(present := space.keys(*block[:2])):
            part = slice(*keys.searchsorted([present[0], present[-1] + 1]))
            scores[part] = np.append(block.weights, -np.inf)[find_sorted(present, keys[part])]
    levels = _levels(scores)
    every = np.zeros((len(levels), 2))
    for block in _scored_pairs(job):
        every += _counts_above(block.weights, levels) * (1 if space.ordered else 2)
    return _counts_above(scores, levels, directions), every


def _scored_pairs(job: Projection) -> Iterator[Edges]:
    cancels = job.product.formula is correlation
    for block in job.edge_blocks():
        yield block._replace(weights=settled(block.weights)) if cancels else block


def _by_degrees(A: csr_array, u: Array, v: Array) -> tuple[Array, Array]:
    """The same for the product of two degrees. There are no more products than twice the edges."""
    degrees = np.diff(A.indptr).astype(float)
    distinct, nodes = np.unique(degrees, return_counts=True)
    pairs = np.outer(nodes, nodes) - np.diag(nodes)
    scores = degrees[u] * degrees[v]
    levels = _levels(scores)
    every = _counts_above(np.outer(distinct, distinct).ravel(), levels, pairs.ravel())
    return _counts_above(scores, levels), every


def _levels(scores: Array) -> Array:
    """Falling ranges that do not overlap, each of values that tie: its top, and its bottom."""
    low, high = equals(np.unique(np.append(scores, -np.inf))[::-1])
    apart = low[:-1] > high[1:]
    return np.stack([high[np.append(True, apart)], low[np.append(apart, True)]], axis=1)


def _counts_above(values: Array, levels: Array, times: Array | None = None) -> Array:
    """For each level, how many values are above it, and how many reach it."""
    ordered = np.sort(values).astype(float)
    tops, bottoms = levels.T
    below = np.stack([ordered.searchsorted(tops, "right"), ordered.searchsorted(bottoms)], axis=1)
    if times is None:
        return np.asarray(len(values) - below)
    counts: Array = times.sum() - offsets(times[np.argsort(values)])[below]
    return counts
