"""Errors, intervals and p-values of a regression's coefficients, all from one test."""

from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from ..support.types import Array
from .fitting import Estimate, Specification
from .joint_fit import maximise
from .permutations import TIE
from .scores import relabelled_scores, score

# An interval has no end if none is found before the links' rates have shifted by e to this power.
FURTHEST = 20.0
MOST_DOUBLINGS = 60


class ModelErrors:
    """Wald's, from the likelihood's curvature. They take contacts to be independent."""

    def __init__(self, model: Specification, estimate: Estimate) -> None:
        self._model, (self._best, self._scales) = model, estimate
        self.values: Array = self._best.point.coefficients / self._scales
        orders = 1 if model.space.ordered else 2
        self._spreads = np.sqrt(orders * np.diag(np.linalg.inv(self._best.profile)))

    def errors(self) -> Array:
        errors: Array = self._spreads / self._scales
        return errors

    def p_values(self) -> Array:
        p_values: Array = 2 * ndtr(-np.abs(self.values / self.errors()))
        return p_values

    def intervals(self, alpha: float) -> Array:
        intervals: Array = self.values[:, None] + np.outer(self.errors(), [1, -1]) * ndtri(
            alpha / 2
        )
        return intervals


class RobustErrors(ModelErrors):
    """The robust score test against relabelled nodes (E14), and its inversion (E15)."""

    def __init__(self, model: Specification, estimate: Estimate, trials: int, seed: int) -> None:
        super().__init__(model, estimate)
        self._trials, self._seed, self._terms = trials, seed, list(model.covariates.values())
        self._known: dict[tuple[int, float], float] = {}

    def errors(self) -> Array:
        """The way to the 95% interval's end on the side of zero, in units of 1.96."""
        ends = np.where(self.values > 0, *self.intervals(0.05).T)
        errors: Array = np.abs(self.values - ends) / ndtri(0.975)
        return errors

    def p_values(self) -> Array:
        observed = np.array([self._statistic(at, 0.0) for at in range(len(self._terms))])
        tails = [~(self._tails[side] - side * observed < -TIE) for side in (1, -1)]
        p_values: Array = 2 * (np.sum(tails, axis=1).min(axis=0) + 1) / (self._trials + 1)
        return np.minimum(p_values, 1)

    def intervals(self, alpha: float) -> Array:
        rank = int(alpha * (self._trials + 1) / 2 + TIE)
        ends = np.tile([-np.inf, np.inf], (len(self._terms), 1))
        for column, side in enumerate((1, -1) if rank else ()):
            for at, critical in enumerate(self._tails[side][-rank]):
                if critical < np.inf:
                    ends[at, column] = self._end(at, side * (critical + TIE)) / self._scales[at]
        return ends

    @cached_property
    def _tails(self) -> dict[int, Array]:
        """For each side, the sorted reference values times that side (E14)."""
        rng, tails = np.random.default_rng(self._seed), {}
        values = relabelled_scores(self._best, self._terms, self._model.two_mode, self._trials, rng)
        best = enumerate(self._best.point.coefficients.tolist())
        centres = np.array([self._statistic(at, value) for at, value in best])
        for side in 1, -1:
            # A relabelling that changes nothing counts as extreme on both sides.
            ranked = np.sort(np.fmin(side * values, np.inf), axis=0)
            # What no relabelling moves, such as a lack of loops, pushes all values to one side.
            # The test would then reject the estimate itself.
            tails[side] = ranked + np.fmax(side * centres - ranked[3 * len(ranked) // 4], 0)
        return tails

    def _statistic(self, at: int, value: float) -> float:
        """The test of the hypothesis that one scaled coefficient has this value."""
        if (at, value) not in self._known:
            start, free = self._best.point, np.arange(len(self._terms)) != at
            coefficients = np.where(free, start.coefficients, value)
            rest = maximise(self._best.design, start._replace(coefficients=coefficients), free)
            self._known[at, value] = score(rest, self._terms[at], self._model.two_mode)
        return self._known[at, value]

    def _end(self, at: int, critical: float) -> float:
        """Where the statistic, which falls as the value rises, reaches ``critical``."""
        best = float(self._best.point.coefficients[at])
        way = -1 if critical > np.nan_to_num(self._statistic(at, best)) else 1

        def beyond(value: float) -> float:
            gap = way * (critical - self._statistic(at, value))
            return -1.0 if np.isnan(gap) else gap  # without information nothing is rejected

        # Zero is a stop on the way, so that the interval and the p-value cannot disagree.
        rejects_zero = way * best < 0 and beyond(0.0) >= 0
        inner = 0.0 if way * best < 0 and not rejects_zero else best
        reach = abs(inner - best) + 1.5 * (abs(critical) + 0.1) * self._spreads[at]
        for _ in range(MOST_DOUBLINGS):
            outer = 0.0 if rejects_zero and reach >= abs(best) else best + way * reach
            if outer and reach > FURTHEST + abs(best):
                break
            try:
                if beyond(outer) >= 0:
                    tolerance = 1e-3 * min(reach, abs(best) or reach)
                    end = brentq(beyond, inner, outer, xtol=tolerance)
                    return float(end or (-way * tolerance if rejects_zero else way * tolerance))
            except ValueError:  # so far out that the other parameters have no maximum
                if rejects_zero:
                    raise
                break
            inner, reach = outer, 2.5 * reach
        return way * np.inf
