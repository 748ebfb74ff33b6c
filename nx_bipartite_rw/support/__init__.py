"""Plumbing that every layer shares. It knows no graphs and no statistics."""
