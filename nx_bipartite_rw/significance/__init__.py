"""Tails, corrections for many tests, and scored links."""
