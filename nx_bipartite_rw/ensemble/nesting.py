"""Whether one model is a special case of another, judged on all pairs."""

from dataclasses import replace

import numpy as np

from ..support.types import Array
from .block_test import class_pairs
from .cells import Cells
from .fitting import Fit, Specification, build_design
from .joint_fit import Information, flat_directions, maximise
from .pair_values import BYTES_PER_LISTED_PAIR, PairValues, Term, require_pairs
from .urn import FactoredUrn, Grouping, Urn


def is_regular_null(null: Fit, alternative: Fit) -> bool:
    """Whether the null has equal degrees and propensities, and the alternative solves its urn."""
    equal = null.ensemble.is_equal and null.ensemble.is_whole
    own = null.specification
    plain = own.regular and equal and null.df == own.urn_parameters
    return plain and alternative.specification.urn is None


def is_nested(null: Fit, alternative: Fit) -> bool:
    simple, rich = null.specification, alternative.specification
    if rich.propensity is not None and not (
        alternative.ensemble.is_equal and alternative.ensemble.is_whole
    ):
        return False  # it has no parameter that could make its propensities the null's
    if is_regular_null(null, alternative):
        return True
    if rich.urn is None and simple.urn is not None:
        return False
    if rich.urn is not None and not _same_urn(null.ensemble.urn, rich.urn):
        return False
    if rich.blocks is not None:
        return _constant_in_blocks(null, rich.blocks)
    if simple.propensity is not None and not null.ensemble.is_whole:
        return False
    terms = terms_of(null) | ({"given": simple.propensity.log()} if simple.propensity else {})
    return not terms or not beyond(rich, null, terms)


def terms_of(fit: Fit) -> dict[str, Term]:
    """Covariates that span the fitted part of log Ω."""
    model = fit.specification
    if model.blocks is None:
        return dict(model.covariates)
    space, groups = model.space, model.blocks
    require_pairs(space, BYTES_PER_LISTED_PAIR * (fit.df - model.urn_parameters + 1), "blocks")
    keys, blocks = space.all_keys(), groups.space(space)
    u, v = space.ends(keys)
    cell = blocks.keys(groups.rows[u], groups.columns[v])
    kinds = np.unique(cell[fit.ensemble.urn.balls(u, v) > 0])
    each: dict[str, Term] = {str(x): PairValues(keys, 1.0 * (cell == x), 0.0) for x in kinds}
    needed = beyond(replace(model, blocks=None), fit, each)
    return {f"blocks {at}": term for at, term in enumerate(needed)}


def beyond(model: Specification, data: Fit, terms: dict[str, Term]) -> list[Term]:
    """The ``terms`` that add a direction to the model's covariates and to each other."""
    own = list(model.covariates.values())
    listed = own + [term for term in terms.values() if not any(_equal(term, x) for x in own)]
    joint = replace(model, covariates={str(at): term for at, term in enumerate(listed)})
    design, start, _ = build_design(joint, data.ensemble.counts)
    chosen = np.arange(len(listed)) < len(own)
    start = maximise(design, start, np.zeros(len(listed), bool)).point
    rank = _rank(Information(design, start, chosen))
    for at in range(len(own), len(listed)):
        chosen[at] = True
        chosen[at] = _rank(Information(design, start, chosen)) > rank
        rank += chosen[at]
    return [listed[at] for at in range(len(own), len(listed)) if chosen[at]]


def refines(blocks: Grouping, coarse: Grouping) -> bool:
    sides = (blocks.rows, coarse.rows), (blocks.columns, coarse.columns)
    return all(_is_function_of(*side) for side in sides)


def _rank(at: Information) -> int:
    return len(at.x.T) - len(flat_directions(at))


def _equal(one: Term, other: Term) -> bool:
    if isinstance(one, Grouping) and isinstance(other, Grouping):
        return np.array_equal(one.rows, other.rows) and np.array_equal(one.columns, other.columns)
    return one is other


def _same_urn(one: Urn, other: Urn) -> bool:
    if one is other:
        return True
    if isinstance(one, FactoredUrn) and isinstance(other, FactoredUrn):
        pairs = [(one.out, other.out), (one.into, other.into)]
        return all(np.allclose(*pair, rtol=1e-9, atol=0) for pair in pairs)
    return all(
        np.allclose(one.balls(u, v), other.balls(u, v), rtol=1e-9, atol=0)
        for u, v in one.space.all_pairs()
    )


def _is_function_of(keys: Array, values: Array) -> bool:
    some = np.zeros(keys.max(initial=0) + 1)
    some[keys] = values
    return bool(np.allclose(some[keys], values, rtol=1e-9, atol=0))


def _constant_in_blocks(null: Fit, blocks: Grouping) -> bool:
    model, cells, space = null.specification, null.ensemble.cells, null.ensemble.space
    if model.blocks is not None:
        return refines(blocks, model.blocks)
    terms = [*model.covariates.values(), *([model.propensity] if model.propensity else [])]
    if not terms:
        return True
    assert isinstance(cells, Cells)
    classes = cells.classes().crossed(blocks)
    u, v = class_pairs(classes)
    # A node paired with itself stands for the pairs inside its class, if there are any.
    real = space.loops | (u != v) | (np.bincount(classes.rows)[classes.rows[u]] > 1)
    u, v = u[real], v[real]
    keys = blocks.space(space).keys(blocks.rows[u], blocks.columns[v])
    return all(_is_function_of(keys, cells.values(term)[cells.of(u, v)]) for term in terms)
