"""Laws given by a table of log weights, and the table of a sum of unequal coins."""

import numpy as np

from ..support.types import Array
from .tails import Split


def table_length(count: Array, mean: Array | float) -> Array:
    """Enough terms for a law no wider than Poisson's to give every digit of its tail at count."""
    centre = np.maximum(count, mean) + 1
    return np.asarray(centre + 9 * np.sqrt(centre) + 25, np.int64)


def split_table(log_weights: Array, rows: Array | int, count: Array) -> Split:
    """Each row of the table is a law on 0, 1, 2, ..., up to a constant factor."""
    log_weights = log_weights - log_weights.max(axis=1, keepdims=True)
    below, above = np.full((2, len(log_weights), log_weights.shape[1] + 1), -np.inf)
    np.logaddexp.accumulate(log_weights, axis=1, out=below[:, 1:])
    np.logaddexp.accumulate(log_weights[:, ::-1], axis=1, out=above[:, -2::-1])
    at = rows, np.clip(count, 0, log_weights.shape[1]).astype(np.intp)
    return Split.from_one(np.minimum(below[at], above[at]) - above[rows, 0], above[at] < below[at])


def log_symmetric_sums(odds: Array, repeats: Array, length: int) -> Array:
    """log e_s for s < length: the Poisson-binomial weights of coins with these positive odds.

    ``odds`` has a row for each kind of coin and a column for each law; the result has a row for
    each law. The recursion is on e_s / e_(s−1), which neither overflows nor cancels.
    """
    length = min(length, int(repeats.sum()) + 1)
    ratios = np.zeros((length - 1, odds.shape[1]))
    if length > 1:
        commonest, *rest = np.argsort(-repeats)
        coins, s = int(repeats[commonest]), np.arange(1, length)[:, None]
        ratios += odds[commonest] * np.maximum(coins - s + 1, 0) / s
        for kind in np.repeat(np.array(rest, int), repeats[rest]):
            coins += 1
            live = ratios[:coins]
            grown = live + odds[kind]
            live[1:] = grown[1:] * (live[:-1] / grown[:-1])
            live[0] = grown[0]
    return np.vstack([np.zeros(odds.shape[1]), np.log(ratios).cumsum(axis=0)]).T
