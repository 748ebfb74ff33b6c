"""Tail probabilities and corrections for many tests. Arrays in, arrays out."""
