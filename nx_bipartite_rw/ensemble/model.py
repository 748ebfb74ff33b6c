"""Observed counts, an urn and propensities: p-values, expectations and the likelihood."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..significance import wallenius
from ..significance.scored_links import ScoredLinks, with_absent
from ..significance.tails import Verdict, check_alternative, judge_counts
from ..significance.urn_tails import urn_split
from ..support.arrays import slices, sums_of_others
from ..support.notices import warn
from ..support.pairs import PAIRS_AT_ONCE, PairSpace
from ..support.sparse import Edges
from ..support.types import Array
from .cells import BlockCells, Cells
from .likely_pairs import likely_pairs
from .pair_values import WIDEST_RATIO, Describe, PairValues, refuse_any
from .urn import FactoredUrn, GivenUrn, Urn, configuration_urn

MOST_DRAWS = 1e15
MOST_BALLS = 1e40


def checked_counts(space: PairSpace, edges: Edges, describe: Describe) -> Array:
    """Which of the edges the model takes. Anything but counts is refused."""
    refuse_any(
        edges.weights != np.rint(edges.weights),
        edges,
        describe,
        "has the weight VALUE, but the ensemble is a model of counts. For the links of a "
        "projection use projection_backbone, and for other real weights disparity_filter",
    )
    if edges.weights.max(initial=0) > MOST_DRAWS or edges.weights.sum() > MOST_DRAWS:
        raise ValueError(
            f"the counts add up to more than {MOST_DRAWS:g}, which double precision cannot count. "
            "For weights that are not counts of events, use disparity_filter"
        )
    present = edges.weights > 0
    loops = present & (edges.sources == edges.targets)
    if not space.loops and loops.any():
        first = int(edges.sources[np.argmax(loops)])
        warn(
            f"{loops.sum()} self-loop(s), such as {describe(first, first)}, are left out of the "
            "model and the result. Pass self_loops=True to keep them"
        )
    return present & space.admits(edges.sources, edges.targets)


def make_urn(space: PairSpace, counts: Edges, xi: PairValues | None, describe: Describe) -> Urn:
    if xi is None:
        return configuration_urn(space, counts)
    if xi.values.max(initial=0) > MOST_BALLS:
        raise ValueError(f"xi reaches {xi.values.max():g}. Scale it to below {MOST_BALLS:g}")
    urn = GivenUrn.of(space, xi.keys, xi.values)
    complaint = "has the count VALUE, more than the balls that xi gives it. Raise xi there"
    refuse_any(counts.weights > urn.balls(*counts[:2]), counts, describe, complaint)
    return urn


class Propensity(NamedTuple):
    """Ω for each cell."""

    cells: Cells | BlockCells
    odds: Array


def check_propensity(odds: Array, at_counts: Array, counts: Edges, describe: Describe) -> None:
    """``odds`` are those of all pairs with balls."""
    if (odds[odds > 0] < odds.max(initial=0) / WIDEST_RATIO).any():
        raise ValueError(
            f"the propensities run from {odds[odds > 0].min():g} to {odds.max():g}, more than "
            f"a factor of {WIDEST_RATIO:g} apart. Set the negligible ones to zero"
        )
    complaint = "has the count VALUE, but propensity 0 makes it impossible. Raise that"
    refuse_any(at_counts == 0, counts, describe, complaint)


class Ensemble:
    """Counts under an urn and its propensities. Pairs with propensity 0 are out of both."""

    def __init__(
        self, counts: Edges, urn: Urn, describe: Describe, propensity: Propensity | None = None
    ) -> None:
        self.counts, self.urn, self.space = counts, urn, urn.space
        self.draws = float(counts.weights.sum())
        self.cells, odds = propensity or Propensity(Cells(urn.space), np.ones(1))
        balls = self.cells.balls(urn)
        if propensity:
            check_propensity(odds[balls > 0], odds[self.cells.of(*counts[:2])], counts, describe)
        self.propensity = odds / (odds[balls > 0].max(initial=0) or 1)
        self.cell_balls, self.cell_odds = balls * (odds > 0), self.propensity * (balls > 0)
        self.is_whole = bool((odds[balls > 0] > 0).all())
        self.is_equal = bool((self.cell_odds[self.cell_balls > 0] == 1).all())
        self.total = urn.total if self.is_whole else float(self.cell_balls.sum())
        self._weight_elsewhere = sums_of_others(self.cell_balls * self.cell_odds)

    def odds(self, u: Array, v: Array) -> Array:
        odds: Array = self.cell_odds[self.cells.of(u, v)]
        return odds

    def balls(self, u: Array, v: Array) -> Array:
        balls = self.urn.balls(u, v)
        return balls if self.is_whole else balls * (self.odds(u, v) > 0)

    @cached_property
    def tests(self) -> int:
        if self.propensity.all():
            return self.space.size
        return int(self.cells.pairs()[self.propensity > 0].sum())

    @cached_property
    def stocked_pairs(self) -> int:
        if self.is_whole:
            return self.urn.stocked_pairs
        return int(self.cells.pairs(self.urn)[self.propensity > 0].sum())

    @cached_property
    def _time(self) -> float:
        return wallenius.time_to_draw(self.draws, self.cell_balls, self.cell_odds)

    @cached_property
    def fill(self) -> Array:
        """The share of each cell's balls that is expected to be drawn (E6)."""
        if self.is_equal:
            return self.cell_odds * (self.draws / (self.total or 1))
        return -np.expm1(-self.cell_odds * self._time)

    def expected(self, u: Array, v: Array) -> Array:
        expected: Array = self.urn.balls(u, v) * self.fill[self.cells.of(u, v)]
        return expected

    def judge(self, edges: Edges, alternative: str, inclusive: bool = True) -> Verdict:
        check_alternative(alternative, inclusive)
        pieces = slices(len(edges.weights), PAIRS_AT_ONCE) or [slice(0)]
        parts = [self._judge(edges.take(part), alternative, inclusive) for part in pieces]
        signs = [part.sign for part in parts if part.sign is not None]
        log_p = np.concatenate([part.log_p for part in parts])
        return Verdict(log_p, np.concatenate(signs) if signs else None)

    def _judge(self, edges: Edges, alternative: str, inclusive: bool) -> Verdict:
        u, v, observed = edges
        balls = self.balls(u, v)
        marked = np.maximum(balls, observed)
        others = np.maximum(self.total - marked, 0)
        if self.stocked_pairs == 1:
            others[balls > 0] = 0  # not whatever rounding left
        counts = observed if inclusive else observed + 1
        if self.is_equal:
            law = partial(urn_split, odds=1.0, draws=self.draws)
            return judge_counts(law, counts, (marked, others), alternative)
        # E7: this pair against all others, pooled at their mean propensity.
        cells = self.cells.of(u, v)
        odds = self.cell_odds[cells]
        rivals = self._weight_elsewhere[cells] + odds * np.maximum(
            self.cell_balls[cells] - balls, 0
        )
        contested = (odds > 0) & (rivals > 0) & (others > 0)
        relative = np.ones(len(odds))
        np.divide(odds * (self.total - balls), rivals, out=relative, where=contested)
        parameters = marked * (odds > 0), others * (rivals > 0), relative
        return judge_counts(partial(urn_split, draws=self.draws), counts, parameters, alternative)

    def score(self, alternative: str, inclusive: bool = True, alpha: float = 1.0) -> ScoredLinks:
        """Test the edges and, if too few can be significant, every absent pair that might be."""
        check_alternative(alternative, inclusive)
        edges = self.counts
        if alternative != "greater":
            roomy = 4 * self.draws <= self.total
            few = alpha <= 0.5 and roomy and isinstance(self.urn, FactoredUrn)
            edges = with_absent(self.space, edges, self._likely_pairs() if few else None)
            if self.tests < self.space.size:
                edges = edges.take(self.propensity[self.cells.of(*edges[:2])] > 0)
        verdict = self.judge(edges, alternative, inclusive)
        return ScoredLinks(edges, self.expected(*edges[:2]), verdict, self.tests)

    def _likely_pairs(self) -> Iterator[tuple[Array, Array]]:
        """All pairs with P(X = 0) ≤ 1/2: in a roomy urn, P(X > 0) ≤ 2 m Ξ Ω / Σ Ξ Ω."""
        assert isinstance(self.urn, FactoredUrn)
        if self.draws:
            least = float(self.cell_balls @ self.cell_odds) / (4 * self.draws)
            yield from likely_pairs(self.urn, self.cells, self.cell_odds, least)

    @cached_property
    def log_likelihood(self) -> float:
        u, v, observed = self.counts
        balls, cells = self.urn.balls(u, v), self.cells.of(u, v)
        drawn = np.bincount(cells, np.minimum(observed, balls), len(self.cell_balls))
        weight_left = float(np.maximum(self.cell_balls - drawn, 0) @ self.cell_odds)
        odds = self.cell_odds[cells]
        return wallenius.log_probability(observed, np.maximum(balls, observed), odds, weight_left)

    @cached_property
    def deviance(self) -> float:
        u, v, observed = self.counts
        return 2 * float(observed @ np.log(observed / self.expected(u, v)))

    @cached_property
    def pearson(self) -> tuple[float, float]:
        """Σ (y − μ)² / μ over all pairs, and the same less Σ (y − μ) / μ (E17, E18)."""
        u, v, observed = self.counts
        ratios = observed / self.expected(u, v)
        plain = float(ratios @ observed) - self.draws
        return max(plain, 0.0), float(ratios @ (observed - 1)) - self.draws + self.stocked_pairs
