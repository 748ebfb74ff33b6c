"""From a kind of model and counts to the fitted ensemble."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..significance.wallenius import FOREVER
from ..support.arrays import distinct_keys
from ..support.memory import require_room
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array
from .cells import BlockCells, Cells
from .joint_fit import Design, Information, Point, flat_directions, involved, maximise
from .model import Ensemble, Propensity, check_propensity
from .pair_values import Describe, PairValues, Term
from .urn import GivenUrn, Grouping, Urn, configuration_urn, degrees_of, factored_urn

# A solved urn grows until no pair expects more than this share of its balls.
ROOMY = 0.01
# For each listed pair of a regression, its robust errors included.
BYTES_PER_CELL, BYTES_PER_CELL_AND_TERM = 100, 55


@dataclass(frozen=True)
class Specification:
    """A model before it meets counts. At most one of the last three fields is set."""

    space: PairSpace
    describe: Describe
    two_mode: bool
    urn: Urn | None = None  # None: solved from the degrees
    urn_parameters: int = 0
    regular: bool = False
    propensity: PairValues | None = None
    blocks: Grouping | None = None
    covariates: Mapping[str, Term] = field(default_factory=dict)

    @property
    def reciprocal(self) -> bool:
        """Whether each pair has a reverse, which is another pair."""
        return self.space.ordered and not self.two_mode


class Estimate(NamedTuple):
    """A regression at its maximum. Its design holds the covariates divided by ``scales``."""

    at: Information
    scales: Array


class Fit(NamedTuple):
    specification: Specification
    ensemble: Ensemble
    df: int
    estimate: Estimate | None = None


def fit(model: Specification, counts: Edges) -> Fit:
    if model.blocks is not None:
        return _fit_blocks(model, counts, model.blocks)
    if model.covariates:
        return _fit_regression(model, counts)
    if model.propensity is None:
        urn, odds = model.urn or configuration_urn(model.space, counts), None
    else:
        cells = Cells(model.space, model.propensity.keys)
        odds = Propensity(cells, cells.values(model.propensity))
        urn = model.urn or _solve_urn(model, counts, cells, odds.odds)
    return Fit(model, Ensemble(counts, urn, model.describe, odds), model.urn_parameters)


def _fit_blocks(model: Specification, counts: Edges, groups: Grouping) -> Fit:
    """Ω = −log(1 − edges / balls) for each pair of blocks, which makes it expect its edges (E5)."""
    urn = model.urn or configuration_urn(model.space, counts, groups.rows)
    blocks = urn.grouped(groups)
    keys = blocks.space.keys(groups.rows[counts.sources], groups.columns[counts.targets])
    keys, cell = distinct_keys(keys, blocks.space.shape[0] * blocks.space.shape[1])
    drawn = np.bincount(cell, counts.weights) / blocks.balls(*blocks.space.ends(keys))
    with np.errstate(divide="ignore"):
        odds = np.minimum(-np.log1p(-np.minimum(drawn, 1)), FOREVER)
    propensity = Propensity(BlockCells(model.space, groups, keys), np.append(odds, 0))
    implied = 1
    if model.urn is None:  # the degrees already fix each block's totals
        a, b = blocks.space.ends(keys)
        sides = len(np.unique(a)) + len(np.unique(b)) - 1
        implied = sides if model.space.ordered else len(np.union1d(a, b))
    df = model.urn_parameters + (max(blocks.stocked_pairs - implied, 0) if len(keys) else 0)
    return Fit(model, Ensemble(counts, urn, model.describe, propensity), df)


def _fit_regression(model: Specification, counts: Edges) -> Fit:
    if not len(counts.weights):
        raise ValueError("the graph has no edges, so there is nothing to fit")
    design, start, scales = build_design(model, counts)
    everything = np.ones(len(scales), bool)
    start = maximise(design, start, ~everything).point
    if len(flat := flat_directions(Information(design, start, everything))):
        raise ValueError(
            f"the covariates {involved(flat[0], design.names)} are collinear: together they are "
            f"constant over the pairs{', or a sum of node effects' * design.solved}, so their "
            "effects cannot be told apart. Drop one of them"
        )
    best = maximise(design, start, everything)
    terms = zip(model.covariates.values(), best.point.coefficients / scales, strict=True)
    exponents = np.sum([design.cells.values(term) * factor for term, factor in terms], axis=0)
    # Beyond this ratio a propensity is zero for every purpose, and the tails would overflow.
    odds = np.exp(np.clip(exponents - exponents[design.base > 0].max(), -200, 200))
    urn = model.urn or _solve_urn(model, counts, design.cells, odds, best.point)
    ensemble = Ensemble(counts, urn, model.describe, Propensity(design.cells, odds))
    return Fit(model, ensemble, model.urn_parameters + len(scales), Estimate(best, scales))


def build_design(model: Specification, counts: Edges) -> tuple[Design, Point, Array]:
    """The regression's design, a point to start from, and what each covariate was divided by."""
    space, urn, terms = model.space, model.urn, list(model.covariates.values())
    fixed = [] if model.propensity is None else [model.propensity]
    if isinstance(urn, GivenUrn):
        keys = space.all_keys()
        fixed.append(PairValues(keys, np.ones(len(keys))))
    cells = Cells.of_terms(space, [*terms, *fixed], model.reciprocal)
    size = space.shape[0] * space.shape[1] if cells.dense else cells.count
    needed = size * (BYTES_PER_CELL + BYTES_PER_CELL_AND_TERM * len(terms))
    require_room(needed, f"a regression on {size:,} pairs", "covariates.same needs no such array")
    if isinstance(urn, GivenUrn):
        a, b = np.ones(space.shape[0]), np.ones(space.shape[1])
        base = cells.balls(urn) / np.maximum(cells.sums(a, b), 1) / urn.total
    else:
        urn = urn or factored_urn(space, *degrees_of(space, counts))
        a, b = urn.out / np.sqrt(urn.total), urn.into / np.sqrt(urn.total)
        base = (cells.pairs(urn) > 0).astype(float)
    if model.propensity is not None:
        base *= cells.values(model.propensity)
        base /= base.max()
    x = np.reshape([cells.values(term) for term in terms], (len(terms), cells.count)).T
    linked = x[cells.of(*counts[:2])]
    on_links, overall = np.ptp(linked, axis=0), np.ptp(x[base > 0], axis=0)
    scales = np.where(on_links > 1e-12 * overall, on_links, overall)
    scales[overall <= 1e-12 * np.abs(linked).max(axis=0)] = np.inf
    x = (x - linked.mean(axis=0)) / scales * (base > 0)[:, None]
    design = Design(cells, counts, base, x, list(model.covariates), model.urn is None)
    return design, Point(a, b, np.zeros(len(terms))), scales


