"""The two-step paths from some nodes, as NetworkX reads them: any graph, any part of a side."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np

from ...data import networkx_internals, provenance
from ...data.adjacency import edge_inside, growing_positions, read_pattern
from ...data.biadjacency import (
    Biadjacency,
    Nodes,
    TwoMode,
    as_biadjacency,
    graph_of_rows,
    required_nodes,
)
from ...support.memory import TRIVIAL_BYTES, require_room
from ...support.notices import warn
from ...support.sparse import Rows
from ...support.types import Array
from .. import formulas
from ..two_step import weigh_paths

# The most that a multigraph was measured to take for each edge, and for each pair besides.
BYTES_PER_KEY, BYTES_PER_PAIR = 130, 250


@dataclass
class Paths:
    """Paths u → x → v. The sources u are the leading targets v."""

    first: Rows
    second: Rows | None  # None: the first steps, reversed
    middles: list[Hashable]
    middle_degrees: Array
    target_degrees: Array
    others: int  # nodes of the graph that are not sources
    directed: bool
    without_edges: Callable[[type[nx.Graph]], nx.Graph]

    @property
    def sources(self) -> int:
        return len(self.first.indptr) - 1

    def weigh(
        self,
        formula: formulas.Formula,
        *,
        shares: Array | None = None,
        by_degree: bool = False,
        constant: float = 0,
    ) -> Rows:
        first = self.first
        return weigh_paths(
            first if shares is None else first._replace(data=shares[first.indices]),
            self.second,
            (len(self.middles), len(self.target_degrees)),
            formula,
            self.target_degrees if by_degree else None,
            float(constant),
            triangle=not self.directed,
            bytes_per_entry=networkx_internals.BYTES_PER_EDGE,
            bytes_per_node=networkx_internals.BYTES_PER_NODE,
        )

    def graph(self, pairs: Rows, data: list[dict[str, Any]]) -> nx.Graph:
        G = provenance.forget(self.without_edges(nx.DiGraph if self.directed else nx.Graph))
        networkx_internals.fill_edges(G, pairs.indptr, pairs.indices, data)
        return G

    def weighted_graph(self, pairs: Rows) -> nx.Graph:
        with networkx_internals.collector_paused():
            return self.graph(pairs, networkx_internals.weight_dicts(pairs.data))

    def counted_graph(self) -> nx.Graph:
        pairs = self.weigh(formulas.plain)
        return self.weighted_graph(pairs._replace(data=pairs.data.astype(np.int64)))

    def multigraph(self) -> nx.MultiGraph:
        paths = np.maximum(self.middle_degrees - 1, 0)[self.first.indices].sum()
        edges = paths if self.directed else paths / 2
        what = f"a multigraph with at least {edges:,.0f} edges"
        remedy = "Drop the largest hubs, or count the paths"
        require_room(edges * BYTES_PER_KEY, what, remedy)
        if edges * (BYTES_PER_KEY + BYTES_PER_PAIR) > TRIVIAL_BYTES:
            pairs = len(self.weigh(formulas.plain).data)
            nodes = len(self.target_degrees) * networkx_internals.BYTES_PER_NODE
            require_room(edges * BYTES_PER_KEY + pairs * BYTES_PER_PAIR + nodes, what, remedy)
        G = provenance.forget(
            self.without_edges(nx.MultiDiGraph if self.directed else nx.MultiGraph)
        )
        second = self.second or self.first.to_csr(len(self.middles)).tocsc()
        networkx_internals.fill_paths(G, self.middles, _lists(self.first), _lists(second))
        return G


def paths_from(B: TwoMode, nodes: Nodes) -> Paths:
    if not isinstance(B, Biadjacency):
        return _paths_in_graph(B, required_nodes(B, nodes))
    data = as_biadjacency(B, nodes, weight=None)
    A, size = data.matrix, len(data.columns)
    degrees = np.bincount(A.indices, minlength=size).astype(float), np.diff(A.indptr).astype(float)
    first = Rows.of(A)
    return Paths(first, None, data.columns, *degrees, size, False, partial(graph_of_rows, data))


def _paths_in_graph(B: nx.Graph, nodes: Iterable[Hashable]) -> Paths:
    """Only the part of the graph that the paths cover is read."""
    if B.is_multigraph():
        raise nx.NetworkXNotImplemented(
            "not implemented for multigraph type. Pass nx.Graph(B), or use project"
        )
    sources = targets = list(dict.fromkeys(nodes))
    out, into, directed = (
        networkx_internals.successors(B),
        networkx_internals.predecessors(B),
        B.is_directed(),
    )
    try:
        rows = [out[u] for u in sources]
    except KeyError as error:
        raise KeyError(f"{error} is in nodes but not in the graph. Leave it out") from None
    middles = growing_positions()
    first, second = read_pattern(rows, middles), None
    if not middles.keys().isdisjoint(sources):
        raise edge_inside(
            *next((u, v) for v in sources if v in middles for u in sources if u in into[v])
        )
    rows = [out[x] for x in middles]
    middle_degrees = list(map(len, rows))
    if directed or sum(middle_degrees) > len(first.indices):
        position = growing_positions(sources)
        second, targets = read_pattern(rows, position), list(position)
    target_degrees = [len(into[v]) for v in targets]
    if not any(middle_degrees) and any(target_degrees) != bool(middles):
        warn(
            f"every edge {'leaves' if middles else 'enters'} nodes, so there is no path u → x → v "
            "and the projection has no edges. To join the nodes that share a neighbour, pass "
            "B.to_undirected()"
        )

    def without_edges(kind: type[nx.Graph]) -> nx.Graph:
        attributes = map(networkx_internals.node_attributes(B).__getitem__, sources)
        return networkx_internals.new_graph(kind, B.graph, targets, attributes)

    degrees = np.array(middle_degrees, float), np.array(target_degrees, float)
    others = len(B) - len(sources)
    return Paths(first, second, list(middles), *degrees, others, directed, without_edges)


def _lists(rows: Rows) -> list[list[int]]:
    indices = rows.indices.tolist()
    return [indices[start:stop] for start, stop in pairwise(rows.indptr.tolist())]
