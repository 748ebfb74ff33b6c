"""Line up a user's array, DataFrame or graph of values with the pairs of a model."""

from collections.abc import Callable, Hashable
from typing import Any

import networkx as nx
import numpy as np

from ...data.adjacency import growing_positions, positions, read_edges
from ...data.count_graph import Counts
from ...data.tables import is_missing
from ...support.arrays import find_sorted, slices_by_cost
from ...support.pairs import PAIRS_AT_ONCE
from ...support.sparse import Edges
from ...support.types import Array
from .. import pair_values
from ..pair_values import PairValues, require_pairs

BYTES_PER_ARRAY_CELL = 12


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


def _places(counts: Counts, nodelist: list[Hashable] | None) -> tuple[Array, Array]:
    """Where each row and each column stands in ``nodelist``."""
    place = np.arange(len(counts.labels))
    if nodelist is not None:
        position = positions(nodelist)
        place = np.array([position[label] for label in counts.labels], int)
    return place[counts.row_nodes], place[counts.column_nodes]


def _from_array(name: str, table: Array, counts: Counts, nodelist: list[Hashable] | None) -> Array:
    size, (rows, columns) = len(counts.labels), _places(counts, nodelist)
    if table.shape == (size, size):
        return np.asarray((table.T if counts.backward else table)[np.ix_(rows, columns)])
    if not counts.two_mode or table.shape != counts.space.shape:
        return table  # its shape is refused with the matrix layer's message
    if nodelist is None and (np.diff(rows) < 0).any():
        raise ValueError(
            f"nodes is not in the graph's order, so the rows of {name} could follow either. Pass "
            "nodelist=, or a DataFrame with labels"
        )
    return table[np.ix_(rows.argsort().argsort(), columns.argsort().argsort())]


def _from_graph(name: str, graph: nx.Graph, counts: Counts) -> PairValues:
    if graph.number_of_edges() and all(w is None for *_, w in graph.edges(data="weight")):
        raise ValueError(f"the edges of {name} have no 'weight', so all pairs are alike. Set it")
    space, pairs = counts.space, pairs_of_graph(name, graph, counts, "weight")
    keys = space.keys(*pairs[:2])
    distinct, first = np.unique(keys, return_index=True)
    mirrored = pairs.weights[first][find_sorted(distinct, keys)]
    pair_values.check_symmetric(name, pairs, mirrored, counts.describe)
    return PairValues(distinct, pairs.weights[first])


def pairs_of_graph(name: str, graph: nx.Graph, counts: Counts, weight: str | None) -> Edges:
    """Another graph's edges as admissible pairs. An undirected edge comes in both orders."""
    if strangers := _missing(list(graph), counts.labels):
        raise ValueError(
            f"{name} has the node {strangers[0]!r}, which the graph has not. Pass a subgraph of it"
        )
    edges, _ = read_edges(graph, positions(counts.labels), weight)
    u, v, values = edges
    if not graph.is_directed() or (counts.two_mode and not counts.directed):
        u, v, values = np.append(u, v), np.append(v, u), np.tile(values, 2)
    elif counts.backward:
        u, v = v, u
    row_of, column_of = np.full((2, len(counts.labels)), -1)
    row_of[counts.row_nodes] = np.arange(len(counts.row_nodes))
    column_of[counts.column_nodes] = np.arange(len(counts.column_nodes))
    space, pairs = counts.space, Edges(row_of[u], column_of[v], values)
    return pairs.take((pairs.sources >= 0) & (pairs.targets >= 0) & ((u != v) | space.loops))


def node_values(name: str, values: Any, counts: Counts) -> list[Any]:
    """Each node's value, from the name of an attribute or from a mapping."""
    if isinstance(values, str):
        found, where = counts.attribute(values), f"attribute {values!r}"
    elif hasattr(values, "get"):
        found, where = [values.get(node) for node in counts.labels], f"entry in {name}"
    else:
        raise TypeError(f"{name} must be the name of a node attribute, or a dict {{node: value}}")
    for node, value in zip(counts.labels, found, strict=True):
        if not isinstance(value, np.ndarray) and is_missing(value):
            raise ValueError(f"node {node!r} has no {where}. Give every node one")
    return found


def node_labels(name: str, values: Any, counts: Counts) -> list[Hashable]:
    """``node_values`` that name groups."""
    labels = node_values(name, values, counts)
    for node, label in zip(counts.labels, labels, strict=True):
        try:
            hash(label)
        except TypeError:
            raise TypeError(
                f"{name} gives node {node!r} the label {label!r}, which cannot name a group. Give "
                "each node one string or number, or a tuple of them for a combined group"
            ) from None
    return labels


def encode(labels: list[Hashable], nodes: Array) -> tuple[Array, dict[Hashable, int]]:
    """A number for the label of each of the ``nodes``, and the labels' numbers."""
    code = growing_positions()
    return np.array([code[labels[node]] for node in nodes.tolist()], np.intp), dict(code)


def as_array(
    name: str,
    values: Callable[[Array, Array], Array],
    counts: Counts,
    nodelist: list[Hashable] | None,
) -> Array:
    """The values of all pairs in the order that arrays are read in, and 0 where there is none."""
    space = counts.space
    require_pairs(space, BYTES_PER_ARRAY_CELL, name)
    rows, columns = (places.argsort() for places in _places(counts, nodelist))
    table = np.zeros(space.shape)
    for part in slices_by_cost(np.full(len(rows), len(columns)), PAIRS_AT_ONCE):
        u, v = rows[part].repeat(len(columns)), np.tile(columns, len(rows[part]))
        table[part] = (values(u, v) * ((u != v) | space.loops)).reshape(table[part].shape)
    return table
