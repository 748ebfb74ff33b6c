"""From a pair's product p, two statistics of each end and three constants to its weight.

A formula uses only what works on arrays and on single numbers alike, and passes NaN through, so the
SciPy path and the compiled kernel run the same lines. It never falls as p rises.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Formula = Callable[[Any, Any, Any, Any], Any]

# One kernel holds them all, and is told which by its place here.
FORMULAS: list[Formula] = []


def formula(function: Formula) -> Formula:
    FORMULAS.append(function)
    return function


def log(x: Any) -> Any:
    """The C library's logarithm, which kernels use too. NumPy's own can differ in the last bit."""
    from scipy.special import xlogy  # slower to import than most projections are to run

    return xlogy(1.0, x)


@formula
def plain(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p


@formula
def over_constant(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / c[0]


@formula
def over_source(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / u[0]


@formula
def over_target(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / v[0]


@formula
def over_both(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p * c[0] / (u[0] * v[0])


@formula
def over_union(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / (u[0] + v[0] - p)


@formula
def over_smaller(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / np.minimum(u[0], v[0])


@formula
def over_larger(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / np.maximum(u[0], v[0])


@formula
def over_mean(p: Any, u: Any, v: Any, c: Any) -> Any:
    return 2 * p / (u[0] + v[0])


@formula
def information(p: Any, u: Any, v: Any, c: Any) -> Any:
    return log(p * c[0] / (u[0] * v[0]))


@formula
def normalised_information(p: Any, u: Any, v: Any, c: Any) -> Any:
    always = p == c[0]  # 0 / 0, taken as 1 like any two rows that only occur together
    return (information(p, u, v, c) + always) / (log(c[0] / p) + always)


@formula
def whole_cosine(p: Any, u: Any, v: Any, c: Any) -> Any:
    # One rounding of a ratio of whole numbers, so that equal cosines are equal to the bit.
    return np.sqrt(p * p / (u[0] * v[0]))


@formula
def cosine(p: Any, u: Any, v: Any, c: Any) -> Any:
    # One root of the product, so that identical rows give exactly 1.
    return np.minimum(p / np.sqrt(u[0] * v[0]), 1.0)


@formula
def correlation(p: Any, u: Any, v: Any, c: Any) -> Any:
    return np.maximum(np.minimum((c[0] * p - u[1] * v[1]) / np.sqrt(u[0] * v[0]), 1.0), -1.0)


@formula
def inverse_distance(p: Any, u: Any, v: Any, c: Any) -> Any:
    unit, tolerance, identical = c[0], c[1], c[2]
    norms = u[0] + v[0]
    squared = norms - 2 * p
    return np.minimum(unit / np.sqrt(np.abs(squared) * (squared > tolerance * norms)), identical)
