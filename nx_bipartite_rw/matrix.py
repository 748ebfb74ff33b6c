"""Sparse arrays in, sparse arrays out. It never imports NetworkX."""

from typing import TYPE_CHECKING

from .projection.matrices import project

if TYPE_CHECKING:
    from .ensemble.matrix_p_values import ghype_log_pvalues

__all__ = ["ghype_log_pvalues", "project"]


def __getattr__(name: str) -> object:
    # The statistics need parts of SciPy that take longer to import than most projections to run.
    if name != "ghype_log_pvalues":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .ensemble.matrix_p_values import ghype_log_pvalues

    return ghype_log_pvalues
