"""Shared documentation of the parameters of tests."""

from ..support.docstrings import texts

TESTING = texts(
    alpha="""
    alpha : float, default 0.01
        Links whose corrected p-value is at most this stay.
    """,
    correction="""
    correction : {"fdr", "fdr_bh", "fdr_by", "holm", "bonferroni", None}
        For many tests. ``"fdr"`` controls the false discovery rate: by Heyse's procedure for
        discrete tests where the null's laws are known by degree, and else by Benjamini and
        Hochberg's, which ``"fdr_bh"`` asks for by name. A graph's ``brw_correction`` says which
        ran, ``"fdr_discrete"`` or ``"fdr_bh"``.
    """,
    alternative="""
    alternative : {"greater", "less", "two-sided"}, default "greater"
        The last two also test pairs with no link. Two-sided is twice the smaller tail, and gives
        each edge a ``sign``: select by it before running community or path algorithms.
    """,
)
