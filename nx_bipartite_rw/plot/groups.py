"""Groups of nodes, and their colours."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import networkx as nx
import numpy as np

from ..data.tables import is_missing
from ..support.sparse import Edges
from ..support.types import Array
from .palette import GREY, MOST_COLORS, distinct_colors

Groups: TypeAlias = str | Mapping[Any, Any] | Iterable[Collection[Hashable]] | None

MOST_NUMBERED_GROUPS = 12


class Group(NamedTuple):
    name: str
    members: Array
    color: Any


def node_values(name: str, given: Any, *graphs: nx.Graph) -> list[dict[Hashable, Any]]:
    """For each graph, ``{node: value}`` from an attribute's name or a mapping, if not missing."""
    found = []
    for G in graphs:
        values = nx.get_node_attributes(G, given) if isinstance(given, str) else given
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
    if not (isinstance(groups, str) or hasattr(groups, "keys")):
        sets = list(groups)
        if any(isinstance(x, str) or not isinstance(x, Collection) for x in sets):
            raise TypeError("groups must be a node attribute's name, a dict or a list of sets")
        groups = {node: number for number, nodes in enumerate(sets, 1) for node in nodes}
    return node_values("groups", groups, *graphs)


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


def is_scale(values: Collection[Any]) -> bool:
    """Whether the values are measurements, rather than names of groups."""
    numbers = all(isinstance(value, Real) and np.isfinite(float(value)) for value in values)
    return numbers and len(set(values)) > MOST_NUMBERED_GROUPS and any(x % 1 for x in values)


def colored(members: Mapping[Any, Array], colors: Mapping[Any, Any]) -> list[Group]:
    """Each group in a colour of its own. If those run out, the smallest groups count as none."""
    names = [name for name in members if name is not None]
    if colors and not any(name in colors for name in names):  # one dict may serve several maps
        raise ValueError(f"colors names none of the groups, which are {names[:20]}")
    if not names:
        return [Group("", nodes, distinct_colors(1)[0]) for nodes in members.values()]
    largest = sorted(names, key=lambda name: -len(members[name]))[:MOST_COLORS]
    palette = distinct_colors(len(largest))
    default = dict(zip(sorted(largest, key=_natural_order), palette, strict=True))
    color = default | dict(colors)
    groups = [Group(str(name), members[name], color[name]) for name in names if name in color]
    rest = [nodes for name, nodes in members.items() if name is None or name not in color]
    name = "no group" if "other" in members else "other"
    return groups + ([Group(name, np.concatenate(rest), GREY)] if rest else [])


def _natural_order(name: Any) -> tuple[int, Any]:
    if isinstance(name, Real):
        return 0, name
    parts = re.split(r"([0-9]+)", str(name).casefold())
    return 1 + (name is None), [x.zfill(30) if at % 2 else x for at, x in enumerate(parts)]
