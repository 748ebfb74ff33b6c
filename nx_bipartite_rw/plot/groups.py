"""Values by node, and groups of nodes."""

import re
from collections.abc import Collection, Hashable, ItemsView, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

import networkx as nx
import numpy as np
from networkx.classes.reportviews import DiDegreeView, NodeDataView, NodeView

from ..data.tables import is_missing
from ..support.sparse import Edges
from ..support.types import Array

Groups: TypeAlias = str | Mapping[Any, Any] | Iterable[Collection[Hashable]] | None


def as_dict(given: Any) -> dict[Hashable, Any] | None:
    """What holds a value for each node, such as a Series or ``G.degree``; else None."""
    has_keys = hasattr(given, "keys") and not isinstance(given, NodeView)
    pairs = isinstance(given, ItemsView | NodeDataView | DiDegreeView)
    return dict(given) if has_keys or pairs else None


def node_values(name: str, given: Any, *graphs: nx.Graph) -> list[dict[Hashable, Any]]:
    """For each graph, ``{node: value}`` from an attribute's name or a mapping, if not missing."""
    by_node, found = as_dict(given), []
    if by_node is None and not isinstance(given, str):
        raise TypeError(
            f"{name} must be a node attribute's name or a dict by node, not {type(given).__name__}"
        )
    for G in graphs:
        values = nx.get_node_attributes(G, given) if by_node is None else by_node
        found.append({x: values[x] for x in G if x in values and not is_missing(values[x])})
    if any(graphs) and not any(found):
        known = sorted({repr(key) for G in graphs for own in G.nodes.values() for key in own})
        raise ValueError(
            f"{name}{f'={given!r}' if isinstance(given, str) else ''} gives no node a value. Pass "
            f"a dict by node, or name a node attribute: they have {', '.join(known) or 'none'}"
        )
    return found


def group_of_nodes(groups: Groups, *graphs: nx.Graph) -> list[dict[Hashable, Any]]:
    if groups is None:
        return [{} for _ in graphs]
    if not isinstance(groups, str) and as_dict(groups) is None:
        groups = _numbered(groups)
    return node_values("groups", groups, *graphs)


def _numbered(given: Any) -> dict[Hashable, int]:
    sets = list(given) if isinstance(given, Iterable) else [given]
    if any(isinstance(x, str) or not isinstance(x, Collection) for x in sets):
        raise TypeError("groups must be a node attribute's name, a dict or a list of sets")
    of: dict[Hashable, int] = {}
    for number, nodes in enumerate(sets, 1):
        for node in nodes:
            if of.setdefault(node, number) != number:
                raise ValueError(
                    f"node {node!r} is in the groups {of[node]} and {number}. Give it only one"
                )
    return of


def communities(
    links: Edges, nodes: Sequence[Hashable], names: Sequence[str], ranking: Array, seed: int
) -> dict[Hashable, str]:
    """Louvain's communities, numbered by size and named after their most prominent node."""
    G = nx.empty_graph(len(nodes))
    u, v, weights = (column.tolist() for column in links)
    weights = weights if min(weights, default=1) > 0 else [1] * len(u)  # as modularity needs
    G.add_weighted_edges_from(zip(u, v, weights, strict=True))
    found = nx.community.louvain_communities(G, seed=seed) if len(links.weights) else []
    place, of = np.argsort(ranking), {}
    for number, members in enumerate(sorted(found, key=len, reverse=True), 1):
        if len(members) > 1:
            name = f"{number}: {names[min(members, key=place.__getitem__)]}"
            of.update({nodes[at]: name for at in members})
    return of


def members_by_name(nodes: Sequence[Hashable], of: Mapping[Hashable, Any]) -> dict[Any, Array]:
    """The positions in each group, with 9 before 10; last, under None, those in no group."""
    members: dict[Any, list[int]] = {}
    for at, node in enumerate(nodes):
        if not isinstance(of.get(node), Hashable):
            raise TypeError(f"node {node!r} has the groups {of[node]!r}. Give it only one")
        members.setdefault(of.get(node), []).append(at)
    return {name: np.array(members[name]) for name in sorted(members, key=_natural_order)}


def _natural_order(name: Any) -> tuple[int, Any]:
    if isinstance(name, Real):
        return 0, name
    parts = re.split(r"([0-9]+)", str(name).casefold())
    return 1 + (name is None), [x.zfill(30) if at % 2 else x for at, x in enumerate(parts)]
