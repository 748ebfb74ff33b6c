"""A graph's counts, read and checked once. Every model of the graph starts from them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import networkx as nx
import numpy as np

from ...data.biadjacency import Nodes, TwoMode
from ...data.count_graph import Counts, as_counts
from ..model import checked_counts, make_urn
from ..pair_values import PairValues
from ..urn import Urn
from .alignment import checked_nodelist, read_pair_values


@dataclass(frozen=True)
class Observed:
    counts: Counts
    nodelist: list[Hashable] | None
    urn: Urn
    degree_parameters: int

    @classmethod
    def read(
        cls,
        G: TwoMode | Counts,
        weight: str | None,
        xi: Any,
        nodelist: Iterable[Hashable] | None,
        nodes: Nodes,
        self_loops: bool,
    ) -> "Observed":
        counts = G if isinstance(G, Counts) else as_counts(G, weight, nodes, bool(self_loops))
        counts = counts.keep(checked_counts(counts.space, counts.edges, counts.describe))
        whole = counts.edges._replace(weights=counts.edges.weights.astype(np.int64))
        counts, order = replace(counts, edges=whole), checked_nodelist(nodelist, counts)
        if isinstance(xi, nx.Graph):
            raise TypeError("xi needs a value for every pair. Pass an array or a DataFrame")
        given = None if xi is None else read_pair_values("xi", xi, counts, order)
        degrees = len(counts.labels) * (1 if counts.two_mode or not counts.directed else 2)
        urn = make_urn(counts.space, counts.edges, given, counts.describe)
        return cls(counts, order, urn, degrees if xi is None else 0)

    def values(self, name: str, values: Any) -> PairValues:
        return read_pair_values(name, values, self.counts, self.nodelist)
