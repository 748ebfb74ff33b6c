"""Corrections for many tests, in logs. Tests that are not listed count as p = 1."""

import numpy as np
from scipy.special import digamma

from ..support.checks import check_choice, check_number
from ..support.types import Array
from .discrete import Ladders

CORRECTIONS = None, "bonferroni", "holm", "fdr", "fdr_bh", "fdr_by"
# A p-value of exactly alpha must stay, though its last digits were rounded up.
ROUNDING = 1e-12


def check_level(alpha: float, correction: str | None) -> float:
    check_choice("correction", correction, CORRECTIONS)
    if check_number("alpha", alpha, 0, 1) == 0:
        raise ValueError("alpha=0 would keep nothing. Choose a level above 0, such as 0.01")
    return float(alpha)


def multiplier(rank: Array | int, tests: int, correction: str | None) -> Array:
    """What the p-value of this rank, counting from 1 for the smallest, is multiplied by."""
    ranks = np.asarray(rank, float)
    if correction == "holm":
        return np.asarray(tests - ranks + 1)
    if correction in ("fdr", "fdr_bh", "fdr_by"):
        harmonic = digamma(tests + 1) + np.euler_gamma if correction == "fdr_by" else 1
        return np.asarray(harmonic * tests / ranks)
    return np.full(ranks.shape, float(tests if correction else 1))


def significant(
    log_p: Array,
    tests: int,
    alpha: float,
    correction: str | None,
    repeats: Array | None = None,
    ladders: Ladders | None = None,
) -> tuple[Array, Array]:
    """The positions whose adjusted p-value is at most ``alpha``, and its logarithm at each.

    A position stands for ``repeats`` tests. With ``ladders``, "fdr" is the discrete procedure.
    """
    limit = np.log(alpha) + ROUNDING
    # Adjusting only raises p-values, so those above alpha have no say.
    candidates = np.flatnonzero(log_p <= limit)
    adjusted = log_p[candidates]
    if correction is not None and len(candidates):
        order = np.argsort(adjusted)
        rising = adjusted[order]
        tied = np.ones(len(order), np.int64) if repeats is None else repeats[candidates[order]]
        ranks = tied.cumsum() - (tied - 1 if correction == "holm" else 0)
        factors = multiplier(ranks, tests, correction)
        if correction == "fdr" and ladders is not None:
            factors = np.maximum(factors * ladders.share(rising), 1)  # (B10)
        ranked = rising + np.log(factors)
        if correction == "holm":
            ranked = np.maximum.accumulate(ranked)
        elif correction != "bonferroni":
            ranked = np.minimum.accumulate(ranked[::-1])[::-1]
        adjusted[order] = np.minimum(ranked, 0)
    return candidates[adjusted <= limit], adjusted[adjusted <= limit]


def procedure(correction: str | None, ladders: Ladders | None) -> str:
    """The name under which a result records what ran."""
    if correction == "fdr":
        return "fdr_bh" if ladders is None else "fdr_discrete"
    return correction or "none"
