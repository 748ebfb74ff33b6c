"""Laws given by a table of log weights, and the table of a sum of unequal coins."""

import numpy as np
from scipy.fft import irfft, next_fast_len
from scipy.special import expit, logsumexp

from ..support.iteration import capped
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


def log_symmetric_sums(odds: Array, repeats: Array, length: int | Array) -> Array:
    """log e_s for s < length: the Poisson-binomial weights of coins with these positive odds.

    ``odds`` has a row for each kind of coin and a column for each law; the result has a row for
    each law. Each round tilts the coins towards the first weight that is still unknown, and reads
    those near the mean from a Fourier transform (B12). So the cost does not grow with ``repeats``.
    """
    coins, log_odds = int(repeats.sum()), np.log(odds.T)
    length = min(int(length), coins + 1)
    table = np.zeros((len(log_odds), length))
    if length == 1:
        return table
    known, deviation = np.ones(len(table), np.int64), np.zeros(len(table))
    tilt = -logsumexp(log_odds, b=repeats, axis=1)
    while len(at := np.flatnonzero(known < length)):
        mean = np.minimum(known[at] + np.floor(2.5 * deviation[at]), coins - 0.5)
        tilt[at] = tilt_to_mean(log_odds[at], repeats, mean, tilt[at])
        logits = log_odds[at] + tilt[at, None]
        chances, deviation[at] = _chances_from(known[at], logits, repeats)
        accurate = np.logical_and.accumulate(chances > 1e-3 * chances.max(axis=1)[:, None], axis=1)
        law, step = np.nonzero(accurate & (np.arange(chances.shape[1]) < length - known[at, None]))
        s, log_total = known[at][law] + step, np.logaddexp(0, logits) @ repeats
        table[at[law], s] = np.log(chances[law, step]) + log_total[law] - s * tilt[at][law]
        deviation[at] *= accurate[:, 0]  # a law that has narrowed aims at its next weight itself
        known[at] += accurate.sum(axis=1)
    return table


def _chances_from(first: Array, logits: Array, repeats: Array) -> tuple[Array, Array]:
    """For each row of coins, the chances that their sum is first, first + 1, ...; its deviation."""
    p, q = expit(logits), expit(-logits)
    variance = (p * q) @ repeats
    period = next_fast_len(int(16 * np.sqrt(variance.max()) + 40), real=True)
    angles = 2 * np.pi / period * np.arange(period // 2 + 1)
    halves = 2 * np.sin(angles / 2) ** 2
    needed = variance.min() * halves < 40  # the rest of the transform is below rounding error
    waves = np.zeros((len(p), len(angles)), complex)
    for k in np.flatnonzero(needed):
        with np.errstate(divide="ignore"):
            log_size = np.log1p(np.maximum(-2 * halves[k] * p * q, -1)) @ repeats / 2
        phase = np.arctan2(p * np.sin(angles[k]), 1 - p * halves[k]) @ repeats
        waves[:, k] = np.exp(log_size) * np.exp(-1j * (phase - first * angles[k]))
    return irfft(waves, period), np.sqrt(variance)


def tilt_to_mean(log_odds: Array, repeats: Array, mean: Array, start: Array) -> Array:
    """What to add to each row of log odds, so that its coins' sum has about that mean."""
    tilt, low, high = start.copy(), np.full(len(start), -np.inf), np.full(len(start), np.inf)
    for step in capped(1000, "a tilt of coins"):
        logits = log_odds + tilt[:, None]
        p = expit(logits)
        gap, variance = mean - p @ repeats, (p * expit(-logits)) @ repeats + 1e-300
        if not (far := np.abs(gap) > 0.01 * np.minimum(variance, np.sqrt(variance))).any():
            break
        low, high = np.where(gap > 0, (tilt, high), (low, tilt))
        newton = tilt + gap / np.maximum(variance, np.abs(gap) / 2.0 ** min(step + 1, 12))
        inside = (low < newton) & (newton < high)
        tilt = np.where(far, np.where(inside, newton, (low + high) / 2), tilt)
    return tilt
