"""Generalized hypergeometric ensembles on arrays."""
