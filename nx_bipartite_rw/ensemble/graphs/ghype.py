"""Generalized hypergeometric ensembles of graphs."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from ...data import networkx_internals, provenance
from ...data.biadjacency import Nodes, TwoMode
from ...data.count_graph import Counts
from ...significance.corrections import check_level
from ...significance.graphs.link_significance import LinkSignificance
from ...significance.texts import TESTING
from ...support.docstrings import documented
from ...support.memory import require_room
from ...support.seeds import Seed, generator, whole_seed
from ...support.texts import RUNNING
from ...support.types import Array
from .. import sampling
from ..attainable import ladders
from ..fitting import Specification, fit
from ..texts import ENSEMBLE
from .alignment import as_array
from .observed import Observed

BYTES_PER_SAMPLED_EDGE = 380


@documented(ENSEMBLE)
class GHypE:
    """A generalized hypergeometric ensemble for the counts of a graph.

    Its m multi-edges are drawn without replacement from an urn with Ξ_uv balls for each pair,
    each ball with odds Ω_uv. Building it takes time linear in the links and in any values given
    for pairs. It never changes afterwards.

    Parameters
    ----------
    $counts
    $weight
    $propensity
    $urn
    $self_loops

    See Also
    --------
    ghype_filter : The significant links in one call.
    fit_block_model, fit_regression : Models whose propensities are fitted.

    References
    ----------
    $filter_source

    Examples
    --------
    >>> model = brw.GHypE(nx.karate_club_graph(), self_loops=True)
    >>> round(model.expected(0, 1), 4)  # k_0 k_1 / 2m = 42 · 29 / 462
    2.6364
    >>> model.sample(seed=1).size(weight="weight")
    231.0
    """

    def __init__(
        self,
        G: "TwoMode | GHypE",
        *,
        weight: str | None = "weight",
        propensity: Any = None,
        xi: Any = None,
        nodelist: Iterable[Hashable] | None = None,
        nodes: Nodes = None,
        self_loops: bool = False,
    ) -> None:
        observed = observe(G, weight, xi, nodelist, nodes, self_loops)
        odds = None if propensity is None else observed.values("propensity", propensity)
        kind = "equal" if odds is None else "given"
        self._hold(observed, replace(observed.plain, propensity=odds), "ghype", propensity=kind)

    def _hold(self, observed: Observed, kind: Specification, name: str, **settings: Any) -> None:
        """Called once, with everything that the model will ever know."""
        self._observed, self._fit = observed, fit(kind, observed.counts.edges)
        self._settings = {"model": name, **observed.settings, **settings}

    def __repr__(self) -> str:
        nodes, draws = len(self._observed.counts.labels), self._fit.ensemble.draws
        return f"<{type(self).__name__}: {nodes:,} nodes, {draws:,.0f} multi-edges>"

    @property
    def df(self) -> int:
        """The number of fitted parameters: those of Ξ, unless it is an array, and those of Ω."""
        return self._fit.df

    @property
    def log_likelihood(self) -> float:
        """The log probability of the graph under the multivariate Wallenius law.

        Its integral is evaluated numerically for every model, so all models are comparable.
        """
        return self._fit.ensemble.log_likelihood

    @property
    def aic(self) -> float:
        """2 · df − 2 · log_likelihood. If ``dispersion`` is far above 1 it favours any addition."""
        return 2 * self.df - 2 * self.log_likelihood

    @property
    def dispersion(self) -> float:
        """Pearson's Σ (count − mean)² / mean per degree of freedom: 1 if the model holds."""
        model = self._fit.ensemble
        return model.pearson[0] / max(model.stocked_pairs - self.df, 1)

    @property
    def nodelist(self) -> list[Hashable]:
        """The order of the nodes in arrays. Two-mode arrays have one side on each axis."""
        return list(self._observed.nodelist or self._observed.counts.labels)

    @property
    def xi(self) -> Array:
        """Ξ as a new array, in the order of ``nodelist``."""
        return self._array("xi", self._fit.ensemble.balls)

    @property
    def propensity(self) -> Array:
        """Ω as a new array, in the order of ``nodelist``, scaled to a maximum of 1."""
        model = self._fit.ensemble
        return self._array("propensity", lambda u, v: model.propensity[model.cells.of(u, v)])

    @property
    def expected_counts(self) -> Array:
        """Every pair's :meth:`expected` as a new array, in the order of ``nodelist``."""
        return self._array("expected_counts", self._fit.ensemble.expected)

    def _array(self, name: str, values: Callable[[Array, Array], Array]) -> Array:
        return as_array(name, values, self._observed.counts, self._observed.nodelist)

    def expected(self, u: Hashable, v: Hashable) -> float:
        """The mean count of a pair, or 0 if it is not admissible.

        With equal propensities this is exactly m Ξ_uv / M. Otherwise it is the usual
        approximation Ξ_uv (1 − exp(−Ω_uv t)), with the t at which the means add up to m.

        Parameters
        ----------
        u, v : node
            The pair, from u to v if the graph is directed.

        Returns
        -------
        float
        """
        rows, columns = self._positions
        for node in u, v:
            if node not in rows and node not in columns:
                raise nx.NodeNotFound(f"{node!r} is not in the graph")
        counts = self._observed.counts
        if counts.backward or (not counts.directed and (u not in rows or v not in columns)):
            u, v = v, u
        if u not in rows or v not in columns:
            return 0.0
        return float(self._fit.ensemble.expected(np.array([rows[u]]), np.array([columns[v]]))[0])

    @cached_property
    def _positions(self) -> list[dict[Hashable, int]]:
        counts = self._observed.counts
        labels, sides = counts.labels, (counts.row_nodes, counts.column_nodes)
        return [{labels[node]: at for at, node in enumerate(side.tolist())} for side in sides]

    @documented(ENSEMBLE, TESTING)
    def significance(
        self, *, alternative: str = "greater", inclusive: bool = True
    ) -> LinkSignificance:
        """Score the links once, as :func:`ghype_significance` does.

        Parameters
        ----------
        $alternative
        $inclusive

        Returns
        -------
        LinkSignificance
        """
        return score_links(self, alternative, inclusive, alpha=1)

    @documented(ENSEMBLE, TESTING)
    def filter(
        self,
        alpha: float = 0.01,
        correction: str | None = "fdr",
        *,
        alternative: str = "greater",
        inclusive: bool = True,
    ) -> nx.Graph:
        """The links that this model does not explain, as :func:`ghype_filter` finds them.

        Parameters
        ----------
        $alpha
        $correction
        $alternative
        $inclusive

        Returns
        -------
        $filtered
        """
        alpha = check_level(alpha, correction)
        return score_links(self, alternative, inclusive, alpha).filter(alpha, correction)

    @documented(RUNNING)
    def sample(self, seed: Seed = None) -> nx.Graph:
        """A graph drawn from the urn without replacement, with its counts as weights.

        Time and memory grow with the smaller of m and the number of pairs. A fractional Ξ is
        rounded up or down at random.

        Parameters
        ----------
        $seed

        Returns
        -------
        networkx.Graph or networkx.DiGraph
            All nodes, with their attributes. A two-mode sample has ``bipartite`` marks.
        """
        counts, seed = self._observed.counts, whole_seed(seed)
        G = counts.without_edges()
        counts.mark_sides(G)
        provenance.record(G, "GHypE.sample", **self._settings, seed=seed)
        edges, _ = counts.arrange(sampling.sample(self._fit.ensemble, generator(seed)))
        size = len(edges.weights)
        require_room(size * BYTES_PER_SAMPLED_EDGE, f"{size:,} edges", sampling.TOO_LARGE)
        with networkx_internals.collector_paused():
            data = [{counts.weight: count} for count in edges.weights.tolist()]
            networkx_internals.fill_unsorted(G, edges.sources, edges.targets, data)
        return G


