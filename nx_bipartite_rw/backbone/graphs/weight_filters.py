"""Filters for weights that need not be counts."""

import networkx as nx
import numpy as np

from ...data.adjacency import check_graph
from ...data.count_graph import Counts, as_counts, marked_side
from ...data.texts import DATA
from ...significance.corrections import check_level
from ...significance.graphs.link_significance import LinkSignificance
from ...significance.scored_links import ScoredLinks
from ...significance.tails import Verdict
from ...significance.texts import TESTING
from ...support.checks import check_choice
from ...support.docstrings import documented
from ...support.notices import warn
from ..real_weights import WEIGHT_FILTERS, Ends
from ..texts import BACKBONE
from ..wording import SOURCES


@documented(BACKBONE, DATA, TESTING, SOURCES)
def disparity_filter(
    G: nx.Graph,
    alpha: float = 0.01,
    *,
    weight: str | None = "weight",
    correction: str | None = None,
) -> nx.Graph:
    """Keep the edges that hold an outsized share of a node's strength.

    At a node with degree k and strength s, an edge of weight w has p = (1 − w / s)^(k − 1). The
    smaller p of its two ends counts. In a directed graph, an edge competes with its source's
    out-edges and with its target's in-edges. The tests are the edges, which this null takes as
    given. Time and memory are linear in the edges.

    Parameters
    ----------
    $weighted_graph
    $alpha
    $weight
    $correction

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        As from :func:`ghype_filter`. ``expected`` is s / k at the end that decided.

    See Also
    --------
    noise_corrected_filter : Weighs an edge against both of its ends at once.
    lans_filter : Assumes no law for a node's weights.

    References
    ----------
    $serrano

    Examples
    --------
    >>> G = nx.Graph([("h", "a", {"weight": 18}), ("h", "b", {"weight": 2})])
    >>> round(brw.disparity_filter(G, alpha=0.2)["h"]["a"]["p_value"], 12)
    0.1
    """
    return _filter(G, weight, "disparity", alpha, correction)


@documented(BACKBONE, DATA, TESTING, SOURCES)
def noise_corrected_filter(
    G: nx.Graph,
    alpha: float = 0.01,
    *,
    weight: str | None = "weight",
    correction: str | None = None,
    test: str = "binomial",
) -> nx.Graph:
    """Keep the edges that are heavier than the strengths of their two ends explain.

    Each of the W units of weight falls on the pair u, v independently, so that s_u s_v / W are
    expected there, or half as many if the graph is undirected and has one mode. It has two if
    ``bipartite`` marks split every edge. Weights may be real, but their unit matters: one unit
    counts as one independent event. Every pair is a test. Time and memory are linear in the edges.

    Parameters
    ----------
    $weighted_graph
    $alpha
    $weight
    $correction
    test : {"binomial", "lift"}, default "binomial"
        The authors give two. The first is the null's own tail, P(X ≥ weight). The second is the
        normal tail of their score over its standard deviation, so that their δ = 2.32 is
        ``alpha=0.01``. Use it to repeat a published backbone: at small weights it keeps many
        times more noise than ``alpha``.

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        As from :func:`ghype_filter`.

    See Also
    --------
    ghype_filter : For counts. Unlike this null, it allows for the absence of loops.
    disparity_filter : Does not depend on the unit of the weights.

    References
    ----------
    $coscia_neffke

    Examples
    --------
    >>> G = nx.complete_graph(8)
    >>> nx.set_edge_attributes(G, {(0, 1): 9.5, (2, 3): 2.5}, "weight")
    >>> list(brw.noise_corrected_filter(G, alpha=0.005).edges(data="weight"))
    [(0, 1, 9.5)]
    """
    return _filter(G, weight, "noise_corrected", alpha, correction, test=test)


@documented(BACKBONE, DATA, SOURCES)
def lans_filter(G: nx.Graph, alpha: float = 0.01, *, weight: str | None = "weight") -> nx.Graph:
    """Keep the edges that are among the heaviest of either end: locally adaptive sparsification.

    At a node, an edge's p is the share of that node's edges that are heavier. It is a rank, and no
    test of chance: each node's heaviest edges have p = 0 and always stay, also when all tie. In a
    directed graph, an edge competes with its source's out-edges and with its target's in-edges.
    Time is that of sorting the edges.

    Parameters
    ----------
    $weighted_graph
    alpha : float, default 0.01
        An edge stays if its p is below this at either end.
    $weight

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        All nodes and the edges that stay, with their own attributes, the smaller ``p_value`` and,
        as ``expected``, the mean weight at the end that decided.

    See Also
    --------
    disparity_filter : A test, against uniform shares of a node's strength.

    References
    ----------
    $foti

    Examples
    --------
    >>> G = nx.Graph()
    >>> G.add_weighted_edges_from([("a", "b", 3), ("b", "c", 2), ("a", "c", 1)])
    >>> list(brw.lans_filter(G).edges)
    [('a', 'b'), ('b', 'c')]
    """
    return _filter(G, weight, "lans", alpha, None)


def _filter(
    G: nx.Graph, weight: str | None, null: str, alpha: float, correction: str | None, **options: str
) -> nx.Graph:
    check_level(alpha, correction)
    check_graph("G", G)
    # Only a null for all pairs needs the sides, and a directed graph has its own.
    nodes = marked_side(G) if WEIGHT_FILTERS[null].all_pairs and not G.is_directed() else None
    counts = as_counts(G, weight, nodes, loops=False)
    return weight_significance(counts, null, **options).filter(alpha, correction)


def weight_significance(counts: Counts, null: str, **options: str) -> LinkSignificance:
    """Score the edges by one of ``WEIGHT_FILTERS``."""
    check_choice("null", null, WEIGHT_FILTERS)
    chosen, weights = WEIGHT_FILTERS[null], counts.edges.weights
    u, v = counts.row_nodes[counts.edges.sources], counts.column_nodes[counts.edges.targets]
    if loops := int(((u == v) & (weights > 0)).sum()):
        warn(f"{loops} self-loop(s) are left out of the strengths and the result")
    kept, apart = (u != v) & (weights > 0), counts.directed or counts.two_mode
    nodes = np.append(u[kept], v[kept].astype(np.int64) + apart * len(counts.labels))
    log_p, expected = chosen.judge(Ends(nodes, np.tile(weights[kept], 2), apart), **options)
    counts = counts.keep(kept)
    pairs = counts.space.size - len(counts.labels) * (counts.space.loops and not counts.two_mode)
    links = ScoredLinks(
        counts.edges, expected, Verdict(log_p), pairs if chosen.all_pairs else len(log_p)
    )
    settings = {"function": f"{null}_filter", **options}
    return LinkSignificance(links, counts, settings, ranks=chosen.ranks)
