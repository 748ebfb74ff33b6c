"""A graph's counts, read and checked once. Every model of the graph starts from them."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import networkx as nx
import numpy as np

from ...data.biadjacency import Nodes, TwoMode
from ...data.count_graph import Counts, as_counts, marked_side
from ...support.checks import check_choice
from ..fitting import Fit, Specification
from ..model import checked_counts, make_urn
from ..pair_values import BYTES_PER_LISTED_PAIR, PairValues, refuse_any, require_pairs
from ..urn import GivenUrn, regular_urn
from .alignment import checked_nodelist, read_pair_values


@dataclass(frozen=True)
class Observed:
    """``plain`` is the model of equal propensities, and ``settings`` is for results to record."""

    counts: Counts
    nodelist: list[Hashable] | None
    plain: Specification
    settings: Mapping[str, Any]

    @classmethod
    def read(
        cls,
        G: TwoMode | Counts,
        weight: str | None,
        nodelist: Iterable[Hashable] | None,
        nodes: Nodes,
        self_loops: bool,
    ) -> "Observed":
        if nodes is None and isinstance(G, nx.Graph):
            nodes = marked_side(G)
        counts = G if isinstance(G, Counts) else as_counts(G, weight, nodes, bool(self_loops))
        counts = counts.keep(checked_counts(counts.space, counts.edges, counts.describe))
        whole = counts.edges._replace(weights=counts.edges.weights.astype(np.int64))
        counts = replace(counts, edges=whole)
        degrees = len(counts.labels) * (1 if counts.two_mode or not counts.directed else 2)
        plain = Specification(counts.space, counts.describe, counts.two_mode, None, degrees)
        pairs = "with loops" if counts.space.loops else "without loops"
        pairs = "two-mode" if counts.two_mode else pairs
        settings = {"weight": weight or "none", "pairs": pairs, "xi": "solved"}
        return cls(counts, checked_nodelist(nodelist, counts), plain, settings)

    def values(self, name: str, values: Any) -> PairValues:
        return read_pair_values(name, values, self.counts, self.nodelist)

    def with_xi(self, xi: Any) -> "Observed":
        space, edges = self.counts.space, self.counts.edges
        if isinstance(xi, nx.Graph):
            raise TypeError("xi needs a value for every pair. Pass an array or a DataFrame")
        if isinstance(xi, str):
            check_choice("xi", xi, ["regular"])
            urn = regular_urn(space, edges)
            return self._with("regular", urn=urn, urn_parameters=1 + space.ordered, regular=True)
        given = make_urn(space, edges, self.values("xi", xi), self.counts.describe)
        return self._with("given", urn=given, urn_parameters=0, regular=False)

    def with_urn_of(self, other: "Observed", fit: Fit) -> "Observed":
        if not self.has_pairs_of(other):
            raise ValueError(
                "xi is a model of other nodes or pairs. Build it from the same graph, with the "
                "same nodes and self_loops"
            )
        model, edges, space = fit.ensemble, self.counts.edges, self.counts.space
        complaint = "has the count VALUE, but no balls in the model given as xi. Leave xi out"
        refuse_any(model.balls(*edges[:2]) == 0, edges, self.counts.describe, complaint)
        urn, own = model.urn, fit.specification
        if not model.is_whole:
            require_pairs(space, BYTES_PER_LISTED_PAIR, "an urn with gaps")
            keys = space.all_keys()
            urn = GivenUrn.of(space, keys, model.balls(*space.ends(keys)))
        regular = own.regular and model.is_whole
        return self._with("fixed", urn=urn, urn_parameters=own.urn_parameters, regular=regular)

    def has_pairs_of(self, other: "Observed") -> bool:
        own, theirs = self.counts, other.counts
        same_nodes = own.labels == theirs.labels and np.array_equal(own.row_nodes, theirs.row_nodes)
        return same_nodes and own.space == theirs.space

    def _with(self, xi: str, **changes: Any) -> "Observed":
        plain = replace(self.plain, **changes)
        return replace(self, plain=plain, settings={**self.settings, "xi": xi})
