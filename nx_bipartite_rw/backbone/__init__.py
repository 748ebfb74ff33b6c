"""Null models for projections, filters for real weights, and network maps."""
