"""Covariates for :func:`nx_bipartite_rw.fit_regression`. A coefficient is a log rate ratio."""

from .ensemble.graphs import covariates as _source
from .ensemble.graphs.covariates import *  # noqa: F403

__all__ = _source.__all__
