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
    from .backbone.graphs.maps import network_map as network_map
    from .backbone.graphs.projections import projection_backbone as projection_backbone
    from .backbone.graphs.projections import projection_significance as projection_significance
    from .backbone.graphs.weight_filters import disparity_filter as disparity_filter
    from .data.biadjacency import Biadjacency as Biadjacency
    from .ensemble.graphs.fitted_models import BlockModel as BlockModel
    from .ensemble.graphs.fitted_models import LikelihoodRatio as LikelihoodRatio
    from .ensemble.graphs.fitted_models import Regression as Regression
    from .ensemble.graphs.fitted_models import fit_block_model as fit_block_model
    from .ensemble.graphs.fitted_models import fit_regression as fit_regression
    from .ensemble.graphs.fitted_models import likelihood_ratio_test as likelihood_ratio_test
    from .ensemble.graphs.ghype import GHypE as GHypE
    from .ensemble.graphs.ghype import ghype_filter as ghype_filter
    from .ensemble.graphs.ghype import ghype_significance as ghype_significance
    from .evaluation.graphs.comparison import Comparison as Comparison
    from .evaluation.graphs.comparison import compare_projections as compare_projections
    from .evaluation.graphs.observed_links import ProjectionScore as ProjectionScore
    from .evaluation.graphs.observed_links import evaluate_projection as evaluate_projection
    from .evaluation.graphs.recommendation import RecommendationScore as RecommendationScore
    from .evaluation.graphs.recommendation import (
        evaluate_recommendations as evaluate_recommendations,
    )
    from .evaluation.graphs.recommendation import recommend as recommend
    from .projection.graphs.by_method import ProjectionSize as ProjectionSize
    from .projection.graphs.by_method import project as project
    from .projection.graphs.by_method import projection_size as projection_size
    from .projection.graphs.by_method import projection_table as projection_table
    from .projection.graphs.dropin import (
        collaboration_weighted_projected_graph as collaboration_weighted_projected_graph,
    )
    from .projection.graphs.dropin import (
        generic_weighted_projected_graph as generic_weighted_projected_graph,
    )
    from .projection.graphs.dropin import (
        overlap_weighted_projected_graph as overlap_weighted_projected_graph,
    )
    from .projection.graphs.dropin import projected_graph as projected_graph
    from .projection.graphs.dropin import weighted_projected_graph as weighted_projected_graph
    from .projection.graphs.named import bpr_projected_graph as bpr_projected_graph
    from .projection.graphs.named import cosine_projected_graph as cosine_projected_graph
    from .projection.graphs.named import euclidean_projected_graph as euclidean_projected_graph
    from .projection.graphs.named import heats_projected_graph as heats_projected_graph
    from .projection.graphs.named import hybrid_projected_graph as hybrid_projected_graph
    from .projection.graphs.named import jaccard_projected_graph as jaccard_projected_graph
    from .projection.graphs.named import pearson_projected_graph as pearson_projected_graph
    from .projection.graphs.named import probs_projected_graph as probs_projected_graph
    from .significance.graphs.link_significance import LinkSignificance as LinkSignificance

_SUBMODULES = ["distributed", "matrix", "plot"]
_EXPORTS = {
    "backbone.graphs.projections": ["projection_backbone", "projection_significance"],
    "data.biadjacency": ["Biadjacency"],
    "evaluation.graphs.comparison": ["Comparison", "compare_projections"],
    "backbone.graphs.weight_filters": ["disparity_filter"],
    "projection.graphs.dropin": [
        "collaboration_weighted_projected_graph",
        "generic_weighted_projected_graph",
        "overlap_weighted_projected_graph",
        "projected_graph",
        "weighted_projected_graph",
    ],
    "ensemble.graphs.ghype": ["GHypE", "ghype_filter", "ghype_significance"],
    "evaluation.graphs.observed_links": ["ProjectionScore", "evaluate_projection"],
    "ensemble.graphs.fitted_models": [
        "BlockModel",
        "LikelihoodRatio",
        "Regression",
        "fit_block_model",
        "fit_regression",
        "likelihood_ratio_test",
    ],
    "backbone.graphs.maps": ["network_map"],
    "projection.graphs.named": [
        "bpr_projected_graph",
        "cosine_projected_graph",
        "euclidean_projected_graph",
        "heats_projected_graph",
        "hybrid_projected_graph",
        "jaccard_projected_graph",
        "pearson_projected_graph",
        "probs_projected_graph",
    ],
    "projection.graphs.by_method": [
        "ProjectionSize",
        "project",
        "projection_size",
        "projection_table",
    ],
    "evaluation.graphs.recommendation": [
        "RecommendationScore",
        "evaluate_recommendations",
        "recommend",
    ],
    "significance.graphs.link_significance": ["LinkSignificance"],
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
