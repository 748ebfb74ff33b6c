"""Draws from an ensemble's urn, without replacement.

Every ball has an exponential clock whose rate is its propensity, and the sample is the first m to
ring. So count the clocks that have rung by a time that is surely late enough, and then take the
earliest. Few pairs are visited one by one; many are found by throwing darts at the balls.
"""

from collections.abc import Iterable

import numpy as np

from ..significance.wallenius import earliest, rung_by, time_to_draw
from ..support.arrays import find_sorted, offsets
from ..support.pairs import joined
from ..support.sparse import Edges
from ..support.types import Array
from .model import Ensemble
from .urn import FactoredUrn, Grouping


def sample(model: Ensemble, rng: np.random.Generator) -> Edges:
    # Falling ten deviations short has a chance below 1e-20.
    plenty = model.draws + 10 * np.sqrt(model.draws) + 100
    time = time_to_draw(plenty, model.cell_balls, model.cell_odds) if model.draws else 0.0
    keys, rung = _rung(model, time, rng)
    if rung.sum() < model.draws:  # an urn with barely m balls, some of them lost to rounding
        keys, rung = _visit(model, model.space.all_pairs(), time, rng, round_up=True)
    u, v = model.space.ends(keys)
    counts = earliest(int(model.draws), rung, model.odds(u, v), time, rng)
    return Edges(u, v, counts).take(counts > 0)


def _rung(model: Ensemble, time: float, rng: np.random.Generator) -> tuple[Array, Array]:
    urn, space = model.urn, model.space
    if not isinstance(urn, FactoredUrn):
        return _visit(model, space.all_pairs(), time, rng)
    rows, columns = np.flatnonzero(urn.out), np.flatnonzero(urn.into)
    by_blocks = model.propensity.groups is not None
    darts = time * (
        model.cell_balls @ model.cell_odds if by_blocks else urn.total * model.cell_odds[-1]
    )
    if darts >= urn.stocked_pairs / 4:
        return _visit(
            model, space.among(rows, columns, np.full(len(rows), len(columns))), time, rng
        )

    # Darts would be wasted on a hub's missing loop, and do not know the listed propensities.
    out, into = urn.out.copy(), urn.into.copy()
    visited = [] if by_blocks else [model.propensity.keys]
    if not space.loops:
        hub = np.argmax(out * into, keepdims=True)
        out[hub] = into[hub] = 0
        visited += [space.keys(hub, columns[columns != hub]), space.keys(rows[rows != hub], hub)]
    listed = np.unique(joined(visited))
    u, v = _throw_darts(model, out, into, time, rng)
    keys = space.keys(u, v)[(u != v) | space.loops]
    keys = keys[find_sorted(listed, keys) == len(listed)]
    # Two darts in one ball count once.
    ball = np.floor(rng.random(len(keys)) * urn.balls(*space.ends(keys)))
    order = np.lexsort((ball, keys))
    new = (np.diff(keys[order], prepend=-1) != 0) | (np.diff(ball[order], prepend=-1) != 0)
    hit = np.unique(keys[order][new], return_counts=True)
    seen = _visit(model, [space.ends(listed)], time, rng)
    return joined([hit[0], seen[0]]), joined([hit[1], seen[1]])


def _visit(
    model: Ensemble,
    pairs: Iterable[tuple[Array, Array]],
    time: float,
    rng: np.random.Generator,
    round_up: bool = False,
) -> tuple[Array, Array]:
    keys, counts = [], []
    for u, v in pairs:
        balls = model.urn.balls(u, v)
        # Rounding at random keeps the mean of a fractional Ξ.
        whole = np.floor(balls) + (balls % 1 > (0 if round_up else rng.random(len(u))))
        rung = rung_by(time, whole, model.odds(u, v), rng)
        keys.append(model.space.keys(u, v)[rung > 0])
        counts.append(rung[rung > 0])
    return joined(keys), joined(counts)


def _throw_darts(
    model: Ensemble, out: Array, into: Array, time: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """A Poisson process that hits the pair (u, v) at the rate Ξ_uv Ω_uv, loops included."""
    groups, odds = model.propensity.groups, model.cell_odds[:-1]
    if groups is None:
        groups, odds = (
            Grouping(np.zeros(len(out), int), np.zeros(len(into), int)),
            model.cell_odds[-1:],
        )
        a = b = np.zeros(1, int)
    else:
        a, b = model.cell_urn.space.ends(model.propensity.keys)
    weights = np.bincount(groups.rows, out)[a] * np.bincount(groups.columns, into)[b] * odds
    darts = rng.poisson(time * weights * (1 if model.space.ordered else 1 + (a != b)))
    return _pick(out, groups.rows, a.repeat(darts), rng), _pick(
        into, groups.columns, b.repeat(darts), rng
    )


def _pick(weights: Array, group_of: Array, groups: Array, rng: np.random.Generator) -> Array:
    """One member of each of ``groups``, with chances in proportion to ``weights``."""
    members = np.flatnonzero(weights)
    members = members[np.argsort(group_of[members], kind="stable")]
    own = group_of[members]
    reach = np.cumsum(weights[members] / np.bincount(group_of, weights)[own])
    bounds = offsets(np.bincount(own, minlength=group_of.max() + 1))
    start = np.append(0, reach)[bounds[groups]]
    at = reach.searchsorted(start + rng.random(len(groups)), "right")
    picked: Array = members[np.minimum(at, bounds[groups + 1] - 1)]
    return picked
