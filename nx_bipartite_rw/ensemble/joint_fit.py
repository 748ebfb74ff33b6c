"""Node factors and coefficients, fitted together: μ_uv = a_u b_v base_uv exp(x_uv β) (E8)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs
from scipy.sparse.linalg import LinearOperator, cg

from ..support.sparse import Edges
from ..support.types import Array
from .cells import Cells
from .urn import degrees_of

MOST_STEPS, MOST_HALVINGS, MOST_CG_STEPS = 500, 60, 500
# The relative error of the degrees that is aimed at, and the one that will do if rounding bars it.
TOLERANCE, ACCEPTED = 1e-9, 1e-5
# Small systems are factorised at once, and middling ones when they prove to be solved often.
FEW_EFFECTS, MOST_EFFECTS, OFTEN = 150, 1500, 6
# Node effects are not unique, as a constant can move from rows to columns. This picks one set.
RIDGE = 1e-11
COLLINEAR = 1e-7
# A smaller share of a covariate's moments is lost in rounding when node effects are taken off.
ROUNDING = 1e-12


class Point(NamedTuple):
    a: Array
    b: Array
    coefficients: Array


@dataclass(frozen=True)
class Design:
    """Sums run over the whole matrix, so an unordered pair counts twice and a = b."""

    cells: Cells
    counts: Edges
    base: Array
    x: Array  # a row for each cell, and a column for each name
    names: list[str]
    solved: bool  # whether each node has an effect of its own, or all share one

    @cached_property
    def effects(self) -> tuple[Array, Array, int]:
        """The effect of each row and of each column, and their number."""
        (rows, columns), ordered = self.cells.space.shape, self.cells.space.ordered
        if not self.solved:
            return np.zeros(rows, np.intp), np.zeros(columns, np.intp), 1
        return np.arange(rows), np.arange(columns) + rows * ordered, rows + columns * ordered

    def gather(self, rows: Array, columns: Array) -> Array:
        """Add up values of rows and of columns by effect."""
        if not self.solved:
            return np.array([rows.sum() + columns.sum()])
        return np.append(rows, columns) if self.cells.space.ordered else rows + columns

    def margins(self, matrix: Array, a: Array, b: Array) -> Array:
        """The row and column sums of a_u matrix_uv b_v, by effect."""
        rows = a * (matrix @ b)
        return self.gather(rows, b * (matrix.T @ a) if self.cells.space.ordered else rows)

    @cached_property
    def targets(self) -> tuple[Array, Array]:
        """The observed degrees and Σ x y: the fit's sufficient statistics."""
        space, (u, v, weights) = self.cells.space, self.counts
        sums = weights @ self.x[self.cells.of(u, v)] * (1 if space.ordered else 2)
        return self.gather(*degrees_of(space, self.counts)), sums

    def odds(self, coefficients: Array) -> Array:
        odds: Array = self.base * np.exp(np.minimum(self.x @ coefficients, 300))
        return odds


class Information:
    """The likelihood's curvature at a point, with node effects projected out of ``free`` (E10)."""

    def __init__(self, design: Design, point: Point, free: Array) -> None:
        self.design, self.point, self.x = design, point, design.x[:, free]
        self._solves = 0
        self.odds = design.odds(point.coefficients)
        self.matrix = design.cells.matrix(self.odds)
        self.degrees = design.margins(self.matrix, point.a, point.b)

    @cached_property
    def masses(self) -> Array:
        masses: Array = self.design.cells.sums(*self.point[:2]) * self.odds
        return masses

    @cached_property
    def cross(self) -> Array:
        """The margins of μ x, with a column for each covariate."""
        design, (a, b, _) = self.design, self.point
        margins = [design.margins(design.cells.matrix(self.odds * x), a, b) for x in self.x.T]
        return np.reshape(margins, (len(margins), len(self.degrees))).T

    @cached_property
    def absorbed(self) -> Array:
        """The node effects that come nearest to each covariate."""
        return np.reshape([self.solve_nodes(x) for x in self.cross.T], self.cross.T.shape).T

    @cached_property
    def moments(self) -> Array:
        moments: Array = self.x.T * self.masses @ self.x if self.x.shape[1] else np.zeros((0, 0))
        return moments

    @cached_property
    def profile(self) -> Array:
        """The information on the coefficients that is left beside the node effects."""
        left: Array = self.moments - self.cross.T @ self.absorbed
        if self.design.solved:  # around a heavy hub, the ridge's share would pass for information
            left -= RIDGE * (self.absorbed.T * self.degrees) @ self.absorbed
        return np.asarray((left + left.T) / 2)

    @cached_property
    def _inverse(self) -> Array:
        sizes = np.sqrt(np.maximum(np.diag(self.moments), 1e-300))
        scale = np.outer(sizes, sizes)
        return np.asarray(np.linalg.pinv(self.profile / scale) / scale) if len(sizes) else scale

    def solve(
        self, nodes: Array, covariates: Array, rtol: float = 1e-9, atol: float = 0
    ) -> tuple[Array, Array]:
        coefficients = self._inverse @ (covariates - nodes @ self.absorbed)
        return self.solve_nodes(nodes, rtol, atol) - self.absorbed @ coefficients, coefficients

    def solve_nodes(self, margins: Array, rtol: float = 1e-11, atol: float = 0) -> Array:
        """``atol`` is on the scale of a covariate's norm under the weights μ."""
        scale, (a, b, _) = self._scale, self.point
        if not self.design.solved:
            return np.asarray(margins * scale**2 / 2)
        self._solves += 1
        if (len(scale) <= FEW_EFFECTS or self._solves > OFTEN) and self._factor is not None:
            solution: Array = dpotrs(self._factor, margins * scale)[0] * scale
            return solution
        ordered, rows, columns = self.design.cells.space.ordered, *self.design.effects[:2]
        left, right, reverse = a * scale[rows], b * scale[columns], self.matrix.T

        def times(x: Array) -> Array:
            if not ordered:
                return np.asarray(x * (1 + RIDGE) + 2 * left * (self.matrix @ (right * x)))
            across = self.matrix @ (right * x[len(a) :]), reverse @ (left * x[: len(a)])
            return np.asarray(x * (1 + RIDGE) + np.append(left * across[0], right * across[1]))

        # An unfinished solve still goes downhill, and the fit checks its own result.
        system = LinearOperator((len(scale), len(scale)), times, dtype=float)
        solution = cg(system, margins * scale, rtol=rtol, atol=atol, maxiter=MOST_CG_STEPS)[0]
        solution *= scale
        return solution

    @cached_property
    def _scale(self) -> Array:
        scale: Array = 1 / np.sqrt(np.where(self.degrees > 0, self.degrees, np.inf))
        return scale

    @cached_property
    def _factor(self) -> Array | None:
        (rows, columns, size), (a, b, _) = self.design.effects, self.point
        if size > MOST_EFFECTS or not self.design.cells.dense:
            return None
        block = self.matrix * np.outer(a * self._scale[rows], b * self._scale[columns])
        system = np.eye(size) * (1 + RIDGE)
        system[: len(a), size - len(b) :] += block * (1 if self.design.cells.space.ordered else 2)
        factor, failed = dpotrf(system)  # Cholesky's, from the upper half
        return None if failed else np.asarray(factor)