def _solve_urn(
    model: Specification, counts: Edges, cells: Cells, odds: Array, start: Point | None = None
) -> Urn:
    """The urn that expects the observed degrees under these propensities (E11)."""
    space, degrees = model.space, degrees_of(model.space, counts)
    stocked = cells.pairs(factored_urn(space, *degrees)) > 0
    check_propensity(odds[stocked], odds[cells.of(*counts[:2])], counts, model.describe)
    if not len(counts.weights) or np.ptp(odds[stocked]) == 0:
        return configuration_urn(space, counts)
    odds, nothing = stocked * odds / odds[stocked].max(), np.zeros(0, bool)
    design = Design(cells, counts, odds, np.zeros((cells.count, 0)), [], solved=True)
    a, b = degrees if start is None else start[:2]
    a, b, _ = maximise(design, Point(a, b, np.zeros(0)), nothing).point
    # In the whole matrix an unordered pair counts twice, as it does in Ξ, so μ / Ξ is halved.
    stubs, draws = float(degrees[0].sum()), float(counts.weights.sum())
    usual = draws / stubs**2
    fullest = min(usual * cells.sums(a, b)[odds > 0].sum() / stubs, max(ROOMY, usual))
    fill = -np.expm1(odds * (np.log1p(-fullest) if fullest < 1 else -FOREVER))
    a, b, _ = maximise(
        replace(design, base=fill / fullest), Point(a, b, np.zeros(0)), nothing
    ).point
    scale = np.sqrt(draws / stubs / fullest)
    return factored_urn(space, a * scale, b * scale)
