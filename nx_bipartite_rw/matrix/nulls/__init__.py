"""Null models for the number of neighbours that two rows of a binary matrix share."""
