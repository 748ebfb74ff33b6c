"""Bipartite projections by random walks, and exact significance filters, for NetworkX."""

# NetworkX imports this package on every start, to ask about the backend. So names load on first
# use, and the imports below are for type checkers and editors alone.
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from . import matrix as matrix
    from .graph.biadjacency import Biadjacency as Biadjacency
    from .graph.dropin import (
        collaboration_weighted_projected_graph as collaboration_weighted_projected_graph,
    )
    from .graph.dropin import generic_weighted_projected_graph as generic_weighted_projected_graph
    from .graph.dropin import overlap_weighted_projected_graph as overlap_weighted_projected_graph
    from .graph.dropin import projected_graph as projected_graph
    from .graph.dropin import weighted_projected_graph as weighted_projected_graph
    from .graph.named_projections import bpr_projected_graph as bpr_projected_graph
    from .graph.named_projections import cosine_projected_graph as cosine_projected_graph
    from .graph.named_projections import euclidean_projected_graph as euclidean_projected_graph
    from .graph.named_projections import heats_projected_graph as heats_projected_graph
    from .graph.named_projections import hybrid_projected_graph as hybrid_projected_graph
    from .graph.named_projections import jaccard_projected_graph as jaccard_projected_graph
    from .graph.named_projections import pearson_projected_graph as pearson_projected_graph
    from .graph.named_projections import probs_projected_graph as probs_projected_graph
    from .graph.projections import ProjectionSize as ProjectionSize
    from .graph.projections import project as project
    from .graph.projections import projection_size as projection_size
    from .graph.projections import projection_table as projection_table

_SUBMODULES = ["matrix"]
_EXPORTS = {
    "graph.biadjacency": ["Biadjacency"],
    "graph.dropin": [
        "collaboration_weighted_projected_graph",
        "generic_weighted_projected_graph",
        "overlap_weighted_projected_graph",
        "projected_graph",
        "weighted_projected_graph",
    ],
    "graph.named_projections": [
        "bpr_projected_graph",
        "cosine_projected_graph",
        "euclidean_projected_graph",
        "heats_projected_graph",
        "hybrid_projected_graph",
        "jaccard_projected_graph",
        "pearson_projected_graph",
        "probs_projected_graph",
    ],
    "graph.projections": ["ProjectionSize", "project", "projection_size", "projection_table"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = [*_HOMES, *_SUBMODULES]


def __getattr__(name: str) -> object:
    if name in _SUBMODULES:
        return import_module(f".{name}", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return sorted([*__all__, "__version__"])
