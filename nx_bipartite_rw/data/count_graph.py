"""A graph of counts or weights as arrays, and the way back to a graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np

from ..support.arrays import find_sorted
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array
from . import networkx_internals, provenance
from .adjacency import check_graph, flat_attributes, plain, positions, read_edges
from .biadjacency import Biadjacency, Nodes, as_biadjacency, attributes_of_both_sides


@dataclass
class Counts:
    """Sorted cells of a matrix whose rows and columns are nodes. An unordered pair comes once."""

    labels: list[Hashable]
    row_nodes: Array  # positions in labels
    column_nodes: Array
    space: PairSpace
    edges: Edges
    directed: bool = False
    two_mode: bool = False
    backward: bool = False  # the graph's edges run from the columns to the rows
    weight: str = "weight"
    graph_attributes: Mapping[str, Any] = field(default_factory=dict)
    node_attributes: Mapping[Hashable, Mapping[str, Any]] = field(default_factory=dict)
    edge_attributes: Array | None = None
    # Only if the sides have separate labels, so that one label may be a row and a column.
    column_attributes: Mapping[Hashable, Mapping[str, Any]] | None = None

    @classmethod
    def of_edges(cls, labels: list[Hashable], edges: Edges, directed: bool, loops: bool) -> Counts:
        """From pairs in any order. Repeats add up."""
        space = PairSpace((len(labels), len(labels)), directed, loops)
        nodes = np.arange(len(labels))
        cells = Edges(*space.ends(space.keys(*edges[:2])), edges.weights).to_csr(space.shape)
        return cls(labels, nodes, nodes, space, Edges.of(cells), directed)

    def describe(self, u: int, v: int) -> str:
        ends = self.labels[self.row_nodes[u]], self.labels[self.column_nodes[v]]
        return f"the pair {ends[:: -1 if self.backward else 1]!r}"

    def attribute(self, name: str) -> list[Any]:
        """A node attribute for each of the ``labels``, or None where it is not set."""
        known = [self.node_attributes] * len(self.labels)
        if self.column_attributes is not None:
            known[len(self.row_nodes) :] = [self.column_attributes] * len(self.column_nodes)
        return [own.get(u, {}).get(name) for u, own in zip(self.labels, known, strict=True)]

    def keep(self, which: Array) -> Counts:
        own = None if self.edge_attributes is None else self.edge_attributes[which]
        return replace(self, edges=self.edges.take(which), edge_attributes=own)

    def arrange(self, links: Edges) -> tuple[Edges, Array]:
        ends = self.row_nodes[links.sources], self.column_nodes[links.targets]
        u, v = ends[::-1] if self.backward else ends
        return Edges(u, v, links.weights), np.arange(len(u))

    def without_edges(self) -> nx.Graph:
        if len(set(self.labels)) < len(self.labels):
            shared = Counter(self.labels).most_common(1)[0][0]
            raise nx.NetworkXError(
                f"{shared!r} labels a row and a column, which one graph cannot tell apart. Give "
                "the sides distinct labels, or take a table with ghype_significance().to_pandas()"
            )
        known = self.node_attributes
        attributes = map(known.__getitem__, self.labels) if known else ()
        kind = nx.DiGraph if self.directed else nx.Graph
        return networkx_internals.new_graph(kind, self.graph_attributes, self.labels, attributes)

    def mark_sides(self, G: nx.Graph) -> None:
        """Give a two-mode graph of these nodes ``bipartite`` marks, unless it has them right."""
        if not self.two_mode:
            return
        known = networkx_internals.node_attributes(G)
        sides = [[known[self.labels[at]] for at in x] for x in (self.row_nodes, self.column_nodes)]
        marks = [{own.get("bipartite") for own in side} for side in sides]
        if None in marks[0] | marks[1] or marks[0] == marks[1] or max(map(len, marks)) > 1:
            for mark, side in enumerate(sides):
                for own in side:
                    own["bipartite"] = mark

    def edge_data(
        self, links: Edges, weights: Array, results: Collection[str] = ()
    ) -> list[dict[str, Any]]:
        """Each link's own attributes, or else just its weight, with room for ``results``."""
        if self.edge_attributes is None:
            return _make_way([{self.weight: weight} for weight in weights.tolist()], results)
        at = find_sorted(self.space.keys(*self.edges[:2]), self.space.keys(*links[:2]))
        data = list(map(dict, np.append(self.edge_attributes, np.array([{self.weight: 0}]))[at]))
        kinds = set(map(type, chain.from_iterable(map(dict.values, data))))
        # What an earlier filter wrote would be read as this one's.
        stale = _written_by_filter(self.graph_attributes)
        if stale or any(issubclass(kind, np.generic) for kind in kinds):
            data = [{k: plain(v) for k, v in own.items() if k not in stale} for own in data]
        return _make_way(data, results)


