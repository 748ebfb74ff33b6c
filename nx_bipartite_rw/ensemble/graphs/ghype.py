"""Generalized hypergeometric ensembles of graphs."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from ...data import networkx_internals
from ...data.biadjacency import Nodes, TwoMode
from ...data.count_graph import Counts
from ...significance.corrections import check_level
from ...significance.graphs.link_significance import LinkSignificance
from ...support.seeds import Seed, generator
from ...support.types import Array
from .. import sampling
from ..model import Ensemble
from ..pair_values import EQUAL, PairValues
from .observed import Observed


class GHypE:
    """A generalized hypergeometric ensemble for the counts of a graph.

    Its m multi-edges are drawn without replacement from an urn with Ξ_uv balls for each pair,
    each ball with odds Ω_uv. The parameters and the source are those of :func:`ghype_filter`.
    Building it takes time linear in the links and in any values given for pairs.

    Examples
    --------
    >>> model = brw.GHypE(nx.karate_club_graph(), self_loops=True)
    >>> round(model.expected(0, 1), 4)  # k_0 k_1 / 2m = 42 · 29 / 462
    2.6364
    >>> model.sample(seed=1).size(weight="weight")
    231.0
    """

    _name = "ghype"

    def __init__(
        self,
        G: TwoMode,
        *,
        weight: str | None = "weight",
        propensity: Any = None,
        xi: Any = None,
        nodelist: Iterable[Hashable] | None = None,
        nodes: Nodes = None,
        self_loops: bool = False,
    ) -> None:
        observed = observe(G, weight, xi, nodelist, nodes, self_loops)
        odds = EQUAL if propensity is None else observed.values("propensity", propensity)
        self._hold(observed, odds, 0)

    def _hold(self, observed: Observed, propensity: PairValues, parameters: int) -> None:
        """Called once, with everything that the model will ever know."""
        self._observed, self._counts = observed, observed.counts
        self._fitted = observed.degree_parameters + parameters
        self._model = Ensemble(self._counts.edges, observed.urn, self._counts.describe, propensity)

    def __repr__(self) -> str:
        sizes = f"{len(self._counts.labels):,} nodes, {self._model.draws:,.0f} multi-edges"
        return f"<{type(self).__name__}: {sizes}>"

    @property
    def df(self) -> int:
        """The number of fitted parameters: the degrees, unless ``xi`` is given, and any others."""
        return self._fitted

    @property
    def log_likelihood(self) -> float:
        """The log probability of the graph under the multivariate Wallenius law.

        Its integral is evaluated numerically for every model, so all models are comparable.
        """
        return self._model.log_likelihood

    @property
    def aic(self) -> float:
        """Akaike's information criterion, 2 · df − 2 · log_likelihood. Lower is better."""
        return 2 * self.df - 2 * self.log_likelihood

    def expected(self, u: Hashable, v: Hashable) -> float:
        """The mean count of a pair, or 0 if it is not admissible.

        With equal propensities this is exactly m Ξ_uv / M. Otherwise it is the usual
        approximation Ξ_uv (1 − exp(−Ω_uv t)), with the t at which the means add up to m.
        """
        rows, columns = self._positions
        for node in u, v:
            if node not in rows and node not in columns:
                raise nx.NodeNotFound(f"{node!r} is not in the graph")
        counts = self._counts
        if counts.backward or (not counts.directed and (u not in rows or v not in columns)):
            u, v = v, u
        if u not in rows or v not in columns:
            return 0.0
        return float(self._model.expected(np.array([rows[u]]), np.array([columns[v]]))[0])

    @cached_property
    def _positions(self) -> list[dict[Hashable, int]]:
        labels, sides = self._counts.labels, (self._counts.row_nodes, self._counts.column_nodes)
        return [{labels[node]: at for at, node in enumerate(side.tolist())} for side in sides]

    def significance(
        self, *, alternative: str = "greater", inclusive: bool = True
    ) -> LinkSignificance:
        """Score the links once, as :func:`ghype_significance` does."""
        return score_links(self, alternative, inclusive, alpha=1)

    def filter(
        self,
        alpha: float = 0.01,
        correction: str | None = None,
        *,
        alternative: str = "greater",
        inclusive: bool = True,
    ) -> nx.Graph:
        """The links that this model does not explain, as :func:`ghype_filter` returns them."""
        alpha = check_level(alpha, correction)
        return score_links(self, alternative, inclusive, alpha).filter(alpha, correction)

    def sample(self, seed: Seed = None) -> nx.Graph:
        """A graph drawn from the urn without replacement, with its counts as weights.

        Time and memory grow with the smaller of m and the number of pairs. A fractional Ξ is
        rounded up or down at random.
        """
        G = self._counts.without_edges()
        edges, _ = self._counts.arrange(sampling.sample(self._model, generator(seed)))
        with networkx_internals.collector_paused():
            data = [{self._counts.weight: count} for count in edges.weights.tolist()]
            networkx_internals.fill_unsorted(G, edges.sources, edges.targets, data)
        return G

    def _unexplained(self, values: Array) -> Array:
        """What remains of log propensities on the links, once this kind of model is fitted."""
        return values - np.log(self._model.odds(*self._counts.edges[:2]))


