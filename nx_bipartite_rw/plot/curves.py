"""Curves that compare methods, or the maps that they give."""

from collections.abc import Iterator, Mapping
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path

from ..data.adjacency import check_graph
from ..evaluation.graphs.observed_links import ProjectionScore
from ..evaluation.graphs.recommendation import RecommendationScore
from ..projection.texts import PROJECTING
from ..support.arrays import slices
from ..support.docstrings import documented
from ..support.sparse import Edges
from .axes import axes_or_new, literal
from .measures import degrees_of, signed_edges
from .texts import DRAWING

DASHES = "-", "--", "-.", ":"  # Matplotlib's colours repeat after ten


@documented(DRAWING, PROJECTING)
def roc_curves(scores: ProjectionScore | Mapping[str, ProjectionScore], *, ax: Any = None) -> Any:
    """The true against the false positive rate of projections, with each area in the legend.

    Parameters
    ----------
    scores : ProjectionScore or dict
        One result of :func:`~nx_bipartite_rw.evaluate_projection`, or several by name.
    $ax

    Returns
    -------
    $axes

    See Also
    --------
    nx_bipartite_rw.evaluate_projection, ranking_curves

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.Graph(["ax", "bx", "cy"])
    >>> score = brw.evaluate_projection(B, "abc", observed=nx.Graph(["ab", "cc"]))
    >>> brw.plot.roc_curves({"bpr": score}).get_legend_handles_labels()[1]
    ['bpr AUC 1.000']
    """
    ax = axes_or_new(ax)
    ax.plot([0, 1], [0, 1], color="0.75", linestyle=":", linewidth=1)
    for style, score in _styled(scores):
        style["label"] = f"{style['label']} AUC {score.auc:.3f}".strip()
        ax.plot(score.fpr, score.tpr, **style)
    return _finish(ax, "false positive rate", "true positive rate")


@documented(DRAWING, PROJECTING)
def ranking_curves(
    scores: RecommendationScore | Mapping[str, RecommendationScore], *, ax: Any = None
) -> Any:
    """The position r = rank / candidates of each hidden edge, in rising order. Lower is better.

    Parameters
    ----------
    $recommendations
    $ax

    Returns
    -------
    $axes

    See Also
    --------
    nx_bipartite_rw.evaluate_recommendations, hit_rate_curves

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.davis_southern_women_graph()
    >>> score = brw.evaluate_recommendations(B, B.graph["bottom"], seed=0)
    >>> brw.plot.ranking_curves(score).get_ylabel()
    'position r'
    """
    ax = axes_or_new(ax)
    for style, score in _styled(scores):
        ax.plot(np.arange(len(score.positions)) + 1, np.sort(score.positions), **style)
    return _finish(ax, "hidden edges, best ranked first", "position r")


@documented(DRAWING, PROJECTING)
def hit_rate_curves(
    scores: RecommendationScore | Mapping[str, RecommendationScore],
    *,
    longest: int | None = None,
    ax: Any = None,
) -> Any:
    """The share of hidden edges that a list finds, against its length. Higher is better.

    Parameters
    ----------
    $recommendations
    longest : int, optional
        The longest list. The default holds every candidate. At most 500 lengths are drawn.
    $ax

    Returns
    -------
    $axes

    See Also
    --------
    nx_bipartite_rw.evaluate_recommendations, ranking_curves

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.davis_southern_women_graph()
    >>> score = brw.evaluate_recommendations(B, B.graph["bottom"], seed=0)
    >>> brw.plot.hit_rate_curves(score, longest=3).lines[0].get_xdata().tolist()
    [0, 1, 2, 3]
    """
    ax = axes_or_new(ax)
    for style, score in _styled(scores):
        last = longest or round((score.ranks / score.positions).max())
        lengths = np.unique(np.linspace(0, last, 500).astype(int))
        ax.plot(lengths, [score.hit_rate[length] for length in lengths], **style)
    return _finish(ax, "length of the list", "hit rate")


@documented(DRAWING)
def path_lengths(graphs: nx.Graph | Mapping[str, nx.Graph], *, ax: Any = None) -> Any:
    """How many pairs of nodes lie at each distance, in steps. It takes time nodes × edges.

    Parameters
    ----------
    $graphs
    $ax

    Returns
    -------
    $axes

    See Also
    --------
    degree_distributions, nx_bipartite_rw.network_map

    Examples
    --------
    >>> brw.plot.path_lengths(nx.path_graph(4)).lines[0].get_ydata().tolist()
    [3.0, 2.0, 1.0]
    """
    ax = axes_or_new(ax)
    for style, G in _styled(graphs):
        A, counts = _links(G).to_csr((len(G), len(G))), np.zeros(len(G) + 1)
        for part in slices(len(G), max(1, (1 << 22) // max(len(G), 1))):
            steps = shortest_path(
                A, directed=False, unweighted=True, indices=np.arange(len(G))[part]
            )
            counts += np.bincount(steps[np.isfinite(steps)].astype(int), minlength=len(counts))
        pairs = np.trim_zeros(counts[1:] / 2, "b")
        ax.plot(np.arange(len(pairs)) + 1, pairs, marker=".", **style)
    return _finish(ax, "length of the shortest path", "pairs of nodes")


@documented(DRAWING)
def degree_distributions(graphs: nx.Graph | Mapping[str, nx.Graph], *, ax: Any = None) -> Any:
    """The share of nodes with at least each degree, on logarithmic axes.

    Parameters
    ----------
    $graphs
    $ax

    Returns
    -------
    $axes

    See Also
    --------
    path_lengths, nx_bipartite_rw.network_map

    Examples
    --------
    >>> brw.plot.degree_distributions(nx.star_graph(3)).lines[0].get_xydata().tolist()
    [[1.0, 1.0], [3.0, 0.25]]
    """
    ax = axes_or_new(ax)
    for style, G in _styled(graphs):
        degrees = np.sort(degrees_of(_links(G), len(G)))
        distinct = np.unique(degrees[degrees > 0])
        if len(distinct):
            ax.loglog(distinct, 1 - degrees.searchsorted(distinct) / len(G), marker=".", **style)
    return _finish(ax, "degree k", "share of nodes with degree ≥ k")


def _links(G: nx.Graph) -> Edges:
    check_graph("graphs", G)
    return signed_edges(G, None)[0]


def _styled(results: Any) -> Iterator[tuple[dict[str, Any], Any]]:
    named = results if isinstance(results, Mapping) else {"": results}
    for number, (name, result) in enumerate(named.items()):
        yield {"label": literal(name), "linestyle": DASHES[number // 10 % len(DASHES)]}, result


def _finish(ax: Any, x: str, y: str) -> Any:
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    if ax.get_legend_handles_labels()[1]:
        ax.legend(frameon=False, fontsize="small")
    return ax
