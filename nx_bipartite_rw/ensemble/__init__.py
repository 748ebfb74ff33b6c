"""Generalized hypergeometric ensembles: urns, models, fits and samples."""
