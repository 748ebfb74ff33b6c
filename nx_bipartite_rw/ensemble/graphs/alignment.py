"""Line up a user's array, DataFrame or graph of values with the pairs of a model."""

from collections.abc import Hashable
from typing import Any

import networkx as nx
import numpy as np

from ...data.adjacency import positions, read_edges
from ...data.count_graph import Counts
from ...support.arrays import find_sorted
from ...support.sparse import Edges
from ...support.types import Array
from .. import pair_values
from ..pair_values import PairValues


def read_pair_values(
    name: str, values: Any, counts: Counts, nodelist: list[Hashable] | None
) -> PairValues:
    if isinstance(values, nx.Graph):
        return _from_graph(name, values, counts)
    if hasattr(values, "columns") and hasattr(values, "index"):
        table = _from_frame(name, values, counts)
    else:
        table = _from_array(name, pair_values.as_table(name, values), counts, nodelist)
    return pair_values.from_table(name, table, counts.space, counts.describe)


def checked_nodelist(nodelist: Any, counts: Counts) -> list[Hashable] | None:
    if nodelist is None:
        return None
    listed = list(nodelist)
    odd = [
        x for pair in ((listed, counts.labels), (counts.labels, listed)) for x in _missing(*pair)
    ]
    if odd or len(listed) != len(counts.labels):
        culprit = f"{odd[0]!r} is in only one of them" if odd else "it has repeats"
        raise ValueError(f"nodelist must list each node of the graph once, but {culprit}")
    return listed


def _missing(wanted: list[Hashable], available: Any) -> list[Hashable]:
    known = set(available)
    return [label for label in wanted if label not in known]


def _sides(counts: Counts) -> tuple[list[Hashable], list[Hashable]]:
    labels = counts.labels
    return [labels[at] for at in counts.row_nodes], [labels[at] for at in counts.column_nodes]


def _from_frame(name: str, frame: Any, counts: Counts) -> Array:
    rows, columns = _sides(counts)
    if counts.two_mode and (_missing(rows, frame.index) or counts.backward):
        frame = frame if _missing(rows, frame.columns) else frame.T
    picks = []
    for axis, wanted, labels in ("row", rows, frame.index), ("column", columns, frame.columns):
        if absent := _missing(wanted, labels):
            raise ValueError(f"{name} has no {axis} labelled {absent[0]!r}. Give each node one")
        position = positions(labels)
        if len(position) < len(labels):
            raise ValueError(f"{name} has repeated {axis} labels. Give each node exactly one")
        picks.append([position[label] for label in wanted])
    return pair_values.as_table(
        name, frame.iloc[picks[0], picks[1]].to_numpy(float, na_value=np.nan)
    )


def _from_array(name: str, table: Array, counts: Counts, nodelist: list[Hashable] | None) -> Array:
    size = len(counts.labels)
    place = np.arange(size)
    if nodelist is not None:
        position = positions(nodelist)
        place = np.array([position[label] for label in counts.labels], int)
    rows, columns = place[counts.row_nodes], place[counts.column_nodes]
    if table.shape == (size, size):
        return table[np.ix_(columns, rows)].T if counts.backward else table[np.ix_(rows, columns)]
    if not counts.two_mode or table.shape != counts.space.shape:
        return table  # its shape is refused with the matrix layer's message
    if nodelist is None and (np.diff(rows) < 0).any():
        raise ValueError(
            f"nodes is not in the graph's order, so the rows of {name} could follow either. Pass "
            "nodelist=, or a DataFrame with labels"
        )
    return table[np.ix_(rows.argsort().argsort(), columns.argsort().argsort())]


def _from_graph(name: str, graph: nx.Graph, counts: Counts) -> PairValues:
    if strangers := _missing(list(graph), counts.labels):
        raise ValueError(
            f"{name} has the node {strangers[0]!r}, which the graph has not. Pass a subgraph of it"
        )
    if graph.number_of_edges() and all(w is None for *_, w in graph.edges(data="weight")):
        raise ValueError(f"the edges of {name} have no 'weight', so all pairs are alike. Set it")
    edges, _ = read_edges(graph, positions(counts.labels), "weight")
    u, v, values = edges
    if not graph.is_directed() or (counts.two_mode and not counts.directed):
        u, v, values = np.append(u, v), np.append(v, u), np.tile(values, 2)
    elif counts.backward:
        u, v = v, u
    row_of, column_of = np.full((2, len(counts.labels)), -1)
    row_of[counts.row_nodes] = np.arange(len(counts.row_nodes))
    column_of[counts.column_nodes] = np.arange(len(counts.column_nodes))
    space, pairs = counts.space, Edges(row_of[u], column_of[v], values)
    pairs = pairs.take((pairs.sources >= 0) & (pairs.targets >= 0) & ((u != v) | space.loops))
    keys = space.keys(*pairs[:2])
    distinct, first = np.unique(keys, return_index=True)
    mirrored = pairs.weights[first][find_sorted(distinct, keys)]
    pair_values.check_symmetric(name, pairs, mirrored, counts.describe)
    return PairValues(distinct, pairs.weights[first])
