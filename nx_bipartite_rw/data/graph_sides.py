"""From a bipartite NetworkX graph to a matrix and the labels of its two sides."""

from collections.abc import Hashable, Iterable
from typing import Any

import networkx as nx

from .adjacency import (
    check_graph,
    edge_inside,
    listed_nodes,
    positions,
    read_pattern,
    read_weighted,
)
from .networkx_internals import node_attributes, predecessors, successors


def read_sides(
    B: nx.Graph, nodes: Iterable[Hashable], weight: str | None
) -> tuple[Any, list[Hashable], list[Hashable]]:
    check_graph("B", B)
    rows = listed_nodes(B, nodes)
    row_set = set(rows)
    columns = _other_side(B, rows, row_set)
    forward, backward = _adjacency_from(B, rows, row_set)
    neighbours = [forward[u] for u in rows]
    try:
        pattern = read_pattern(neighbours, positions(columns))
    except KeyError:
        u, v = next((u, v) for u in rows for v in forward[u] if v in row_set)
        raise edge_inside(u, v) from None
    if sum(len(backward[x]) for x in columns) > len(pattern.indices):
        edge = next((x, y) for x in columns for y in backward[x] if y not in row_set)
        raise nx.NetworkXAlgorithmError(
            f"edge {edge!r} has neither end in nodes, so nodes is not a whole side of a "
            "bipartite graph. Pass the whole side, and choose some of it with among="
        )
    if weight is not None:
        pattern = read_weighted(B, rows, neighbours, pattern, weight)
    return pattern.to_csr(len(columns)).tocsc(), rows, columns


def _other_side(B: nx.Graph, rows: list[Hashable], row_set: set[Hashable]) -> list[Hashable]:
    """All other nodes, but for isolated ones that ``bipartite`` places on the side of the rows."""
    attributes, out, into = node_attributes(B), successors(B), predecessors(B)
    others = [node for node in B if node not in row_set]
    side = attributes[rows[0]].get("bipartite") if rows else None
    if side is None:
        return others
    return [x for x in others if attributes[x].get("bipartite") != side or out[x] or into[x]]


def _adjacency_from(B: nx.Graph, rows: list[Hashable], row_set: set[Hashable]) -> tuple[Any, Any]:
    """The adjacency that leads from the rows to the columns, and its reverse."""
    out, into = successors(B), predecessors(B)
    if not B.is_directed():
        return out, into
    leaving = next(((u, v) for u in rows for v in out[u] if v not in row_set), None)
    entering = next(((v, u) for u in rows for v in into[u] if v not in row_set), None)
    if leaving and entering:
        raise nx.NetworkXAlgorithmError(
            f"edge {leaving!r} leaves nodes and edge {entering!r} enters it, so the directions "
            "mean something that this projection would lose. Pass B.to_undirected(), or a graph "
            "with the edges of one direction"
        )
    return (into, out) if entering else (out, into)
