"""Links scored once, to be filtered at any level."""

from collections.abc import Hashable, Iterable, Iterator
from types import EllipsisType
from typing import Any, NamedTuple, Protocol

import networkx as nx
import numpy as np

from ...data import networkx_internals, provenance
from ...data.attributes import Attributes, edge_table
from ...data.count_graph import Counts
from ...data.networkx_internals import BYTES_PER_NODE
from ...support.arrays import offsets
from ...support.checks import check_whole
from ...support.docstrings import documented, texts
from ...support.memory import require_room
from ...support.notices import warn
from ...support.sparse import Edges
from ...support.types import Array
from ..corrections import ROUNDING, check_level, procedure, significant
from ..scored_links import Scores, joined_links
from . import edge_dicts
from .columns import Arranger, case_results, link_columns

# Peaks, measured by benchmarks/backbone.py --only memory.
BYTES_PER_GRAPH_EDGE, BYTES_PER_TABLE_ROW = 620, 170
FEWER_LINKS = (
    "Lower alpha, take the strongest(n) links, or stream them to a file with iter_arrays or the "
    "nx-bipartite-rw command"
)

LEVEL = texts(
    correction="""
    correction : {"fdr", "fdr_bh", "fdr_by", "holm", "bonferroni", None}, optional
        As in the matching one-call function, whose default it takes.
    """,
    any_alpha="""
    alpha : float, optional
        Keep the links that :meth:`filter` keeps at this level. By default, all that were scored.
    """,
)


class Projected(Arranger, Protocol):
    """A projection whose shared counts were tested."""

    labels: list[Hashable]
    node_attributes: Attributes
    blockwise: bool  # it can arrange each block of links without the others

    def without_edges(self) -> nx.Graph: ...


class _Selection(NamedTuple):
    """Some cases: how many links they are, their results, and their links in blocks."""

    size: int
    results: dict[str, Array]
    blocks: Iterable[tuple[Edges, Array]]


