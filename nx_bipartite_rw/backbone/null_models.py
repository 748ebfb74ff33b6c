"""The table of null models, and the test of a projection's links against one."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ..ensemble.model import Ensemble, make_urn
from ..ensemble.pair_values import describe_cell
from ..projection.engine import Engine
from ..projection.gathering import gather
from ..projection.methods import METHODS
from ..projection.pruning import Pruning
from ..significance.corrections import ROUNDING, multiplier, significant
from ..significance.scored_links import BYTES_PER_SCORED_PAIR, ScoredLinks, with_absent
from ..significance.tails import check_alternative, judge_counts, verdict
from ..support.arrays import distinct_keys, offsets, ranges
from ..support.checks import check_choice, check_whole
from ..support.notices import warn
from ..support.pairs import PairSpace
from ..support.seeds import Seed
from ..support.sparse import Edges, binary
from ..support.types import Array
from . import fdsm
from .conditional import Conditional
from .fixed_margins import FixedColumn, FixedFill, FixedRow, Law
from .sdsm import StochasticDegrees

# Without trials=, fdsm aims at this many hits at the threshold, within about this many seconds.
HITS_AT_THRESHOLD, AFFORDABLE_SECONDS, FEWEST_TRIALS = 10, 600, 1000


@dataclass(frozen=True)
class Question:
    """What is asked of a null. With ``only_this_level``, no other alpha will be tried."""

    alternative: str = "greater"
    alpha: float = 0.01
    correction: str | None = "fdr_bh"
    only_this_level: bool = False
    trials: int | None = None
    seed: Seed = None
    workers: int | None = None
    progress: bool = False

    @property
    def highest_alpha(self) -> float:
        return self.alpha if self.only_this_level else 1


def _by_classes(
    make_law: Callable[[csr_array], Law],
    A: csr_array,
    space: PairSpace,
    edges: Edges,
    question: Question,
) -> ScoredLinks:
    law = make_law(A)
    if question.alternative != "greater":
        edges = with_absent(
            space, edges, _likely_pairs(law) if question.highest_alpha <= 0.5 else None
        )
    if not len(edges.weights):
        nothing = np.empty(0)
        return ScoredLinks(
            edges, nothing, verdict(nothing, nothing, question.alternative), space.size
        )
    span = int(law.classes.max()) + 1
    of_classes = PairSpace((span, span), ordered=False, loops=True)
    classes = law.classes[edges.sources], law.classes[edges.targets]
    pairs, pair = distinct_keys(of_classes.keys(*classes), span * span)
    counts = int(edges.weights.max(initial=0)) + 1
    cases, case = distinct_keys(pair * counts + edges.weights, len(pairs) * counts)
    ends = of_classes.ends(pairs)
    parameters = tuple(end[cases // counts] for end in ends)
    judged = judge_counts(law.split, cases % counts, parameters, question.alternative)
    return ScoredLinks(edges, law.mean(*ends)[pair], judged.take(case), space.size)


def _likely_pairs(law: Law) -> Iterator[tuple[Array, Array]]:
    """All pairs with P(X = 0) ≤ 1/2. That takes a mean of 1/2; less is asked, to be safe."""
    members, sizes = np.argsort(law.classes), np.bincount(law.classes)
    starts = offsets(sizes)
    for a, b in PairSpace((len(sizes), len(sizes)), ordered=False, loops=True).all_pairs():
        likely = (a != b) | (sizes[a] > 1)
        likely[likely] = law.mean(a[likely], b[likely]) >= 0.3
        a, b = a[likely], b[likely]
        u, partners = members[ranges(starts[a], sizes[a])], b.repeat(sizes[a])
        u, v = u.repeat(sizes[partners]), members[ranges(starts[partners], sizes[partners])]
        yield u[u != v], v[u != v]


def _ghype(A: csr_array, space: PairSpace, edges: Edges, question: Question) -> ScoredLinks:
    model = Ensemble(edges, make_urn(space, edges, None, describe_cell), describe_cell)
    return model.score(question.alternative, alpha=question.highest_alpha)


def _fdsm(A: csr_array, space: PairSpace, edges: Edges, question: Question) -> ScoredLinks:
    # The conditional null foretells which pairs matter and how many will be significant.
    forecast = _by_classes(Conditional, A, space, edges, question)
    trials = _planned_trials(A, forecast, question)
    *tails, mean = fdsm.sample_tails(
        A, forecast.edges, trials, question.seed, question.workers, question.progress
    )
    judged = verdict(tails[0], tails[1], question.alternative)
    return ScoredLinks(forecast.edges, mean, judged, space.size, trials)


def _planned_trials(A: csr_array, forecast: ScoredLinks, question: Question) -> int:
    alpha, correction, links = question.alpha, question.correction, len(forecast.expected)
    if not links:
        return question.trials or 1

    def trials_to_keep(kept: int) -> int:
        """The fewest at which that many links, if no shuffle ever matches them, are significant."""
        rank = kept if correction in ("fdr", "fdr_bh", "fdr_by") else 1
        sides = 2 if question.alternative == "two-sided" else 1
        factor = sides * float(multiplier(rank, forecast.tests, correction))
        return math.ceil(factor / alpha * (1 - ROUNDING)) - 1

    foreseen = len(significant(forecast.verdict.log_p, forecast.tests, alpha, correction)[0])
    needed = trials_to_keep(max(foreseen, 1))
    level = f"alpha={alpha:g}" + (
        f" after {correction} for {forecast.tests:,} tests" if correction else ""
    )
    remedy = "use null='conditional', which needs no sampling"
    if question.trials is None:
        affordable = int(AFFORDABLE_SECONDS / fdsm.seconds_per_trial(A, links))
        if needed > affordable:
            raise ValueError(
                f"fdsm needs at least {needed:,} trials to reach {level}, and only {affordable:,} "
                f"take under {AFFORDABLE_SECONDS} s. Pass trials= to run that long, or {remedy}"
            )
        return max(min(max(HITS_AT_THRESHOLD * needed, FEWEST_TRIALS), affordable), 1)
    if question.only_this_level and question.trials < needed:
        message = (
            f"trials={question.trials} is too few to reach {level}. Pass at least {needed:,}, "
            f"or {remedy}"
        )
        if question.trials < trials_to_keep(links):
            raise ValueError(message)
        warn(message)  # it could still be reached, if far more links are significant than foreseen
    return question.trials


NULLS: dict[str, Callable[[csr_array, PairSpace, Edges, Question], ScoredLinks]] = {
    "conditional": partial(_by_classes, Conditional),
    "fdsm": _fdsm,
    "sdsm": partial(_by_classes, StochasticDegrees),
    "ghype": _ghype,
    "fixedrow": partial(_by_classes, FixedRow),
    "fixedcol": partial(_by_classes, FixedColumn),
    "fixedfill": partial(_by_classes, FixedFill),
}


def score_projection(A: csr_array, null: str, question: Question) -> ScoredLinks:
    """Test the number of shared neighbours of each pair of rows. Weights are ignored."""
    check_choice("null", null, NULLS)
    check_alternative(question.alternative)
    if question.trials is not None:
        if null != "fdsm":
            raise ValueError(f"null={null!r} does not sample. Leave trials out, or use null='fdsm'")
        question = replace(question, trials=check_whole("trials", question.trials))
    A, size = binary(A), A.shape[0]
    shared = gather(
        Engine(METHODS["count"].product(A), Pruning(triangle=True)),
        BYTES_PER_SCORED_PAIR,
        workers=question.workers,
        progress=question.progress,
        remedy="Every link must be tested: drop the largest hubs, or prune with project instead",
    )
    edges = Edges.of(shared._replace(data=shared.data.astype(np.int64)).to_sorted_csr(size))
    space = PairSpace((size, size), ordered=False, loops=False)
    return (NULLS[null] if size > 1 else _ghype)(A, space, edges, question)
