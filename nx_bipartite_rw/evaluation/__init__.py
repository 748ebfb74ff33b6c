"""Recommendation, and the tests that compare methods."""
