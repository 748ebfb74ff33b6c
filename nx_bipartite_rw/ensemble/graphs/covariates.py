"""Covariates by name. Each is a function from a model's counts to a term of log Ω."""

from collections.abc import Callable
from functools import partial
from typing import Any

import networkx as nx
import numpy as np

from ...data.adjacency import check_graph
from ...data.count_graph import Counts
from ...support.docstrings import documented
from ..cells import union
from ..closure import closure_term
from ..pair_values import BYTES_PER_LISTED_PAIR, PairValues, Term, require_pairs
from ..texts import ENSEMBLE
from ..urn import Grouping
from .alignment import encode, node_labels, node_values, pairs_of_graph

__all__ = ["Covariate", "distance", "linked", "reciprocity", "same", "shared_partners"]


class Covariate:
    """A value x for each pair, which is worked out when a model is fitted: Ω ∝ exp(coef · x)."""

    def __init__(self, call: str, build: Callable[[Counts], Term]) -> None:
        self._call, self._build = call, build

    def __repr__(self) -> str:
        return f"covariates.{self._call}"


@documented(ENSEMBLE)
def same(values: Any) -> Covariate:
    """1 if both nodes have the same label, and else 0.

    Such pairs meet exp(coef) times as often. Time and memory are linear in nodes and links.

    Parameters
    ----------
    $labels

    Returns
    -------
    $covariate

    See Also
    --------
    nx_bipartite_rw.fit_block_model : A propensity for each pair of labels.

    Examples
    --------
    >>> fit = brw.fit_regression(nx.karate_club_graph(), {"club": brw.covariates.same("club")})
    >>> round(np.exp(fit.coef["club"]))
    9
    """
    return Covariate(f"same({_shown(values)})", partial(_same, values))


@documented(ENSEMBLE)
def distance(values: Any) -> Covariate:
    """How far apart the nodes' numbers are, or the Euclidean distance of their coordinates.

    Each unit multiplies the rate by exp(coef). Time and memory grow with the number of pairs.

    Parameters
    ----------
    $labels

    Returns
    -------
    $covariate

    See Also
    --------
    same : For labels that have no order.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> fit = brw.fit_regression(G, {"gap": brw.covariates.distance({u: u for u in G})})
    >>> fit.coef["gap"] < 0
    True
    """
    return Covariate(f"distance({_shown(values)})", partial(_distance, values))


@documented(ENSEMBLE)
def linked(graph: nx.Graph) -> Covariate:
    """1 if another graph, such as one of friendships, links the pair, and else 0.

    Such pairs meet exp(coef) times as often. Time and memory are linear in both graphs.

    Parameters
    ----------
    graph : NetworkX graph
        On some of the model's nodes. Weights are not read. Directions count only if both graphs
        are directed.

    Returns
    -------
    $covariate

    See Also
    --------
    nx_bipartite_rw.fit_regression : It also takes a graph whose weights are the values.

    Examples
    --------
    >>> G, friends = nx.karate_club_graph(), nx.Graph([(5, 6), (23, 25), (24, 25), (4, 5)])
    >>> brw.fit_regression(G, {"friends": brw.covariates.linked(friends)}).coef["friends"] > 2
    True
    """
    check_graph("graph", graph)
    return Covariate("linked(...)", partial(_linked, graph))


@documented(ENSEMBLE)
def reciprocity() -> Covariate:
    """For the pair u → v of a directed graph, log(1 + the count of v → u).

    Doubling that sum multiplies the rate by 2 ** coef. The values come from the counts that they
    explain, so the coefficient describes the graph and names no cause. Time is linear in the links.

    Returns
    -------
    $covariate

    See Also
    --------
    shared_partners : The other covariate that comes from the counts.

    Examples
    --------
    >>> G = nx.DiGraph(nx.karate_club_graph())
    >>> G.remove_edges_from([(u, v) for u, v in G.edges if u < v and (u + v) % 3 == 0])
    >>> brw.fit_regression(G, {"back": brw.covariates.reciprocity()}).coef["back"] > 1
    True
    """
    return Covariate("reciprocity()", _reciprocity)


@documented(ENSEMBLE)
def shared_partners() -> Covariate:
    """log(1 + the number of other nodes that are linked to both), in either direction.

    Doubling that sum multiplies the rate by 2 ** coef. The values come from the counts that they
    explain, so the coefficient describes the graph and names no cause. A link uses up a place that
    a shared partner could have had, so linked pairs get a small term that makes up for it: without
    that, random graphs would seem to avoid triangles. Time is linear in the paths of two steps.

    Returns
    -------
    $covariate

    See Also
    --------
    reciprocity : The other covariate that comes from the counts.

    References
    ----------
    L. Brandenberger, G. Casiraghi, V. Nanumyan and F. Schweitzer (2019). Quantifying triadic
    closure in multi-edge social networks. https://doi.org/10.1145/3341161.3342926

    Examples
    --------
    >>> closure = {"closure": brw.covariates.shared_partners()}
    >>> brw.fit_regression(nx.les_miserables_graph(), closure).coef["closure"] > 1
    True
    """
    return Covariate("shared_partners()", _shared_partners)


def _shown(values: Any) -> str:
    return repr(values) if isinstance(values, str) else "..."


def _same(values: Any, counts: Counts) -> Term:
    codes, _ = encode(node_labels("same()", values, counts), np.arange(len(counts.labels)))
    if counts.two_mode:
        return Grouping(codes[counts.row_nodes], codes[counts.column_nodes])
    return Grouping(codes, codes)


def _distance(values: Any, counts: Counts) -> Term:
    places = [np.atleast_1d(value) for value in node_values("distance()", values, counts)]
    for node, place in zip(counts.labels, places, strict=True):
        numbers = place.dtype.kind in "biuf" and np.isfinite(place).all()
        if not numbers or place.shape != (len(places[0]),):
            raise ValueError(
                f"node {node!r} has {place.tolist()} for distance(). Give every node a finite "
                "number, or equally many coordinates. For labels use same()"
            )
    require_pairs(counts.space, BYTES_PER_LISTED_PAIR, "distances")
    keys = counts.space.all_keys()
    u, v = counts.space.ends(keys)
    gaps = np.zeros(len(keys))
    for axis in np.array(places, float).T:
        gaps = np.hypot(gaps, axis[counts.row_nodes][u] - axis[counts.column_nodes][v])
    return PairValues(keys, gaps, 0.0)


def _linked(graph: nx.Graph, counts: Counts) -> Term:
    u, v, _ = pairs_of_graph("the graph in linked()", graph, counts, None)
    keys = union([counts.space.keys(u, v)])
    return PairValues(keys, np.ones(len(keys)), 0.0)


def _reciprocity(counts: Counts) -> Term:
    if counts.two_mode or not counts.directed:
        raise ValueError("reciprocity() needs a directed graph with one mode. Leave it out")
    u, v, weights = counts.edges.take(counts.edges.sources != counts.edges.targets)
    keys = counts.space.keys(v, u)
    order = keys.argsort()
    return PairValues(keys[order], np.log1p(weights[order]), 0.0)


def _shared_partners(counts: Counts) -> Term:
    if counts.two_mode:
        raise ValueError("nodes of different sides have no shared_partners(). Leave it out")
    return closure_term(counts.space, counts.edges)
