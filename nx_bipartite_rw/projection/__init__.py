"""Projections of two-mode data: the methods, and the engine that runs them."""
