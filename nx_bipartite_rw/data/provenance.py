"""How a result was made, as flat graph attributes under a prefix of our own."""

import json
from collections.abc import Mapping
from typing import Any

import networkx as nx

from .. import __version__
from .adjacency import plain

PREFIX = "brw_"
EARLIER = f"{PREFIX}earlier_steps"


def record(G: nx.Graph, function: str, **settings: Any) -> None:
    """Note the public ``function`` that made G, and its settings. None stands for not set.

    Steps that G inherits from its input move, as JSON, into one attribute.
    """
    earlier = steps(G.graph)
    forget(G)
    step = {"function": function, "version": __version__, **settings}
    G.graph.update({PREFIX + k: _flat(v) for k, v in step.items() if v is not None})
    if earlier:
        G.graph[EARLIER] = json.dumps(earlier)


def forget(G: nx.Graph) -> nx.Graph:
    """Drop an inherited record, which would not tell how G itself was made."""
    for name in _own_names(G.graph):
        del G.graph[name]
    return G


def _flat(value: Any) -> Any:
    value = plain(value)
    return value if isinstance(value, str | int) else float(value)


def steps(attributes: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The recorded steps, oldest first, each with its ``function``, ``version`` and settings."""
    if f"{PREFIX}function" not in attributes:
        return []
    names = [name for name in _own_names(attributes) if name != EARLIER]
    last = {name.removeprefix(PREFIX): plain(attributes[name]) for name in names}
    return [*json.loads(attributes.get(EARLIER, "[]")), last]


def _own_names(attributes: Mapping[Any, Any]) -> list[str]:
    return [name for name in attributes if isinstance(name, str) and name.startswith(PREFIX)]