def observe(
    G: TwoMode | Counts | GHypE,
    weight: str | None,
    xi: Any,
    nodelist: Iterable[Hashable] | None,
    nodes: Nodes,
    self_loops: bool,
) -> Observed:
    """Read a graph, or take what a model has read already."""
    if not isinstance(G, GHypE):
        observed = Observed.read(G, weight, nodelist, nodes, self_loops)
    elif weight != "weight" or self_loops or nodelist is not None or nodes is not None:
        raise TypeError(
            "a model has read its counts already. Leave out weight, nodelist, nodes and "
            "self_loops, or pass the graph"
        )
    else:
        observed = G._observed
    if isinstance(xi, GHypE):
        return observed.with_urn_of(xi._observed, xi._fit)
    return observed if xi is None else observed.with_xi(xi)


def score_links(model: GHypE, alternative: str, inclusive: bool, alpha: float) -> LinkSignificance:
    """Scores for levels up to ``alpha``: absent pairs that cannot reach it are skipped."""
    links = model._fit.ensemble.score(alternative, inclusive, alpha)
    if inclusive:
        links = links._replace(ladders=ladders(model._fit.ensemble, alternative))
    settings = {"function": "ghype_filter", **model._settings, "alternative": alternative}
    settings["tail"] = "inclusive" if inclusive else "strict"
    return LinkSignificance(links, model._observed.counts, settings, correction="fdr")
