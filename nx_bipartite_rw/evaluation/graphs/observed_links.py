"""Judge a projection against links that were observed separately."""

from dataclasses import dataclass, field

import networkx as nx
import numpy as np

from ...data.adjacency import check_graph, positions, read_edges
from ...data.biadjacency import Biadjacency, Nodes, TwoMode, as_biadjacency
from ...data.texts import DATA
from ...projection.texts import PROJECTING
from ...support.checks import check_number
from ...support.docstrings import documented
from ...support.sparse import Edges
from ...support.texts import RUNNING
from ...support.types import Array
from ..roc import area_under, roc_curve
from ..scoring import Scoring
from ..texts import EVALUATING


@dataclass(frozen=True, eq=False)
class ProjectionScore:
    """What :func:`evaluate_projection` found."""

    auc: float  #: The area under the ROC curve. Higher is better.
    fpr: Array = field(repr=False)  #: The false positive rate at each corner of the curve.
    tpr: Array = field(repr=False)  #: The true positive rate there.


@documented(EVALUATING, DATA, PROJECTING, RUNNING)
def evaluate_projection(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    observed: nx.Graph,
    method: str = "bpr",
    delta: float = 0,
    weight: str | None = "weight",
    lam: float | None = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    all_pairs: bool | None = None,
    workers: int | None = None,
    progress: bool = False,
) -> ProjectionScore:
    """The ROC curve of a projection as a predictor of observed links among ``nodes``.

    AUC = P(a link outscores a non-link) + P(they tie) / 2, over all pairs. Pairs without an edge
    tie at the bottom. A random order gives 0.5, but the score to beat is that of
    ``method="popularity"``, the product of the two degrees in ``B``. It takes two passes over the
    projection, and memory for the observed links only.

    Parameters
    ----------
    $two_mode
    observed : NetworkX graph
        Its loops and its nodes outside ``nodes`` are ignored. If it or the method is directed,
        each direction is a pair of its own, and an undirected edge stands for both.
    $method
    $delta
    $weight
    $lam
    $pruning
    $all_pairs
    $workers
    $progress

    Returns
    -------
    ProjectionScore
        With ``.auc``, and the curve as ``.fpr`` and ``.tpr``.

    See Also
    --------
    compare_projections, evaluate_recommendations, plot.roc_curves

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> brw.evaluate_projection(nx.path_graph(5), [0, 2, 4], observed=nx.Graph([(0, 2)])).auc
    0.75
    """
    scoring = Scoring(method, None, lam, threshold, top_k, min_shared, all_pairs, workers, progress)
    data = as_biadjacency(B, nodes, weight)
    links = observed_links(data, observed, delta)
    fpr, tpr = roc_curve(data.matrix, scoring, links, observed.is_directed())
    return ProjectionScore(area_under(fpr, tpr), fpr, tpr)


def observed_links(data: Biadjacency, observed: nx.Graph, delta: float) -> Edges:
    """The edges heavier than ``delta`` that join two rows of ``data``."""
    check_graph("observed", observed)
    position = positions(dict.fromkeys([*data.rows, *observed]))
    edges, _ = read_edges(observed, position, "weight", signed=True)
    u, v, weights = edges
    inside = (u != v) & (np.maximum(u, v) < len(data.rows))
    return edges.take(inside & (weights > check_number("delta", delta)))
