"""Everything that touches NetworkX's internals: its nested dicts and its conversion cache."""

import gc
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice, repeat
from typing import Any

import networkx as nx
import numpy as np

from ..support.arrays import offsets, row_of_entries, slices_by_cost
from ..support.sparse import Rows, index_type
from ..support.types import Array

# The most that an edge with a weight was measured to take while its graph is built.
BYTES_PER_EDGE = 280
USUAL_BYTES_PER_EDGE = 190
BYTES_PER_NODE = 450
# Below this many edges a plain loop beats sorting them by both ends.
FEW_EDGES = 1500
# Neighbours handled at once: few enough to stay in the processor's cache.
CHUNK = 8192


def successors(G: nx.Graph) -> Any:
    """``G[u]`` for every u, without the views unless a subclass has redefined them."""
    return G._adj if type(G).__getitem__ is nx.Graph.__getitem__ else G


def predecessors(G: nx.Graph) -> Any:
    return G._pred if G.is_directed() else successors(G)


def node_attributes(G: nx.Graph) -> Mapping[Hashable, dict[str, Any]]:
    attributes: Mapping[Hashable, dict[str, Any]] = G._node
    return attributes


def forget_conversion(G: nx.Graph, backend: str) -> None:
    """Drop NetworkX's cached "conversion", which would make the next call warn."""
    (getattr(G, "__networkx_cache__", None) or {}).get("backends", {}).pop(backend, None)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Millions of new dicts, none of them garbage, would set off one collection after another."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@cache
def dict_template(*names: str) -> dict[str, Any]:
    """Copies of an instance's dict share its keys: ordinary dicts, at less than half the size."""
    kind = type("Edge", (), {})
    for _ in range(32):  # CPython trims the room for further keys with each instance
        edge = kind()
        for name in names:
            setattr(edge, name, None)
    template: dict[str, Any] = vars(edge)
    return template


def weight_dicts(weights: Array) -> list[dict[str, Any]]:
    """``{"weight": w}`` for each weight, as a Python number."""
    dicts = list(map(dict.copy, repeat(dict_template("weight"), len(weights))))
    for data, weight in zip(dicts, np.ascontiguousarray(weights).data, strict=True):
        data["weight"] = weight
    return dicts


def new_graph(
    kind: type[nx.Graph],
    attributes: Mapping[str, Any],
    labels: Sequence[Hashable],
    label_attributes: Iterable[Mapping[str, Any]] = (),
) -> nx.Graph:
    """A graph without edges. Attributes are copied, and the last labels may have none."""
    G = kind()
    G.graph.update(attributes)
    G._node.update(zip(labels, map(dict, label_attributes), strict=False))
    G._node.update({label: {} for label in labels[len(G._node) :]})
    G._adj.update({label: {} for label in labels})
    if G.is_directed():
        G._pred.update({label: {} for label in labels})
    return G


def fill_edges(G: nx.Graph, indptr: Array, targets: Array, data: Sequence[Any]) -> None:
    """Give a new graph its edges, as CSR rows of node positions. No pair may come twice.

    ``data`` holds each edge's own dict. Every node's neighbours end up in node order.
    """
    labels, size = list(G._node), len(G._node)
    backward = G._pred if G.is_directed() else G._adj
    if len(data) < max(FEW_EDGES, size // 4):
        sources = row_of_entries(indptr)
        order = np.lexsort((targets, sources))
        out, into = list(G._adj.values()), list(backward.values())
        ordered = sources[order].tolist(), targets[order].tolist(), order.tolist()
        for u, v, edge in zip(*ordered, strict=True):
            out[u][labels[v]] = into[v][labels[u]] = data[edge]
        return
    # Filling one node's dict at a time is twice as quick as hopping between the two ends.
    numbers = np.arange(1, len(data) + 1, dtype=index_type(len(data) + 1))
    indptr = np.pad(indptr, (0, size + 1 - len(indptr)), "edge")
    incoming = Rows(indptr, targets, numbers).to_csr(size).T.tocsr()
    outgoing = incoming.T.tocsr()
    objects = np.fromiter(labels, object, size), np.fromiter(data, object, len(data))
    if G.is_directed():
        _fill_rows(G._adj, outgoing, *objects)
        _fill_rows(G._pred, incoming, *objects)
    else:
        _fill_rows(G._adj, outgoing.maximum(incoming), *objects)


def fill_unsorted(G: nx.Graph, sources: Array, targets: Array, data: Sequence[Any]) -> None:
    """``fill_edges``, for pairs in any order."""
    order = np.argsort(sources, kind="stable")
    indptr = offsets(np.bincount(sources, minlength=len(G)))
    fill_edges(G, indptr, targets[order], [data[at] for at in order.tolist()])


def _fill_rows(adjacency: dict[Hashable, Any], numbers: Any, labels: Array, data: Array) -> None:
    degrees = np.diff(numbers.indptr)
    rows = iter(adjacency.values())
    for part in slices_by_cost(degrees, CHUNK):
        cells = slice(numbers.indptr[part.start], numbers.indptr[part.stop])
        neighbours = labels.take(numbers.indices[cells]).tolist()
        entries = zip(neighbours, data.take(numbers.data[cells] - 1).tolist(), strict=True)
        for degree, row in zip(degrees[part].tolist(), rows, strict=False):
            row.update(islice(entries, degree))


def fill_paths(
    G: nx.MultiGraph, keys: Sequence[Hashable], first: list[list[int]], second: list[list[int]]
) -> None:
    """Give a new multigraph an edge u → v with key x for each x in first[u] and v in second[x]."""
    labels, directed = list(G._node), G.is_directed()
    backward = list((G._pred if directed else G._adj).values())
    for u, (row, middles) in enumerate(zip(G._adj.values(), first, strict=False)):
        parallel: defaultdict[int, dict[Hashable, Any]] = defaultdict(dict)
        for x in middles:
            key = keys[x]
            for v in second[x]:
                if v > u or (directed and v < u):
                    parallel[v][key] = {}
        for v, edges in parallel.items():
            row[labels[v]] = backward[v][labels[u]] = edges
