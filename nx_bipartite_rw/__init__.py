"""Bipartite projections by random walks, and exact significance filters, for NetworkX."""

# NetworkX imports this package on every start, to ask about the backend. So names load on first
# use, and the imports below are for type checkers and editors alone.
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from . import distributed as distributed
    from . import matrix as matrix
    from . import plot as plot
    from .graph.backbone import projection_backbone as projection_backbone
    from .graph.backbone import projection_significance as projection_significance
    from .graph.biadjacency import Biadjacency as Biadjacency
    from .graph.comparison import Comparison as Comparison
    from .graph.comparison import compare_projections as compare_projections
    from .graph.disparity import disparity_filter as disparity_filter
    from .graph.dropin import (
        collaboration_weighted_projected_graph as collaboration_weighted_projected_graph,
    )
    from .graph.dropin import generic_weighted_projected_graph as generic_weighted_projected_graph
    from .graph.dropin import overlap_weighted_projected_graph as overlap_weighted_projected_graph
    from .graph.dropin import projected_graph as projected_graph
    from .graph.dropin import weighted_projected_graph as weighted_projected_graph
    from .graph.ensemble import GHypE as GHypE
    from .graph.ensemble import ghype_filter as ghype_filter
    from .graph.ensemble import ghype_significance as ghype_significance
    from .graph.evaluation import ProjectionScore as ProjectionScore
    from .graph.evaluation import evaluate_projection as evaluate_projection
    from .graph.fitting import BlockModel as BlockModel
    from .graph.fitting import LikelihoodRatio as LikelihoodRatio
    from .graph.fitting import Regression as Regression
    from .graph.fitting import fit_block_model as fit_block_model
    from .graph.fitting import fit_regression as fit_regression
    from .graph.fitting import likelihood_ratio_test as likelihood_ratio_test
    from .graph.maps import network_map as network_map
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
    from .graph.recommendation import RecommendationScore as RecommendationScore
    from .graph.recommendation import evaluate_recommendations as evaluate_recommendations
    from .graph.recommendation import recommend as recommend
    from .graph.significance import LinkSignificance as LinkSignificance

_SUBMODULES = ["distributed", "matrix", "plot"]
_EXPORTS = {
    "graph.backbone": ["projection_backbone", "projection_significance"],
    "graph.biadjacency": ["Biadjacency"],
    "graph.comparison": ["Comparison", "compare_projections"],
    "graph.disparity": ["disparity_filter"],
    "graph.dropin": [
        "collaboration_weighted_projected_graph",
        "generic_weighted_projected_graph",
        "overlap_weighted_projected_graph",
        "projected_graph",
        "weighted_projected_graph",
    ],
    "graph.ensemble": ["GHypE", "ghype_filter", "ghype_significance"],
    "graph.evaluation": ["ProjectionScore", "evaluate_projection"],
    "graph.fitting": [
        "BlockModel",
        "LikelihoodRatio",
        "Regression",
        "fit_block_model",
        "fit_regression",
        "likelihood_ratio_test",
    ],
    "graph.maps": ["network_map"],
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
    "graph.recommendation": ["RecommendationScore", "evaluate_recommendations", "recommend"],
    "graph.significance": ["LinkSignificance"],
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
