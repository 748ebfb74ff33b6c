"""Observed counts, an urn and propensities: p-values, expectations and the likelihood."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from ..significance import wallenius
from ..significance.scored_links import ScoredLinks, with_absent
from ..significance.tails import Verdict, check_alternative, judge_counts
from ..significance.urn_tails import urn_split
from ..support.arrays import find_sorted, slices, sums_of_others
from ..support.notices import warn
from ..support.pairs import PAIRS_AT_ONCE, PairSpace
from ..support.sparse import Edges
from ..support.types import Array
from .pair_values import EQUAL, WIDEST_RATIO, Describe, PairValues, refuse_any
from .urn import FactoredUrn, GivenUrn, Urn, configuration_urn, degrees_of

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
        return configuration_urn(space, *degrees_of(space, counts))
    if xi.values.max(initial=0) > MOST_BALLS:
        raise ValueError(f"xi reaches {xi.values.max():g}. Scale it to below {MOST_BALLS:g}")
    urn = GivenUrn.of(space, xi.keys, xi.values)
    complaint = "has the count VALUE, more than the balls that xi gives it. Raise xi there"
    refuse_any(counts.weights > urn.balls(*counts[:2]), counts, describe, complaint)
    return urn


class Ensemble:
    """Pairs of equal propensity form a cell. The last cell holds all pairs that are not listed."""

    def __init__(
        self, counts: Edges, urn: Urn, describe: Describe, propensity: PairValues = EQUAL
    ) -> None:
        self.counts, self.urn, self.propensity = counts, urn, propensity
        self.space, self.draws = urn.space, float(counts.weights.sum())
        self.cell_urn = urn.grouped(propensity.groups) if propensity.groups else urn
        self.cell_balls = balls_of_cells(self.cell_urn, propensity.keys)
        odds = np.where(self.cell_balls > 0, np.append(propensity.values, propensity.default), 0)
        self.cell_odds = odds / (odds.max() or 1)
        self.is_equal = bool((self.cell_odds[self.cell_balls > 0] == 1).all())
        if (self.cell_odds[odds > 0] < 1 / WIDEST_RATIO).any():
            raise ValueError(
                f"the propensities run from {odds[odds > 0].min():g} to {odds.max():g}, more than "
                f"a factor of {WIDEST_RATIO:g} apart. Set the negligible ones to zero"
            )
        self._weight_elsewhere = sums_of_others(self.cell_balls * self.cell_odds)
        if not self.is_equal:
            complaint = "has the count VALUE, but propensity 0 makes it impossible. Raise that"
            refuse_any(self.odds(*counts[:2]) == 0, counts, describe, complaint)

    def cells(self, u: Array, v: Array) -> Array:
        if groups := self.propensity.groups:
            u, v = groups.rows[u], groups.columns[v]
        return find_sorted(self.propensity.keys, self.cell_urn.space.keys(u, v))

    def odds(self, u: Array, v: Array) -> Array:
        odds: Array = self.cell_odds[self.cells(u, v)]
        return odds

    @cached_property
    def _time(self) -> float:
        return wallenius.time_to_draw(self.draws, self.cell_balls, self.cell_odds)

    def expected(self, u: Array, v: Array) -> Array:
        balls = self.urn.balls(u, v)
        if self.is_equal:
            return balls * (self.draws / (self.urn.total or 1))
        return balls * -np.expm1(-self.odds(u, v) * self._time)

    def judge(self, edges: Edges, alternative: str, inclusive: bool = True) -> Verdict:
        check_alternative(alternative, inclusive)
        pieces = slices(len(edges.weights), PAIRS_AT_ONCE) or [slice(0)]
        parts = [self._judge(edges.take(part), alternative, inclusive) for part in pieces]
        signs = [part.sign for part in parts if part.sign is not None]
        log_p = np.concatenate([part.log_p for part in parts])
        return Verdict(log_p, np.concatenate(signs) if signs else None)

    def _judge(self, edges: Edges, alternative: str, inclusive: bool) -> Verdict:
        u, v, observed = edges
        balls = self.urn.balls(u, v)
        marked = np.maximum(balls, observed)
        others = np.maximum(self.urn.total - marked, 0)
        if self.urn.stocked_pairs == 1:
            others[balls > 0] = 0  # not whatever rounding left
        counts = observed if inclusive else observed + 1
        if self.is_equal:
            law = partial(urn_split, odds=1.0, draws=self.draws)
            return judge_counts(law, counts, (marked, others), alternative)
        # The published marginal: this pair against all others, pooled at their mean propensity.
        cells = self.cells(u, v)
        odds = self.cell_odds[cells]
        rivals = self._weight_elsewhere[cells] + odds * np.maximum(
            self.cell_balls[cells] - balls, 0
        )
        contested = (odds > 0) & (rivals > 0) & (others > 0)
        relative = np.ones(len(odds))
        np.divide(odds * (self.urn.total - balls), rivals, out=relative, where=contested)
        parameters = marked * (odds > 0), others * (rivals > 0), relative
        return judge_counts(partial(urn_split, draws=self.draws), counts, parameters, alternative)

    def score(self, alternative: str, inclusive: bool = True, alpha: float = 1.0) -> ScoredLinks:
        """Test the edges and, if too few can be significant, every absent pair that might be."""
        check_alternative(alternative, inclusive)
        edges = self.counts
        if alternative != "greater":
            roomy = 4 * self.draws <= self.urn.total
            few = alpha <= 0.5 and roomy and isinstance(self.urn, FactoredUrn)
            edges = with_absent(self.space, edges, self._likely_pairs() if few else None)
        verdict = self.judge(edges, alternative, inclusive)
        return ScoredLinks(edges, self.expected(*edges[:2]), verdict, self.space.size)

    def _likely_pairs(self) -> Iterator[tuple[Array, Array]]:
        """All pairs with P(X = 0) ≤ 1/2: in a roomy urn, P(X > 0) ≤ 2 m Ξ Ω / Σ Ξ Ω."""
        assert isinstance(self.urn, FactoredUrn)
        if not self.draws:
            return
        least = self.cell_balls @ self.cell_odds / (4 * self.draws)
        rows, columns = np.flatnonzero(self.urn.out), np.argsort(-self.urn.into)
        needed = least / self.urn.out[rows] / (1 if self.space.ordered else 2)
        counts = (-self.urn.into[columns]).searchsorted(-needed, "right")
        for u, v in self.space.among(rows, columns, counts):
            likely = self.urn.balls(u, v) * self.odds(u, v) >= least
            yield u[likely], v[likely]

    @cached_property
    def log_likelihood(self) -> float:
        u, v, observed = self.counts
        balls, cells = self.urn.balls(u, v), self.cells(u, v)
        drawn = np.bincount(cells, np.minimum(observed, balls), len(self.cell_balls))
        weight_left = float(np.maximum(self.cell_balls - drawn, 0) @ self.cell_odds)
        odds = self.cell_odds[cells]
        return wallenius.log_probability(observed, np.maximum(balls, observed), odds, weight_left)


def balls_of_cells(urn: Urn, keys: Array) -> Array:
    """The balls of each listed pair, and last those of all the others together."""
    balls = urn.balls(*urn.space.ends(keys))
    rest = max(urn.total - balls.sum(), 0) if np.count_nonzero(balls) < urn.stocked_pairs else 0
    return np.append(balls, float(rest))
