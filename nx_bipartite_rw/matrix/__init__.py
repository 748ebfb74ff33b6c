"""The matrix layer: sparse arrays in, sparse arrays out. It never imports NetworkX."""

from .projection import project

__all__ = ["project"]
