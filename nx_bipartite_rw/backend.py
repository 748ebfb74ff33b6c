"""The NetworkX backend. It works on NetworkX's own graphs, so nothing is converted or cached."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import networkx as nx

from .backend_info import FUNCTIONS, NAME
from .data.networkx_internals import forget_conversion
from .projection.graphs import dropin

FEWEST_NODES = 16


def _served(function: Callable[..., nx.Graph]) -> Callable[..., nx.Graph]:
    @wraps(function)
    def call(B: nx.Graph, *args: Any, **kwargs: Any) -> nx.Graph:
        forget_conversion(B, NAME)
        return function(B, *args, **kwargs)

    return call


projected_graph = _served(dropin.projected_graph)
weighted_projected_graph = _served(dropin.weighted_projected_graph)
collaboration_weighted_projected_graph = _served(dropin.collaboration_weighted_projected_graph)
overlap_weighted_projected_graph = _served(dropin.overlap_weighted_projected_graph)
generic_weighted_projected_graph = _served(dropin.generic_weighted_projected_graph)


def convert_from_nx(graph: nx.Graph, *args: Any, **kwargs: Any) -> nx.Graph:
    return graph


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """True, or the reason why not."""
    return name in FUNCTIONS or f"{NAME} serves only the five bipartite projections"


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """True, or the reason why NetworkX's own code is the better choice."""
    graph = args[0] if args else kwargs["B"]
    return len(graph) >= FEWEST_NODES or f"NetworkX is as quick below {FEWEST_NODES} nodes"
