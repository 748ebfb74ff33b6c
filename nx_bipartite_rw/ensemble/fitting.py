"""Propensities estimated from the counts."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.special import softmax

from ..significance.wallenius import FOREVER
from ..support.arrays import distinct_keys, distinct_rows, find_sorted
from ..support.pairs import joined
from ..support.sparse import Edges
from ..support.types import Array
from .model import balls_of_cells
from .pair_values import PairValues
from .urn import Grouping, Urn


def block_propensities(counts: Edges, urn: Urn, groups: Grouping) -> PairValues:
    """Ω = −log(1 − edges / balls) for each pair of blocks, which makes it expect its edges."""
    blocks = urn.grouped(groups)
    keys = blocks.space.keys(groups.rows[counts.sources], groups.columns[counts.targets])
    keys, cell = distinct_keys(keys, blocks.space.shape[0] * blocks.space.shape[1])
    drawn = np.bincount(cell, counts.weights) / blocks.balls(*blocks.space.ends(keys))
    with np.errstate(divide="ignore"):
        odds = np.minimum(-np.log1p(-np.minimum(drawn, 1)), FOREVER)
    return PairValues(keys, odds / (odds.max(initial=0) or 1), 0.0, groups)


class Fit(NamedTuple):
    coefficients: Array
    standard_errors: Array
    propensity: PairValues
    design: Array  # log covariates, with a row for each cell of the propensity


def regress(counts: Edges, urn: Urn, covariates: dict[str, PairValues]) -> Fit:
    """Maximise the multinomial likelihood of Ω = Π covariate ** coefficient."""
    names, listed = list(covariates), list(covariates.values())
    keys = listed[0].keys
    if not all(np.array_equal(keys, other.keys) for other in listed):
        keys = np.unique(joined(covariate.keys for covariate in listed))
    design = np.zeros((len(keys) + 1, len(listed)), order="F")
    for column, covariate in enumerate(listed):
        at = (
            slice(len(keys))
            if len(covariate.keys) == len(keys)
            else keys.searchsorted(covariate.keys)
        )
        design[at, column] = np.log(covariate.values)
    cells = find_sorted(keys, urn.space.keys(counts.sources, counts.targets))
    observed, balls = np.bincount(cells, counts.weights, len(design)), balls_of_cells(urn, keys)

    # Pairs with equal covariates act as one.
    live = np.flatnonzero(balls)
    distinct, kind = distinct_rows(*design[live].T)
    x, observed, balls = (
        design[live[distinct]],
        np.bincount(kind, observed[live]),
        np.bincount(kind, balls[live]),
    )
    spread = np.ptp(x, axis=0)
    scale = np.where(spread > 1e-12, spread, np.inf)
    x = (x - observed @ x / observed.sum()) / scale
    _refuse_collinear(x, names)
    _refuse_separating(x, observed > 0, names)
    coefficients, covariance = _newton(x, np.log(balls))

    coefficients, errors = (
        coefficients / scale,
        np.sqrt(np.diag(covariance) / observed.sum()) / scale,
    )
    exponents = design @ coefficients
    # Beyond this ratio a propensity is zero for every purpose, and the tails would overflow.
    odds = np.exp(np.clip(exponents - exponents[live].max(), -200, 0))
    return Fit(coefficients, errors, PairValues(keys, odds[:-1], odds[-1]), design)


def _newton(x: Array, log_balls: Array) -> tuple[Array, Array]:
    """Minimise log Σ balls · exp(x β). With x centred on the data, that is the whole likelihood."""
    coefficients = np.zeros(x.shape[1])
    for _ in range(2000):
        chances = softmax(log_balls + x @ coefficients)
        mean = chances @ x
        information = (x - mean).T * chances @ (x - mean)
        step = np.linalg.solve(information, -mean)
        if -mean @ step < 1e-22:
            return coefficients + step, np.linalg.inv(information)
        # A step of this length is sure to go downhill, and tends to Newton's own near the end.
        size = np.ptp(x @ step)
        coefficients += step * np.log1p(size) / size
    raise ValueError("the covariates are too nearly collinear or separating to fit. Drop one")


def _flat_directions(x: Array) -> Array:
    """The directions in which all rows of x are equal, as rows."""
    _, sizes, directions = np.linalg.svd(np.linalg.qr(x - x.mean(axis=0), mode="r"))
    flat: Array = directions[np.count_nonzero(sizes > 1e-7 * max(sizes.max(), 1)) :]
    return flat


def _involved(direction: Array, names: list[str]) -> list[str]:
    sizes = np.abs(direction)
    return [name for name, size in zip(names, sizes, strict=True) if size > 1e-5 * sizes.max()]


def _refuse_collinear(x: Array, names: list[str]) -> None:
    if len(flat := _flat_directions(x)):
        raise ValueError(
            f"the covariates {_involved(flat[0], names)} are collinear: a product of their powers "
            "is constant over the pairs, so their effects cannot be told apart. Drop one of them"
        )


def _refuse_separating(x: Array, has_edges: Array, names: list[str]) -> None:
    """No maximum exists if, in some direction, all edges lie on the pairs that are furthest."""
    if not len(flat := _flat_directions(x[has_edges])):
        return
    heights = x[~has_edges] @ flat.T
    found = linprog(heights.sum(axis=0), heights, np.zeros(len(heights)), bounds=(-1, 1))
    if found.fun < -1e-6:
        raise ValueError(
            f"the covariates {_involved(found.x @ flat, names)} separate the pairs: every edge "
            "lies where they are at an extreme, so a coefficient would be infinite. Drop one, or "
            "give the empty pairs no balls with xi="
        )
