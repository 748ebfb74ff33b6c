"""P-values for whole models: against a richer one, and against their own samples."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ..support.parallel import ordered_map
from ..support.sparse import Edges
from ..support.types import Array
from .block_test import BlockStatistic
from .fitting import Fit, build_design, fit
from .joint_fit import maximise
from .model import Ensemble
from .nesting import beyond, is_regular_null, terms_of
from .pair_values import Term
from .permutations import relabellings, trial_threads, upper_p_value
from .sampling import sample
from .scores import relabelled_scores, score
from .urn import Grouping, degrees_of

BYTES_PER_REFITTED_PAIR = 400


def ratio_p_value(null: Fit, alternative: Fit, trials: int, rng: np.random.Generator) -> float:
    """For a null that is nested in the alternative."""
    if is_regular_null(null, alternative):
        return _against_refits(
            alternative, partial(_scattered, null), lambda x: -x.deviance, trials, rng
        )
    simple, rich = null.specification, alternative.specification
    if rich.blocks is None:
        return _by_covariates(null, dict(rich.covariates), trials, rng)
    if rich.urn is None and rich.blocks.space(rich.space).shape == (2, 2) and not simple.blocks:
        # Two blocks add one contrast, whose skew the test of a covariate allows for.
        return _by_covariates(null, {"same": rich.blocks}, trials, rng)
    return _by_blocks(null, rich.blocks, trials, rng)


def fit_p_value(model: Fit, trials: int, rng: np.random.Generator) -> float:
    def draw(rng: np.random.Generator) -> Edges:
        edges = sample(model.ensemble, rng)
        return edges.take(np.argsort(model.ensemble.space.keys(*edges[:2]), kind="stable"))

    return _against_refits(model, draw, lambda x: x.pearson[1] - x.stocked_pairs, trials, rng)


def _against_refits(
    model: Fit,
    draw: Callable[[np.random.Generator], Edges],
    statistic: Callable[[Ensemble], float],
    trials: int,
    rng: np.random.Generator,
) -> float:
    """Each trial has a generator of its own, so that threads change nothing."""

    def trial(number: int) -> float:
        counts = draw(np.random.default_rng([seed, number]))
        try:
            return statistic(fit(model.specification, counts).ensemble)
        except ValueError:  # a sample whose coefficients would be infinite
            return np.nan

    seed, ensemble = int(rng.integers(2**63)), model.ensemble
    observed = statistic(ensemble)
    pairs = min(ensemble.draws, ensemble.stocked_pairs) + len(ensemble.cells.listed)
    workers = trial_threads(BYTES_PER_REFITTED_PAIR * pairs)
    return upper_p_value(observed, ordered_map(trial, range(trials), workers=workers), trials)


def _scattered(null: Fit, rng: np.random.Generator) -> Edges:
    """The same counts on pairs chosen at random. Loops stay loops, and reverses stay together."""
    space, (u, v, weights) = null.ensemble.space, null.ensemble.counts
    if null.specification.two_mode:
        u, v = space.ends(rng.choice(space.size, len(u), replace=False))
    else:
        size, loops = space.shape[0], u == v
        dyads, dyad = np.unique(replace(space, ordered=False).keys(u, v), return_inverse=True)
        is_loop = np.bincount(dyad, loops, len(dyads)) > 0
        first, gap = np.zeros((2, len(dyads)), np.int64)
        first[is_loop] = rng.choice(size, is_loop.sum(), replace=False)
        # Around a circle of nodes, each dyad is one node and a step of at most half the way.
        chosen = rng.choice(size * (size - 1) // 2, (~is_loop).sum(), replace=False)
        gap[~is_loop], first[~is_loop] = np.divmod(chosen + size, size)
        ends = first[dyad], ((first + gap) % size)[dyad]
        turned = (u > v) ^ (rng.random(len(dyads)) < 0.5)[dyad]
        u, v = np.where(turned, ends[::-1], ends)
    keys = space.keys(u, v)
    return Edges(*space.ends(keys), weights).take(np.argsort(keys))


def _by_blocks(null: Fit, blocks: Grouping, trials: int, rng: np.random.Generator) -> float:
    model, space = null.specification, null.ensemble.space
    strata = model.blocks or Grouping.single(space)
    from_degrees = model.urn_parameters > 0 and not model.regular
    statistic = BlockStatistic(null.ensemble, blocks, strata, from_degrees)
    out, into = degrees_of(space, null.ensemble.counts)
    active = (out > 0) | (not from_degrees), (into > 0) | (not from_degrees)
    orders = relabellings(strata, active, model.two_mode, rng)
    observed = statistic(*map(np.arange, space.shape))
    return upper_p_value(observed, (statistic(*order) for order in orders), trials)


def _by_covariates(
    null: Fit, added: dict[str, Term], trials: int, rng: np.random.Generator
) -> float:
    """The further covariates are relabelled together, and their statistics pooled (E20)."""
    model = replace(null.specification, blocks=None, covariates=terms_of(null))
    further = beyond(model, null, added)
    if not further:
        return 1.0
    # The cells hold the further terms too, so that these decide between dense and sparse sums.
    terms = [*model.covariates.values(), *further]
    joint = replace(model, covariates={str(at): term for at, term in enumerate(terms)})
    design, start, _ = build_design(joint, null.ensemble.counts)
    at = maximise(design, start, np.arange(len(terms)) < len(model.covariates))
    observed = [score(at, term, model.two_mode) for term in further]
    pooled = _pooled(
        np.vstack([observed, relabelled_scores(at, further, model.two_mode, trials, rng)])
    )
    return upper_p_value(pooled[0], pooled[1:], trials)


def _pooled(statistics: Array) -> Array:
    """Σ of squares, each side of each column on its own scale, since small groups are skewed."""
    low, middle, high = np.nanquantile(statistics, [0.025, 0.5, 0.975], axis=0)
    scales = np.where(statistics > middle, high - middle, middle - low)
    pooled: Array = (((statistics - middle) / np.maximum(scales, 1e-9)) ** 2).sum(axis=1)
    return pooled