def maximise(design: Design, point: Point, free: Array) -> Information:
    """Newton's method on the node effects and the ``free`` coefficients, from ``point``."""
    (degrees, sums), (rows, columns, _) = design.targets, design.effects
    present, names = degrees > 0, [design.names[at] for at in np.flatnonzero(free)]
    error, moves = np.inf, np.zeros(0)
    for _ in range(MOST_STEPS):
        here, (a, b, coefficients) = Information(design, point, free), point
        if not (here.degrees[present] > 0).all():
            error = np.inf
            break
        misfit = np.zeros(len(degrees))
        misfit[present] = np.log(degrees[present] / here.degrees[present])
        error = np.abs(misfit).max()
        if error > 0.5:  # far away, scaling is surer and cheaper than Newton's step
            point = Point(a * np.exp(misfit / 2)[rows], b * np.exp(misfit / 2)[columns], point[2])
            continue
        if error < TOLERANCE and not names:
            return here
        slopes = degrees - here.degrees, sums[free] - (here.masses @ here.x if names else 0)
        nodes, step = here.solve(*slopes, rtol=1e-6)
        moves = np.abs(step) / (1 + 1e-3 * np.abs(coefficients[free]))
        if error < TOLERANCE and moves.max() < 1e-9:
            return here
        no_gain = 1e-7 + ROUNDING * (step @ here.moments @ step)
        if slopes[0] @ nodes + slopes[1] @ step < no_gain and moves.max(initial=0) > 0.1:
            raise ValueError(
                f"the covariates {involved(step, names)} separate the pairs: every edge lies "
                "where they are at an extreme, so a coefficient would be infinite. Drop one, or "
                "give the empty pairs no balls with xi="
            )
        point = _downhill(here, free, nodes, step)
        if point is here.point:
            break
    if error < ACCEPTED and moves.max(initial=0) < ACCEPTED:
        return here
    raise ValueError(
        f"the fit did not settle within {MOST_STEPS} steps. Propensities or covariates that "
        "span many orders of magnitude cause this: narrow them, or hold Ξ fixed with xi="
    )


def _downhill(here: Information, free: Array, nodes: Array, step: Array) -> Point:
    """Halve a step until it raises the likelihood. If none does, stay."""
    design, (a, b, start) = here.design, here.point
    (degrees, sums), (rows, columns, _) = design.targets, design.effects
    total, gain = here.degrees.sum() / 2, degrees @ nodes + sums[free] @ step
    size = 5 / max(np.abs(nodes).max(), np.abs(step).max(initial=0), 5)
    for _ in range(MOST_HALVINGS):
        coefficients, factors = start.copy(), np.exp(size * nodes)
        coefficients[free] += size * step
        point = Point(a * factors[rows], b * factors[columns], coefficients)
        matrix = design.cells.matrix(design.odds(coefficients)) if len(step) else here.matrix
        if point.a @ (matrix @ point.b) - total - size * gain <= 1e-12 * total:
            return point
        size /= 2
    return here.point


def involved(direction: Array, names: list[str]) -> list[str]:
    sizes = np.abs(direction)
    return [name for name, size in zip(names, sizes, strict=True) if size > 1e-3 * sizes.max()]


def flat_directions(here: Information) -> Array:
    """As rows, the mixtures of covariates that the node effects already hold."""
    sizes = np.sqrt(np.maximum(np.diag(here.moments), 1e-300))
    values, vectors = np.linalg.eigh(here.profile / np.outer(sizes, sizes))
    flat: Array = vectors.T[values < COLLINEAR]
    return flat
