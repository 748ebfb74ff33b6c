"""The ROC curve of a projection against observed links, over all pairs but without listing them."""

import numpy as np

from ..projection.job import Projection
from ..support.arrays import find_sorted
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array


def roc_curve(job: Projection, links: Edges, links_are_directed: bool) -> tuple[Array, Array]:
    """False and true positive rates. Everything is counted in ordered pairs."""
    space = PairSpace((job.size, job.size), job.method.directed, loops=False)
    u, v = links.sources, links.targets
    if not links_are_directed:
        u, v = np.append(u, v), np.append(v, u)
    keys, directions = np.unique(space.keys(u, v), return_counts=True)
    positives, negatives = len(u), job.size * (job.size - 1) - len(u)
    if not positives or not negatives:
        raise ValueError(
            f"{'every' if positives else 'no'} pair of nodes is an observed link, so there is no "
            "ROC curve. Check delta, and that observed has the same node labels"
        )

    # A first pass finds the links' scores, and a second counts the pairs above each of them.
    scores = np.full(len(keys), -np.inf)
    for block in job.edge_blocks():
        if len(present := space.keys(*block[:2])):
            part = slice(*keys.searchsorted([present[0], present[-1] + 1]))
            scores[part] = np.append(block.weights, -np.inf)[find_sorted(present, keys[part])]
    levels = np.unique(np.append(scores, -np.inf))[::-1]
    above = np.zeros((len(levels), 2))
    for block in job.edge_blocks():
        above += _counts_above(block.weights, levels) * (1 if space.ordered else 2)
    above[-1, 1] = positives + negatives
    true = np.append(0, _counts_above(scores.repeat(directions), levels))
    return (np.append(0, above) - true) / negatives, true / positives


def _counts_above(values: Array, levels: Array) -> Array:
    """For each level, how many values are above it, and how many reach it."""
    ordered = np.sort(values).astype(float)
    places = [ordered.searchsorted(levels, "right"), ordered.searchsorted(levels)]
    return len(values) - np.stack(places, axis=1)
