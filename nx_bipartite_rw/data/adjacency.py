"""From a graph's adjacency to arrays, checking weights on the way."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain, compress, count
from numbers import Real
from operator import methodcaller
from typing import Any

import networkx as nx
import numpy as np

from ..support.arrays import offsets
from ..support.sparse import Edges, Rows, check_weights
from ..support.types import Array
from .networkx_internals import node_attributes, successors

NUMBER_TYPES = Real, Decimal, np.bool_
WEIGHT_NAME = re.compile(r"\s*(edge.?)?(weight|count)s?\s*", re.IGNORECASE)
IGNORE_WEIGHTS = ", or pass weight=None to ignore weights"

values_of = methodcaller("values")


def positions(labels: Iterable[Hashable]) -> dict[Hashable, int]:
    return dict(zip(labels, count()))


def growing_positions(labels: Sequence[Hashable] = ()) -> dict[Hashable, int]:
    """Like ``positions``, but a label not yet seen gets the next one."""
    return defaultdict(count(len(labels)).__next__, zip(labels, count()))


def read_pattern(rows: Sequence[Any], position: Mapping[Hashable, int]) -> Rows:
    """The neighbours in each row, as a matrix of ones."""
    if rows and type(rows[0]) is not dict:  # a multigraph view's len() counts hidden neighbours
        rows = [list(iter(row)) for row in rows]
    indptr = offsets(np.fromiter(map(len, rows), np.int64, len(rows)))
    found = map(position.__getitem__, chain.from_iterable(rows))
    return Rows(indptr, np.fromiter(found, np.int32, indptr[-1]), np.ones(indptr[-1]))


def read_weighted(
    G: nx.Graph,
    labels: Sequence[Hashable],
    rows: Sequence[Any],
    pattern: Rows,
    weight: str | None,
    signed: bool = False,
    counts: bool = False,
) -> Rows:
    """``pattern`` with the weights of its edges. Parallel edges add up; no weight means 1.

    ``counts`` says that weights are the point, so that any other number may be meant for them.
    """
    multiplicity = None
    if weight is None and not G.is_multigraph():
        return pattern
    edges = list(chain.from_iterable(map(values_of, rows)))
    if G.is_multigraph():
        multiplicity = np.fromiter(map(len, edges), np.int64, len(edges))
        if weight is None:
            return pattern._replace(data=multiplicity.astype(float))
        edges = list(chain.from_iterable(map(values_of, edges)))
    if weight != "weight" and edges and not any(weight in data for data in edges):
        found = sorted({repr(key) for data in edges for key in data})
        raise ValueError(
            f"no edge has the attribute {weight!r}; they have {', '.join(found) or 'none'}. "
            f"Name one that they have{IGNORE_WEIGHTS}"
        )
    if not any(edges):
        return (
            pattern if multiplicity is None else pattern._replace(data=multiplicity.astype(float))
        )
    if weight == "weight" and not any(weight in data for data in edges):
        _refuse_other_name(edges, counts and multiplicity is None)

    def describe(entry: int) -> str:
        if multiplicity is not None:
            entry = int(multiplicity.cumsum().searchsorted(entry, "right"))
        row = int(pattern.indptr.searchsorted(entry, "right")) - 1
        return f"edge {(labels[row], list(rows[row])[entry - pattern.indptr[row]])!r}"

    weights = as_weights([data.get(weight, 1) for data in edges], describe, IGNORE_WEIGHTS, signed)
    if multiplicity is not None and len(weights):
        weights = np.add.reduceat(weights, offsets(multiplicity)[:-1])
    return pattern._replace(data=weights)


def _refuse_other_name(edges: Sequence[Mapping[Any, Any]], any_number: bool) -> None:
    """No edge has a ``weight``. To count each as 1 is wrong if it has another name."""
    for name in dict.fromkeys(chain.from_iterable(edges)):
        if any_number or WEIGHT_NAME.fullmatch(str(name)):
            value = next(data[name] for data in edges if name in data)
            if WEIGHT_NAME.fullmatch(str(name)) or type(plain(value)) in (int, float):
                raise ValueError(
                    f"no edge has a weight, but they have {name!r}. Pass "
                    f"weight={json.dumps(name, default=str)} to use that, "
                    "or weight=None to count each edge as 1"
                )


def read_edges(
    G: nx.Graph,
    position: Mapping[Hashable, int],
    weight: str | None,
    signed: bool = False,
    counts: bool = False,
) -> tuple[Edges, Array | None]:
    """Each edge once, from its lower position if undirected; but for multigraphs, its dict too."""
    nodes, adjacency = list(G), successors(G)
    rows = [adjacency[u] for u in nodes]
    pattern = read_pattern(rows, position)
    edges = Edges.of(read_weighted(G, nodes, rows, pattern, weight, signed, counts))
    sources = np.fromiter(map(position.__getitem__, nodes), np.int32, len(nodes))[edges.sources]
    once = (sources <= edges.targets) | G.is_directed()
    own = compress(chain.from_iterable(map(values_of, rows)), once.tolist())
    attributes = None if G.is_multigraph() else np.fromiter(own, object)
    return edges._replace(sources=sources).take(once), attributes


def as_weights(
    values: Any, describe: Callable[[int], str], remedy: str = "", signed: bool = False
) -> Array:
    """A list or array as floats, refusing anything but finite numbers that are not negative."""
    if not (isinstance(values, np.ndarray) and values.dtype.kind in "biuf"):
        wrong = {kind for kind in set(map(type, values)) if not issubclass(kind, NUMBER_TYPES)}
        if wrong:
            bad = next(at for at, value in enumerate(values) if type(value) in wrong)
            raise ValueError(
                f"{describe(bad)} has the weight {values[bad]!r}, which is not a number. "
                f"Convert or remove it{remedy}"
            )
    try:
        weights = np.array(values, float)
    except OverflowError:  # refused just below, with its place
        weights = np.array([value if abs(value) < 1e308 else np.inf for value in values], float)
    check_weights(weights, describe, remedy, signed)
    return weights


def check_graph(name: str, G: object) -> None:
    if hasattr(G, "to_networkx") and not isinstance(G, nx.Graph):
        package = type(G).__module__.partition(".")[0]
        raise TypeError(
            f"{name} is a graph of {package}, not of NetworkX. Pass {name}.to_networkx()"
        )
    if not isinstance(G, nx.Graph):
        raise TypeError(
            f"{name} must be a NetworkX graph, not {type(G).__name__}. For matrices see "
            "nx_bipartite_rw.matrix, and for tables nx_bipartite_rw.Biadjacency"
        )


def listed_nodes(G: nx.Graph, nodes: Iterable[Hashable], name: str = "nodes") -> list[Hashable]:
    """``nodes`` without repeats. A set has no order of its own, so it takes the graph's."""
    known = node_attributes(G)
    listed = list(dict.fromkeys(nodes.tolist() if isinstance(nodes, np.ndarray) else nodes))
    for node in listed:
        if node not in known:
            raise nx.NodeNotFound(f"{node!r} is in {name} but not in the graph. Leave it out")
    return [node for node in G if node in nodes] if isinstance(nodes, set | frozenset) else listed


def edge_inside(u: Hashable, v: Hashable) -> nx.NetworkXAlgorithmError:
    return nx.NetworkXAlgorithmError(
        f"edge {(u, v)!r} has both ends in nodes, so nodes is not one side of a bipartite graph. "
        "The usual cause is ids shared by both sides, such as user 1 and movie 1: give the sides "
        "distinct labels, or read the table with nx_bipartite_rw.Biadjacency.from_edgelist"
    )


def plain(value: Any) -> Any:
    """A NumPy scalar as a Python one."""
    return value.item() if isinstance(value, np.generic) else value


def flat_attributes(G: nx.Graph) -> dict[str, Any]:
    """The graph's attributes that GraphML and GEXF can hold."""
    return {k: plain(v) for k, v in G.graph.items() if isinstance(plain(v), str | int | float)}
