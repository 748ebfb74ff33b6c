"""Odds for the members of random subsets of given sizes, so that each is drawn as often as seen.

The names are those of columns that draw rows (B2). With the margins turned, rows draw columns.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..significance.tabulated import tilt_to_mean
from ..support.iteration import capped
from ..support.types import Array
from .configuration import newton_steps

ANGLES, NOISE = 16, 1e-14


class Margins(NamedTuple):
    sums: Array  # of each kind of column
    repeats: Array
    degrees: Array  # of each class of rows
    sizes: Array


class Draws(NamedTuple):
    """The parts of (B4), with a row for each kind of column."""

    log_y: Array
    terms: Array  # for the other rows to sum to t, t − 1 and t − 2
    without: Array  # takes a row of each class out of the terms
    held: Array  # the chance that the column holds a row of each class
    lacked: Array


def fit(
    margins: Margins, log_x: Array, log_y: Array, offsets: Array | float = 0
) -> tuple[Array, Draws]:
    """log x, from this start. ``offsets`` are fixed log odds by kind and class."""
    for _ in capped(1000, "the fit of the conditional null"):
        draws = _draws(margins, log_x[None] + offsets, log_y)
        step, log_y = _step(margins, draws), draws.log_y
        if (size := np.ptp(step)) < 1e-6:
            break
        log_x = log_x + step * (np.log1p(size) / size)
    return log_x, draws


def _draws(margins: Margins, log_odds: Array, log_y: Array) -> Draws:
    sums, sizes = margins.sums, margins.sizes
    log_y = tilt_to_mean(log_odds, sizes, sums, log_y)
    logits = log_y[:, None] + log_odds
    p, q = expit(logits), expit(-logits)
    period = np.maximum(9.2 * np.sqrt((p * q) @ sizes), 2 * ANGLES)
    angles = 2 * np.pi * (np.arange(ANGLES) + 0.5) / period[:, None]
    turn = np.exp(1j * angles)
    coins = q[:, :, None] + p[:, :, None] * turn[:, None]
    everyone = np.exp(sizes @ np.log(coins) - 1j * sums[:, None] * angles)
    terms = np.stack([everyone, everyone * turn, everyone * turn * turn], axis=1)
    terms /= everyone.real.sum(axis=1)[:, None, None]
    without = 1 / coins
    others = np.maximum((without @ terms[:, :2].swapaxes(1, 2)).real, NOISE)
    return Draws(log_y, terms, without, p * others[:, :, 1], q * others[:, :, 0])


def _step(margins: Margins, draws: Draws) -> Array:
    """Newton's, with Hájek's covariances scaled to have the true trace."""
    sizes, variance = margins.sizes, draws.held * draws.lacked
    total = variance @ sizes
    scale = margins.repeats / np.maximum(1 - variance**2 @ sizes / total**2, 0.25)
    curvature = sizes[:, None] * variance.T * scale
    gap = (margins.degrees - margins.repeats @ draws.held) * sizes
    gap -= curvature.sum(axis=1) * (gap.sum() / curvature.sum())
    return newton_steps(curvature, gap, np.zeros(len(scale)))[0]
