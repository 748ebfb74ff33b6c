"""The fixed degree sequence model: Monte Carlo over curveball shuffles."""

import math
from dataclasses import replace
from threading import Event

import numpy as np
from scipy.sparse import csr_array

from ..projection.engine import Engine
from ..projection.formulas import plain
from ..projection.looking_up import weights_at
from ..projection.product import Product
from ..projection.pruning import Pruning
from ..significance.corrections import ROUNDING, multiplier, significant
from ..significance.scored_links import ScoredLinks, joined_links
from ..significance.tails import verdict
from ..support.arrays import slices
from ..support.memory import require_room
from ..support.notices import warn
from ..support.parallel import ordered_map, thread_count
from ..support.seeds import generator
from ..support.sparse import Edges, column_sums
from ..support.types import Array
from .case_scores import CaseScores
from .conditional import Conditional
from .curveball import FIRST_SWEEPS, shuffles
from .question import Question

# Without trials=, aim at this many hits at the threshold, within about this many seconds.
HITS_AT_THRESHOLD, AFFORDABLE_SECONDS, FEWEST_TRIALS = 10, 600, 1000
BYTES_PER_PAIR, BYTES_PER_PAIR_AND_THREAD = 90, 120
# Pairs looked up between two checks for Ctrl-C.
PAIRS_AT_ONCE = 1 << 20
SAMPLES_PER_CHAIN = 200
# Chains of a small matrix run side by side, up to this many cells in all.
CELLS_AT_ONCE = 1 << 16


def score(A: csr_array, question: Question) -> ScoredLinks:
    # The conditional null foretells which pairs matter and how many will be significant.
    census = replace(question, only_this_level=False).census(Conditional(A), A)
    forecast = CaseScores.of(census, question.workers, question.progress)
    # P(X = 0) ≤ 1/2 takes a mean of 1/2; less is asked, to be safe.
    hopeful = (forecast.cases.shared > 0) | (forecast.expected >= 0.3)
    cases = np.flatnonzero(hopeful | (question.highest_alpha > 0.5))
    size = int(forecast.repeats[cases].sum())
    trials = _planned_trials(A, forecast, size, question)
    require_room(
        size * (BYTES_PER_PAIR + BYTES_PER_PAIR_AND_THREAD * thread_count(question.workers)),
        f"sampling {size:,} pairs",
        "Use null='conditional', which needs no sampling",
    )
    pairs = links = joined_links(forecast.links(cases))[0]
    if (among := question.among) is not None:
        pairs = Edges(among[links.sources], among[links.targets], links.weights)
    *tails, mean = sample_tails(
        A, pairs, trials, question.seed, question.workers, question.progress
    )
    judged = verdict(tails[0], tails[1], question.alternative)
    return ScoredLinks(links, mean, judged, forecast.tests, trials)


def _planned_trials(A: csr_array, forecast: CaseScores, links: int, question: Question) -> int:
    alpha, correction = question.alpha, question.correction
    if not links:
        return question.trials or 1

    def trials_to_keep(kept: int) -> int:
        """The fewest at which that many links, if no shuffle ever matches them, are significant."""
        rank = kept if correction in ("fdr", "fdr_bh", "fdr_by") else 1
        sides = 2 if question.alternative == "two-sided" else 1
        factor = sides * float(multiplier(rank, forecast.tests, correction))
        return math.ceil(factor / alpha * (1 - ROUNDING)) - 1

    repeats = forecast.repeats
    foreseen = significant(forecast.verdict.log_p, forecast.tests, alpha, correction, repeats)[0]
    needed = trials_to_keep(max(int(repeats[foreseen].sum()), 1))
    level = f"alpha={alpha:g}" + (
        f" after {correction} for {forecast.tests:,} tests" if correction else ""
    )
    remedy = "use null='conditional', which needs no sampling"
    if question.trials is None:
        affordable = int(AFFORDABLE_SECONDS / seconds_per_trial(A, links))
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


def seconds_per_trial(A: csr_array, pairs: int) -> float:
    """A rough cost, from sizes alone, so that plans do not depend on the machine."""
    return float(1.5e-7 * A.nnz + 2e-9 * (column_sums(A) ** 2).sum() + 1e-8 * pairs)


def sample_tails(
    A: csr_array, pairs: Edges, trials: int, seed: int, workers: int | None, progress: bool
) -> tuple[Array, Array, Array]:
    """log P(X ≥ observed), log P(X ≤ observed) and the mean. The data count as one more trial."""
    chains = CELLS_AT_ONCE // max(A.nnz, len(pairs.weights), *A.shape, 1)
    chains = max(1, min(chains, trials // FIRST_SWEEPS))
    parts = slices(trials, chains * SAMPLES_PER_CHAIN)
    seeds = generator(seed).integers(2**63, size=len(parts))
    tasks = [(part.stop - part.start, own) for part, own in zip(parts, seeds, strict=True)]
    total = np.zeros((3, len(pairs.weights)))
    stopped = Event()  # a chain is long, and must not run on after Ctrl-C
    try:
        for tally in ordered_map(
            lambda task: _tally(A, pairs, chains, *task, stopped),
            tasks,
            workers=workers,
            progress=progress,
        ):
            total += tally
    finally:
        stopped.set()
    at_least, at_most = np.log((total[:2] + 1) / (trials + 1))
    return at_least, at_most, total[2] / trials


def _tally(
    A: csr_array, pairs: Edges, chains: int, trials: int, seed: int, stopped: Event
) -> Array:
    rows, columns = A.shape
    sources = (rows * np.arange(chains)[:, None] + pairs.sources).ravel()
    targets = np.tile(pairs.targets, chains)
    tally = np.zeros((3, len(pairs.weights)))
    stream = shuffles(A, chains, generator(seed), stopped.is_set)
    for part, cells in zip(slices(trials, chains), stream, strict=False):
        left = cells.to_csr((chains * rows, chains * columns))
        right = left.T.tocsr()
        right = csr_array(
            (right.data, right.indices % rows, right.indptr), (chains * columns, rows)
        )
        engine = Engine(Product(left, right, plain), Pruning(self_loops=True, triangle=chains == 1))
        shared = np.empty((chains, len(pairs.weights)))
        for some in slices(len(sources), PAIRS_AT_ONCE):
            if stopped.is_set():
                return tally
            shared.ravel()[some] = weights_at(engine, sources[some], targets[some], workers=1)
        for row, values in zip(
            tally, (shared >= pairs.weights, shared <= pairs.weights, shared), strict=True
        ):
            row += values[: part.stop - part.start].sum(axis=0)
    return tally
