# The one list of exports. Editors and type checkers read it, and so does __init__.py.
from . import covariates as covariates
from . import distributed as distributed
from . import matrix as matrix
from . import plot as plot
from .backbone.graphs.maps import network_map as network_map
from .backbone.graphs.projections import projection_backbone as projection_backbone
from .backbone.graphs.projections import projection_significance as projection_significance
from .backbone.graphs.weight_filters import disparity_filter as disparity_filter
from .backbone.graphs.weight_filters import lans_filter as lans_filter
from .backbone.graphs.weight_filters import noise_corrected_filter as noise_corrected_filter
from .data.biadjacency import Biadjacency as Biadjacency
from .data.reading.functions import read_biadjacency as read_biadjacency
from .data.reading.functions import read_counts as read_counts
from .ensemble.graphs.block_model import BlockModel as BlockModel
from .ensemble.graphs.block_model import fit_block_model as fit_block_model
from .ensemble.graphs.filters import ghype_filter as ghype_filter
from .ensemble.graphs.filters import ghype_significance as ghype_significance
from .ensemble.graphs.ghype import GHypE as GHypE
from .ensemble.graphs.model_tests import GoodnessOfFit as GoodnessOfFit
from .ensemble.graphs.model_tests import LikelihoodRatio as LikelihoodRatio
from .ensemble.graphs.model_tests import goodness_of_fit as goodness_of_fit
from .ensemble.graphs.model_tests import likelihood_ratio_test as likelihood_ratio_test
from .ensemble.graphs.regression import Regression as Regression
from .ensemble.graphs.regression import fit_regression as fit_regression
from .evaluation.graphs.comparison import Comparison as Comparison
from .evaluation.graphs.comparison import compare_projections as compare_projections
from .evaluation.graphs.observed_links import ProjectionScore as ProjectionScore
from .evaluation.graphs.observed_links import evaluate_projection as evaluate_projection
from .evaluation.graphs.recommendation import RecommendationScore as RecommendationScore
from .evaluation.graphs.recommendation import (
    evaluate_recommendations as evaluate_recommendations,
)
from .evaluation.graphs.recommendation import recommend as recommend
from .evaluation.measures import ByListLength as ByListLength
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
from .reporting.explanation import LinkExplanation as LinkExplanation
from .reporting.explanation import explain_link as explain_link
from .reporting.paragraph import methods_text as methods_text
from .significance.graphs.link_significance import LinkSignificance as LinkSignificance

__version__: str
