"""A graph's numbers as widths, areas and places."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from ..backbone.graphs.maps import split_by_sign
from ..backbone.spanning import strongest_first
from ..data.adjacency import NUMBER_TYPES, positions, read_edges
from ..support.sparse import Edges
from ..support.types import Array
from .groups import node_values

Sizes: TypeAlias = str | Mapping[Any, float] | None
Positions: TypeAlias = Mapping[Any, Any] | None

LARGEST_AREA = 9  # times the average


def signed_edges(G: nx.Graph, weight: str | None) -> tuple[Edges, Edges]:
    """The links, weakest first and with weights within ±1; and the avoided pairs."""
    position, (positive, negative) = positions(G), split_by_sign(G)
    links, _ = read_edges(positive, position, weight, signed=True)
    u, v, weights = links.take(strongest_first(links, len(G))[::-1])
    ends = np.array([position[node] for edge in negative for node in edge[:2]], int)
    avoided = Edges(ends[::2], ends[1::2], np.ones(len(negative)))
    links = Edges(u, v, weights / (np.abs(weights).max(initial=0) or 1))
    return links, avoided.take(strongest_first(avoided, len(G)))


def degrees_of(edges: Edges, size: int) -> Array:
    return np.bincount(np.concatenate(edges[:2]), minlength=size)


def widths(weights: Array) -> Array:
    """For weights in rising order. Their mean is 1."""
    if not len(weights) or weights[0] == weights[-1]:
        return np.ones(len(weights))
    wide = 1 + 3 * np.sqrt((weights - weights[0]) / np.ptp(weights))
    relative: Array = wide / wide.mean()
    return relative


def areas(G: nx.Graph, links: Edges, size: Sizes) -> Array:
    """A constant plus a multiple of each node's size, so that their mean is 1."""
    if size is None:
        sizes = degrees_of(links, len(G))
    else:
        known = node_values("size", size, G)[0]
        for node, value in known.items():
            if not (isinstance(value, NUMBER_TYPES) and 0 <= float(value) < np.inf):
                raise ValueError(
                    f"node {node!r} has the size {value!r}. Give it a number from 0 up"
                )
        sizes = np.array([known.get(node, 0) for node in G], float)
    if not sizes.any():
        return np.ones(len(G))
    shares = sizes / sizes.max()
    mean = shares.mean()
    constant = max(mean / 2, (1 - LARGEST_AREA * mean) / (LARGEST_AREA - 1))
    relative: Array = (shares + constant) / (mean + constant)
    return relative


def places(G: nx.Graph, pos: Mapping[Any, Any]) -> Array:
    """``pos`` as x + iy, in the order of the nodes."""
    if not hasattr(pos, "keys"):
        raise TypeError(f"pos must be a dict of (x, y) by node, not {type(pos).__name__}")
    z = np.zeros(len(G), complex)
    for at, node in enumerate(G):
        point = np.asarray(pos.get(node, ()), float)
        if point.shape != (2,) or not np.isfinite(point).all():
            raise ValueError(
                f"pos has {pos.get(node, 'nothing')} for node {node!r}. Give every node two finite "
                "numbers, or leave pos out"
            )
        z[at] = complex(*point)
    return z
