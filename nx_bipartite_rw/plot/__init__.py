"""Pictures (the ``plot`` extra). Those of Matplotlib take ``ax=`` and return it.

Curves take one result or a dict of them, whose keys go in the legend.
"""

from .arrangement import layout
from .curves import degree_distributions, hit_rate_curves, path_lengths, ranking_curves, roc_curves
from .interactive import interactive_map
from .matrices import filter_matrices
from .printed import network_map

__all__ = [
    "degree_distributions",
    "filter_matrices",
    "hit_rate_curves",
    "interactive_map",
    "layout",
    "network_map",
    "path_lengths",
    "ranking_curves",
    "roc_curves",
]
