"""Scores that are equal but for rounding. The order of a sum must not decide a tie."""

import numpy as np

from ..projection.pruning import SHORT_OF_ROUNDING
from ..support.types import Array

# Weights of both signs are correlations or logarithms, so a smaller sum is only their rounding.
CANCELLED = 1e-12


def equals(scores: Array) -> tuple[Array, Array]:
    """The least and the greatest value that may equal each score."""
    ends = scores * SHORT_OF_ROUNDING, scores / SHORT_OF_ROUNDING
    return np.minimum(*ends), np.maximum(*ends)


def settled(sums: Array) -> Array:
    """Sums of terms of both signs as real numbers, with exact zeros where they cancel."""
    return np.where(np.abs(sums.real) < CANCELLED, 0.0, sums.real)
