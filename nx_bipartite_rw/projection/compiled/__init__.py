"""The path with Numba, which multiplies, scores and prunes each row in one pass."""
