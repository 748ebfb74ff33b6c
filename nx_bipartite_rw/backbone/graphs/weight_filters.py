"""The disparity filter, for weights that are not counts."""

import networkx as nx

from ...data.adjacency import check_graph
from ...data.count_graph import as_counts
from ...significance.corrections import check_level
from ...significance.graphs.link_significance import LinkSignificance
from ...support.notices import warn
from ..disparity import score_disparity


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
    out-edges and with its target's in-edges. Time and memory are linear in the edges.

    Parameters
    ----------
    G : NetworkX graph
        With any weights that are not negative. Parallel edges add up, and loops are left out.
    alpha, weight, correction
        As in :func:`ghype_filter`, but the tests are the edges, which this null takes as given.

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        As from :func:`ghype_filter`. ``expected`` is s / k at the end that decided.

    References
    ----------
    M. Á. Serrano, M. Boguñá and A. Vespignani (2009), Extracting the multiscale backbone of
    complex weighted networks.

    Examples
    --------
    >>> G = nx.Graph([("h", "a", {"weight": 18}), ("h", "b", {"weight": 2})])
    >>> round(brw.disparity_filter(G, alpha=0.2)["h"]["a"]["p_value"], 12)
    0.1
    """
    check_level(alpha, correction)
    check_graph("G", G)
    counts = as_counts(G, weight, None, loops=False)
    sources, targets, weights = counts.edges
    if loops := int(((sources == targets) & (weights > 0)).sum()):
        warn(f"{loops} self-loop(s) are left out of the strengths and the result")
    counts = counts.keep((sources != targets) & (weights > 0))
    links = score_disparity(counts.edges, len(counts.labels), counts.directed)
    return LinkSignificance(links, counts, {"function": "disparity_filter"}).filter(
        alpha, correction
    )
