"""Links scored once, to be filtered at any level."""

from collections.abc import Hashable
from types import EllipsisType
from typing import Any, Protocol

import networkx as nx
import numpy as np

from ...data import networkx_internals, provenance, tables
from ...support.notices import warn
from ...support.sparse import Edges
from ...support.types import Array
from ..corrections import check_level, significant
from ..scored_links import ScoredLinks


class Subject(Protocol):
    """What was tested: it knows how its links look as edges."""

    labels: list[Hashable]

    def arrange(self, links: Edges) -> tuple[Edges, Array]:
        """Edges between positions in ``labels``, and the link that each comes from."""

    def without_edges(self) -> nx.Graph: ...

    def edge_data(self, links: Edges, weights: Array) -> list[dict[str, Any]]: ...


class LinkSignificance:
    """The p-values of a graph's links, from :func:`ghype_significance` and its siblings.

    Filtering takes time linear in the links, plus a sort of the significant ones.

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
    >>> [scores.filter(alpha).number_of_edges() for alpha in (0.01, 1)]
    [18, 78]
    """

    def __init__(
        self,
        links: ScoredLinks,
        subject: Subject,
        settings: dict[str, Any],
        alpha: float = 0.01,
        correction: str | None = None,
    ) -> None:
        self.tests, self.labels = links.tests, subject.labels
        self._links, self._subject, self._settings = links, subject, settings
        self._alpha, self._correction = alpha, correction

    def __len__(self) -> int:
        return len(self._links.expected)

    def __repr__(self) -> str:
        return f"<LinkSignificance: {len(self):,} links scored, {self.tests:,} tests>"

    def filter(
        self, alpha: float | None = None, correction: str | EllipsisType | None = ...
    ) -> nx.Graph:
        """The graph of all nodes, and of the links with p ≤ ``alpha`` after ``correction``.

        Both default to those of the matching one-call function. The corrections are None,
        ``"bonferroni"``, ``"holm"``, ``"fdr_bh"`` and ``"fdr_by"``.
        """
        alpha = self._alpha if alpha is None else alpha
        correction = self._correction if correction is ... else correction
        G = self._subject.without_edges()
        edges, links, columns = self._select(alpha, correction)
        used = "fdr_bh" if correction == "fdr" else correction or "none"
        provenance.record(
            G, **self._settings, alpha=float(alpha), correction=used, tests=self.tests
        )
        with networkx_internals.collector_paused():
            data = self._subject.edge_data(self._links.edges.take(links), edges.weights)
            for name, values in columns.items():
                for attributes, value in zip(data, values.tolist(), strict=True):
                    attributes[name] = value
            networkx_internals.fill_unsorted(G, edges.sources, edges.targets, data)
        return G

    def to_pandas(
        self, alpha: float | None = None, correction: str | EllipsisType | None = ...
    ) -> Any:
        """A DataFrame of all scored links or, with ``alpha``, of those that :meth:`filter` keeps.

        Its columns are ``source``, ``target``, ``weight`` and the attributes that a filter gives
        to edges. No graph is built.
        """
        columns = self.to_arrays(alpha, correction)
        ends = columns.pop("source"), columns.pop("target")
        return tables.edge_frame(tables.label_array(self.labels), *ends, **columns)

    def to_arrays(
        self, alpha: float | None = None, correction: str | EllipsisType | None = ...
    ) -> dict[str, Array]:
        """The columns of :meth:`to_pandas` as arrays, with ends as positions in ``labels``."""
        correction = self._correction if correction is ... else correction
        edges, _, columns = self._select(1 if alpha is None else alpha, correction)
        return dict(zip(("source", "target", "weight"), edges, strict=True)) | columns

    def _select(
        self, alpha: float, correction: str | None
    ) -> tuple[Edges, Array, dict[str, Array]]:
        """The edges that stay, the link behind each, and their test results."""
        log_p, sign = self._links.verdict
        kept, adjusted = significant(log_p, self.tests, check_level(alpha, correction), correction)
        if not len(kept):
            warn(self._why_nothing(alpha, correction))
        edges, origin = self._subject.arrange(self._links.edges.take(kept))
        links = kept[origin]
        columns = {
            "p_value": np.exp(log_p[links]),
            "log_p_value": log_p[links],
            "expected": self._links.expected[links],
        }
        if correction is not None:
            columns["p_adjusted"] = np.exp(adjusted[origin])
        for values in columns.values():  # subnormal numbers lack digits, and igraph refuses them
            values[np.abs(values) < np.finfo(float).tiny] = 0
        if sign is not None:
            columns["sign"] = sign[links].astype(np.int64)
        return edges, links, columns

    def _why_nothing(self, alpha: float, correction: str | None) -> str:
        if not len(self):
            return "no link is significant: there is none to test, so the smallest p-value is 1"
        corrected = f" after {correction} for {self.tests:,} tests" if correction else ""
        return (
            f"no link is significant at alpha={alpha:g}{corrected}. The smallest p-value is "
            f"{np.exp(self._links.verdict.log_p.min()):.3g}"
        )