class LinkSignificance:
    """The p-values of a graph's links, from :func:`ghype_significance` and its siblings.

    Filtering computes no p-value again. It takes time linear in the links, plus a sort of the
    significant ones. A projection's links are not stored but found anew, in one pass over its
    two-step paths.

    Attributes
    ----------
    tests : int
        The number of tests that a correction counts: every admissible pair, linked or not.
    labels : list
        The nodes, in the order that :meth:`to_arrays` numbers them.

    Examples
    --------
    >>> scores = brw.ghype_significance(nx.karate_club_graph())
    >>> scores
    <LinkSignificance: 78 links scored, 561 tests>
    >>> [scores.filter(alpha, None).number_of_edges() for alpha in (0.01, 1)]
    [18, 78]
    >>> scores.strongest(3).number_of_edges()
    3
    """

    def __init__(
        self,
        links: Scores,
        subject: Counts | Projected,
        settings: dict[str, Any],
        alpha: float = 0.01,
        correction: str | None = None,
        *,
        ranks: bool = False,  # p is a rank, which can be 0 and must be strictly below alpha
    ) -> None:
        self.tests, self.labels = links.tests, subject.labels
        self._links, self._subject, self._settings = links, subject, settings
        self._alpha, self._correction, self._ranks = alpha, correction, ranks

    def __len__(self) -> int:
        return int(self._repeats().sum())

    def __repr__(self) -> str:
        return f"<LinkSignificance: {len(self):,} links scored, {self.tests:,} tests>"

    @documented(LEVEL)
    def filter(
        self, alpha: float | None = None, correction: str | EllipsisType | None = ...
    ) -> nx.Graph:
        """The links with p ≤ ``alpha`` after ``correction``.

        Parameters
        ----------
        alpha : float, optional
            The level. The default is that of the matching one-call function.
        $correction

        Returns
        -------
        networkx.Graph or networkx.DiGraph
            All nodes and those links, as from the matching one-call function.
        """
        alpha = self._alpha if alpha is None else alpha
        correction = self._correction if correction is ... else correction
        return self._graph(self._at_level(alpha, correction), correction, alpha=float(alpha))

    def strongest(self, n: int) -> nx.Graph:
        """The ``n`` links of smallest p-value, significant or not.

        Parameters
        ----------
        n : int
            How many, or all if fewer were scored. Ties go to the earlier pair of nodes.

        Returns
        -------
        networkx.Graph or networkx.DiGraph
            As from :meth:`filter`. A projection's directed ``method`` gives each link two edges,
            and its pruning then applies to these links.
        """
        n = check_whole("n", n)
        log_p, repeats = self._links.verdict.log_p, self._repeats()
        order = np.argsort(log_p)
        last = log_p[order[repeats[order].cumsum() >= n][:1]].min(initial=0)
        cases, adjusted = self._significant(1, self._correction)
        cases, adjusted = cases[log_p[cases] <= last], adjusted[log_p[cases] <= last]
        tied = log_p[cases] == last

        def blocks(places: int) -> Iterator[tuple[Edges, Array]]:
            for links, case in self._links.links(cases):
                kept = ~tied[case] | (tied[case].cumsum() <= places)
                places -= int(tied[case[kept]].sum())
                yield links.take(kept), case[kept]

        results = self._results(cases, adjusted, self._correction)
        chosen = _Selection(min(n, len(self)), results, blocks(n - repeats[cases[~tied]].sum()))
        return self._graph(chosen, self._correction, strongest=n)

    @documented(LEVEL)
    def to_pandas(
        self, alpha: float | None = None, correction: str | EllipsisType | None = ...
    ) -> Any:
        """The links as a table. No graph is built.

        Parameters
        ----------
        $any_alpha
        $correction

        Returns
        -------
        pandas.DataFrame
            With ``source``, ``target``, ``weight`` and the attributes that a filter gives to edges.
            Each of :meth:`Biadjacency.with_attributes` adds ``source_NAME`` and ``target_NAME``.
        """
        columns = self.to_arrays(alpha, correction)
        ends = columns.pop("source"), columns.pop("target")
        return edge_table(self._subject.node_attributes, self.labels, *ends, **columns)

    @documented(LEVEL)
    def to_arrays(
        self, alpha: float | None = None, correction: str | EllipsisType | None = ...
    ) -> dict[str, Array]:
        """The columns of :meth:`to_pandas`, without pandas.

        Parameters
        ----------
        $any_alpha
        $correction

        Returns
        -------
        dict of numpy.ndarray
            ``source`` and ``target`` are positions in ``labels``.
        """
        chosen = self._at_level(alpha, correction)
        return link_columns(self._subject, chosen.results, *_joined(chosen))

    @documented(LEVEL)
    def iter_arrays(
        self, alpha: float | None = None, correction: str | EllipsisType | None = ...
    ) -> Iterator[dict[str, Array]]:
        """:meth:`to_arrays` in consecutive pieces, which need not fit in memory together.

        Parameters
        ----------
        $any_alpha
        $correction

        Returns
        -------
        iterator of dict of numpy.ndarray
            At least one piece. There are more for a large projection, unless its ``method`` is
            directed or it has a ``top_k``.
        """
        chosen = self._at_level(alpha, correction)
        whole = isinstance(self._subject, Counts) or not self._subject.blockwise
        blocks = [_joined(chosen)] if whole else chosen.blocks
        return (link_columns(self._subject, chosen.results, *block) for block in blocks)

    def _repeats(self) -> Array:
        repeats = self._links.repeats
        return np.broadcast_to(1, len(self._links.expected)) if repeats is None else repeats

    def _significant(self, alpha: float, correction: str | None) -> tuple[Array, Array]:
        scores = self._links
        alpha = check_level(alpha, correction) * (1 - 2 * ROUNDING if self._ranks else 1)
        log_p = scores.verdict.log_p
        return significant(log_p, self.tests, alpha, correction, scores.repeats, scores.ladders)

    def _at_level(self, alpha: float | None, correction: str | EllipsisType | None) -> _Selection:
        alpha = 1 if alpha is None else alpha
        correction = self._correction if correction is ... else correction
        cases, adjusted = self._significant(alpha, correction)
        if not len(cases):
            warn(_why_nothing(self._links, alpha, correction))
        results = self._results(cases, adjusted, correction)
        return _Selection(int(self._repeats()[cases].sum()), results, self._links.links(cases))

    def _results(self, cases: Array, adjusted: Array, correction: str | None) -> dict[str, Array]:
        results = case_results(self._links, cases, None if correction is None else adjusted)
        if self._ranks:
            del results["log_p_value"]
        return results

    def _graph(self, chosen: _Selection, correction: str | None, **level: Any) -> nx.Graph:
        subject, results = self._subject, chosen.results
        links, case = _joined(chosen)
        edges, origin = subject.arrange(links)
        links, case = links.take(origin), case[origin]
        needed = len(case) * BYTES_PER_GRAPH_EDGE + len(self.labels) * BYTES_PER_NODE
        require_room(needed, f"a graph of {len(case):,} links", FEWER_LINKS)
        with networkx_internals.collector_paused():
            G = subject.without_edges()
            if isinstance(subject, Counts):
                data = subject.edge_data(links, edges.weights, results)
                edge_dicts.write(data, {name: values[case] for name, values in results.items()})
            else:
                shared = np.zeros(len(results["expected"]), np.int64)
                shared[case] = links.weights
                data = edge_dicts.by_case({"weight": shared, "shared": shared} | results, case)
                if edges.weights.dtype.kind == "f" or (edges.weights != links.weights).any():
                    edge_dicts.write(data, {"weight": edges.weights})
            if (np.diff(edges.sources) < 0).any():
                networkx_internals.fill_unsorted(G, edges.sources, edges.targets, data)
            else:
                indptr = offsets(np.bincount(edges.sources, minlength=len(G)))
                networkx_internals.fill_edges(G, indptr, edges.targets, data)
        ran = procedure(correction, self._links.ladders)
        provenance.record(G, **self._settings, **level, correction=ran, tests=self.tests)
        return G


def _why_nothing(scores: Scores, alpha: float, correction: str | None) -> str:
    if not len(scores.expected):
        return "no link is significant: there is none to test, so the smallest p-value is 1"
    corrected = f" after {correction} for {scores.tests:,} tests" if correction else ""
    return (
        f"no link is significant at alpha={alpha:g}{corrected}. The smallest p-value is "
        f"{np.exp(scores.verdict.log_p.min()):.3g}"
    )


def _joined(chosen: _Selection) -> tuple[Edges, Array]:
    require_room(chosen.size * BYTES_PER_TABLE_ROW, f"keeping {chosen.size:,} links", FEWER_LINKS)
    return joined_links(chosen.blocks)
