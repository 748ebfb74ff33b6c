"""Judge a projection against links that were observed separately."""

from dataclasses import dataclass, field
from typing import Any

import networkx as nx
import numpy as np

from ...data.adjacency import check_graph, positions, read_edges
from ...data.biadjacency import Nodes, TwoMode, as_biadjacency
from ...projection.job import Projection, over_all_pairs
from ...support.checks import check_number
from ...support.types import Array
from ..roc import roc_curve


@dataclass(frozen=True, eq=False)
class ProjectionScore:
    """What :func:`evaluate_projection` found."""

    auc: float  #: The area under the ROC curve. Chance is 0.5.
    fpr: Array = field(repr=False)  #: The false positive rate at each corner of the curve.
    tpr: Array = field(repr=False)  #: The true positive rate there.


def evaluate_projection(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    observed: nx.Graph,
    method: str = "bpr",
    delta: float = 0,
    weight: str | None = "weight",
    **options: Any,
) -> ProjectionScore:
    """The ROC curve of a projection as a predictor of observed links among ``nodes``.

    AUC = P(a link outscores a non-link) + P(they tie) / 2, over all pairs (Yildirim and Coscia
    2014). Pairs without an edge tie at the bottom; Euclidean and Pearson score them all. It takes
    two passes over the projection, and memory for the observed links only.

    Parameters
    ----------
    B, nodes, method, weight, **options
        As in :func:`project`.
    observed : NetworkX graph
        Its loops and its nodes outside ``nodes`` are ignored. If it or the method is directed,
        each direction is a pair of its own, and an undirected edge stands for both.
    delta : float
        An observed edge is a link if its ``weight`` attribute (by default 1) is above this.

    Examples
    --------
    >>> brw.evaluate_projection(nx.path_graph(5), [0, 2, 4], observed=nx.Graph([(0, 2)])).auc
    0.75
    """
    check_graph("observed", observed)
    data, delta = as_biadjacency(B, nodes, weight), check_number("delta", delta)
    job = Projection(data.matrix, method, as_edges=True, **over_all_pairs(method, options))
    position = positions(dict.fromkeys([*data.rows, *observed]))
    edges, _ = read_edges(observed, position, "weight", signed=True)
    u, v, weights = edges
    links = edges.take((weights > delta) & (u != v) & (np.maximum(u, v) < len(data.rows)))
    fpr, tpr = roc_curve(job, links, observed.is_directed())
    return ProjectionScore(float(np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2), fpr, tpr)