def _make_way(data: list[dict[str, Any]], results: Collection[str]) -> list[dict[str, Any]]:
    """Put ``input_`` before each name that a result will take, until it is a new one."""
    names = set(chain.from_iterable(data))
    for name in filter(names.__contains__, results):
        free = name
        while free in names:
            free = f"input_{free}"
        for own in data:
            if name in own:
                own[free] = own.pop(name)
    return data


def _written_by_filter(graph_attributes: Mapping[str, Any]) -> list[str]:
    """The edge attributes that the latest filter wrote. Any others are the user's."""
    tests = [step for step in provenance.steps(graph_attributes) if "tests" in step]
    if not tests:
        return []
    written = ["p_value", "log_p_value", "expected"]
    written += ["p_adjusted"] * (tests[-1].get("correction") != "none")
    return written + ["sign"] * (tests[-1].get("alternative") == "two-sided")


def marked_side(G: nx.Graph) -> list[Hashable] | None:
    """If two ``bipartite`` marks split every edge, the nodes marked 0, or else like the first."""
    marks = {u: own.get("bipartite") for u, own in networkx_internals.node_attributes(G).items()}
    if not any(mark is not None for mark in marks.values()):
        return None
    ends = {(marks[u], marks[v]) for u, v in G.edges()}
    kinds = set(chain.from_iterable(ends))
    if len(kinds) != 2 or None in kinds or any(one == other for one, other in ends):
        return None
    if G.is_directed() and len(ends) > 1:
        raise nx.NetworkXAlgorithmError(
            "the nodes' bipartite marks make G two-mode, but its edges run both ways. Pass the "
            "edges of one direction, or drop the marks and give pairs within a side propensity 0"
        )
    first = 0 if 0 in kinds else next(mark for mark in marks.values() if mark in kinds)
    return [u for u, mark in marks.items() if mark == first]


def as_counts(G: nx.Graph | Biadjacency, weight: str | None, nodes: Nodes, loops: bool) -> Counts:
    if isinstance(G, Biadjacency):
        data = as_biadjacency(G, nodes, weight)
        rows, columns = data.matrix.shape
        sides = np.arange(rows), rows + np.arange(columns)
        space = PairSpace((rows, columns), ordered=True, loops=True)
        counts = Counts(
            data.rows + data.columns, *sides, space, Edges.of(data.matrix), two_mode=True
        )
        return replace(
            counts,
            graph_attributes=data.graph_attributes,
            node_attributes=attributes_of_both_sides(data),
            column_attributes=data.column_attributes,
        )
    check_graph("G", G)
    labels = list(G)
    # Another number on the edges may be meant as the weight, unless a filter put it there.
    raw = not _written_by_filter(G.graph)
    edges, attributes = read_edges(G, positions(labels), weight, counts=raw)
    if attributes is not None:  # later edits of G must not reach the result
        attributes = np.fromiter(map(dict, attributes), object, len(attributes))
    everyone = np.arange(len(labels))
    counts = Counts(
        *(labels, everyone, everyone),
        PairSpace((len(labels), len(labels)), G.is_directed(), loops),
        edges,
        directed=G.is_directed(),
        weight=weight or "weight",
        graph_attributes=flat_attributes(G),
        node_attributes=dict(networkx_internals.node_attributes(G)),
        edge_attributes=attributes,
    )
    if nodes is not None:
        counts = _as_two_mode(counts, Biadjacency.from_graph(G, nodes, None))
    return counts.keep(np.argsort(counts.space.keys(*counts.edges[:2]), kind="stable"))


def _as_two_mode(counts: Counts, sides: Biadjacency) -> Counts:
    position = positions(counts.labels)
    rows, columns = (
        np.array([position[x] for x in side], int) for side in (sides.rows, sides.columns)
    )
    place, is_row = np.zeros(len(position), int), np.zeros(len(position), bool)
    place[rows], place[columns], is_row[rows] = np.arange(len(rows)), np.arange(len(columns)), True
    u, v, weights = counts.edges
    edges = Edges(place[np.where(is_row[u], u, v)], place[np.where(is_row[u], v, u)], weights)
    return replace(
        counts,
        row_nodes=rows,
        column_nodes=columns,
        space=PairSpace((len(rows), len(columns)), ordered=True, loops=True),
        edges=edges,
        two_mode=True,
        backward=counts.directed and bool(is_row[v].any()),
    )