def observe(
    G: TwoMode | Counts | GHypE,
    weight: str | None = "weight",
    xi: Any = None,
    nodelist: Iterable[Hashable] | None = None,
    nodes: Nodes = None,
    self_loops: bool = False,
) -> Observed:
    """Read a graph, or take what a model has read already."""
    if not isinstance(G, GHypE):
        return Observed.read(G, weight, xi, nodelist, nodes, self_loops)
    if weight != "weight" or self_loops or any(x is not None for x in (xi, nodelist, nodes)):
        raise TypeError("a model has its counts already. Leave the options out, or pass the graph")
    return G._observed


def score_links(model: GHypE, alternative: str, inclusive: bool, alpha: float) -> LinkSignificance:
    """Scores for levels up to ``alpha``: absent pairs that cannot reach it are skipped."""
    settings = {"function": "ghype_filter", "model": model._name, "alternative": alternative}
    links = model._model.score(alternative, inclusive, alpha)
    return LinkSignificance(links, model._counts, settings)


def ghype_filter(
    G: TwoMode,
    alpha: float = 0.01,
    *,
    weight: str | None = "weight",
    propensity: Any = None,
    xi: Any = None,
    nodelist: Iterable[Hashable] | None = None,
    nodes: Nodes = None,
    self_loops: bool = False,
    alternative: str = "greater",
    correction: str | None = None,
    inclusive: bool = True,
) -> nx.Graph:
    """Keep the links whose counts are higher than the degrees explain.

    The graph's m multi-edges are compared with m draws, without replacement, from an urn that has
    Ξ_uv ∝ k_u k_v balls for each pair. A link's p-value is P(X ≥ its count), where X is
    hypergeometric, or with ``propensity`` follows Wallenius' law against the pooled other pairs.
    Time and memory are linear in the links.

    Parameters
    ----------
    G : NetworkX graph or Biadjacency
        Directed or not, and never changed. Parallel edges add up.
    alpha : float
        Links with p ≤ ``alpha`` stay.
    weight : str or None
        The edge attribute with the counts, which must be whole. An edge without it counts 1.
    propensity : array, DataFrame or graph, optional
        Ω, the odds of each pair's balls. In a graph, listed pairs take their edge's ``weight``
        and the others 1. Zero makes a pair impossible.
    xi : array or DataFrame, optional
        Ξ, in place of the one that the degrees give.
    nodelist : sequence, optional
        The order of the nodes in arrays. The default is ``list(G)``.
    nodes : iterable, optional
        One side of a two-mode graph: only pairs across the sides are then admissible. An array
        may then have just these nodes as its rows, and the others as its columns.
    self_loops : bool
        True is the published urn, which has balls for loops. By default the urn has none, and
        is solved so that expected degrees still equal the observed ones.
    alternative : {"greater", "less", "two-sided"}
        The last two also test pairs with no edge, which then appear with weight 0. Two-sided is
        twice the smaller tail; select by ``sign`` before running community or path algorithms.
    correction : {None, "bonferroni", "holm", "fdr_bh", "fdr_by"}
        Every admissible pair counts as a test, linked or not.
    inclusive : bool
        False gives P(X > count), which is not a valid p-value: it keeps most sparse noise.

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        All nodes. Edges keep their attributes and gain ``p_value``, ``log_p_value`` and
        ``expected``, with ``p_adjusted`` under a correction and ``sign`` when two-sided.

    References
    ----------
    G. Casiraghi, V. Nanumyan, I. Scholtes and F. Schweitzer (2017), From relational data to
    graphs: inferring significant links using generalized hypergeometric ensembles.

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


def ghype_significance(
    G: TwoMode, *, alternative: str = "greater", inclusive: bool = True, **model: Any
) -> LinkSignificance:
    """Score links as :func:`ghype_filter` does, to filter them many times or to make a table.

    It takes the same options but for ``alpha`` and ``correction``. Under the default alternative
    it scores the edges, in linear time. Under the others it scores every admissible pair.

    Examples
    --------
    >>> list(brw.ghype_significance(nx.karate_club_graph()).to_pandas())
    ['source', 'target', 'weight', 'p_value', 'log_p_value', 'expected']
    """
    return GHypE(G, **model).significance(alternative=alternative, inclusive=inclusive)
