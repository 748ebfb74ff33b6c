"""Differences of log-gamma functions that keep their digits at any size."""

import numpy as np
from scipy.special import loggamma

from ..support.types import Array

STIRLING = 1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156


def log_product(shift: Array, first: Array, count: Array) -> Array:
    """Σ log(1 + shift / (first + k)) over k < count. ``shift`` may be complex."""
    end, moved = first + count, first + shift
    # Stirling's series, grouped in whichever of two ways keeps its large terms from cancelling.
    small = np.abs(shift) < first
    inner = _log1p(count / moved * np.where(small, shift / -end, 1))
    total: Array = count * _log1p(shift / end) + (moved - 0.5) * inner
    total += np.where(small, shift, 0.5 - first) * np.log1p(count / first)
    total += (_remainder(moved + count) - _remainder(moved)) - (_remainder(end) - _remainder(first))
    return total


def log_binomial(total: Array | float, chosen: Array) -> Array:
    """log C(total, chosen) for real arguments, −∞ outside 0 ≤ chosen ≤ total."""
    fewer = np.minimum(chosen, total - chosen)
    valid = np.maximum(fewer, 0.0)
    return np.where(fewer >= 0, log_product(total - valid, np.ones(1), valid), -np.inf)


def log_complement(log_p: Array) -> Array:
    """log(1 − p)."""
    with np.errstate(divide="ignore"):
        return np.where(log_p < -0.7, np.log1p(-np.exp(log_p)), np.log(-np.expm1(log_p)))


def _log1p(z: Array) -> Array:
    result = np.empty_like(z)
    if not np.iscomplexobj(z):
        return np.log1p(z, out=result)
    x, y = z.real.copy(), z.imag.copy()  # NumPy's complex log1p loses small arguments
    result.real, result.imag = 0.5 * np.log1p(x * (2 + x) + y * y), np.arctan2(y, 1 + x)
    return result


def _remainder(x: Array) -> Array:
    """log Γ(x), less the leading terms of Stirling's series."""
    result: Array = STIRLING[0] / x
    moderate = np.abs(x) < 1e4
    if moderate.any():
        x = x[moderate]
        tiny = np.abs(x) < 10
        inverse = 1 / np.where(tiny, 10, x)
        values = np.polyval(STIRLING[::-1], inverse * inverse) * inverse
        x = x[tiny]
        values[tiny] = loggamma(x) - (x - 0.5) * np.log(x) + x - 0.5 * np.log(2 * np.pi)
        result[moderate] = values
    return result
