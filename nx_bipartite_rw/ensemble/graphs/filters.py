"""The ensemble's significant links, in one call."""

from collections.abc import Hashable, Iterable
from typing import Any

import networkx as nx

from ...data.biadjacency import Nodes, TwoMode
from ...significance.corrections import check_level
from ...significance.graphs.link_significance import LinkSignificance
from ...significance.texts import TESTING
from ...support.docstrings import documented
from ..texts import ENSEMBLE
from .ghype import GHypE


@documented(ENSEMBLE, TESTING)
def ghype_filter(
    G: TwoMode | GHypE,
    alpha: float = 0.01,
    *,
    weight: str | None = "weight",
    propensity: Any = None,
    xi: Any = None,
    nodelist: Iterable[Hashable] | None = None,
    nodes: Nodes = None,
    self_loops: bool = False,
    alternative: str = "greater",
    correction: str | None = "fdr",
    inclusive: bool = True,
) -> nx.Graph:
    """Keep the links whose counts are higher than the degrees explain.

    The graph's m multi-edges are compared with m draws, without replacement, from an urn that has
    Ξ_uv ∝ k_u k_v balls for each pair. A link's p-value is P(X ≥ its count), where X is
    hypergeometric, or with ``propensity`` follows Wallenius' law against the pooled other pairs.
    Every pair in the urn is a test, linked or not. Time and memory are linear in the links.

    Parameters
    ----------
    $counts
    $alpha
    $weight
    $propensity
    $urn
    $self_loops
    $alternative
    $correction
    $inclusive

    Returns
    -------
    $filtered

    See Also
    --------
    ghype_significance : Score once, and filter many times.
    GHypE.filter : The links that a fitted model does not explain.
    projection_backbone : For a projection, whose counts are not independent contacts.

    References
    ----------
    $filter_source

    Examples
    --------
    >>> G = nx.complete_graph(6)
    >>> G.add_edge(0, 1, weight=40)
    >>> G.add_edge(2, 3, weight=40)
    >>> list(brw.ghype_filter(G).edges)
    [(0, 1), (2, 3)]
    """
    check_level(alpha, correction)
    options = {"propensity": propensity, "xi": xi, "nodelist": nodelist, "nodes": nodes}
    model = GHypE(G, weight=weight, self_loops=self_loops, **options)
    return model.filter(alpha, correction, alternative=alternative, inclusive=inclusive)


@documented(ENSEMBLE, TESTING)
def ghype_significance(
    G: TwoMode | GHypE,
    *,
    weight: str | None = "weight",
    propensity: Any = None,
    xi: Any = None,
    nodelist: Iterable[Hashable] | None = None,
    nodes: Nodes = None,
    self_loops: bool = False,
    alternative: str = "greater",
    inclusive: bool = True,
) -> LinkSignificance:
    """Score links as :func:`ghype_filter` does, to filter them many times or to make a table.

    Under the default alternative it scores the edges, in linear time. Under the others it scores
    every pair in the urn.

    Parameters
    ----------
    $counts
    $weight
    $propensity
    $urn
    $self_loops
    $alternative
    $inclusive

    Returns
    -------
    LinkSignificance

    See Also
    --------
    ghype_filter : The model, and the filter in one call.

    References
    ----------
    $filter_source

    Examples
    --------
    >>> list(brw.ghype_significance(nx.karate_club_graph()).to_pandas())
    ['source', 'target', 'weight', 'p_value', 'log_p_value', 'expected', 'p_adjusted']
    """
    options = {"propensity": propensity, "xi": xi, "nodelist": nodelist, "nodes": nodes}
    model = GHypE(G, weight=weight, self_loops=self_loops, **options)
    return model.significance(alternative=alternative, inclusive=inclusive)
