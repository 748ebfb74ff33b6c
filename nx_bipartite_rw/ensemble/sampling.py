"""Draws from an ensemble's urn, without replacement.

Every ball has an exponential clock whose rate is its propensity, and the sample is the first m to
ring. So count the clocks that have rung by a time that is surely late enough, and then take the
earliest. Few pairs are visited one by one; many are found by throwing darts at the balls.
"""

from collections.abc import Iterable

import numpy as np

from ..significance.wallenius import earliest, rung_by, time_to_draw
from ..support.arrays import offsets
from ..support.memory import require_room
from ..support.pairs import joined
from ..support.sparse import Edges
from ..support.types import Array
from .cells import Layer
from .model import Ensemble
from .urn import FactoredUrn, Grouping, hubs_of

BYTES_PER_DRAWN_PAIR = 95
TOO_LARGE = "A sample of a smaller graph, or with lower counts, would fit"


def sample(model: Ensemble, rng: np.random.Generator) -> Edges:
    most = int(min(model.draws, model.stocked_pairs))
    require_room(most * BYTES_PER_DRAWN_PAIR, f"a sample of up to {most:,} edges", TOO_LARGE)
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
    boards = [_board(urn, layer, model.cell_odds * time) for layer in model.cells.layers()]
    if sum(rates.sum() for _, rates in boards) >= urn.stocked_pairs / 4:
        pairs = space.among(rows, columns, np.full(len(rows), len(columns)))
        return _visit(model, pairs, time, rng)

    hits = []
    for layer, rates in boards:
        darts = rng.poisson(rates)
        u = _pick(urn.out, layer.groups.rows, layer.rows.repeat(darts), rng)
        v = _pick(urn.into, layer.groups.columns, layer.columns.repeat(darts), rng)
        valid = ((u != v) | space.loops) & (model.cells.of(u, v) == layer.cells.repeat(darts))
        hits.append(space.keys(u, v)[valid])
    hit = _balls_hit(urn, np.sort(joined(hits)), rng)
    seen = _visit(model, [space.ends(model.cells.listed)], time, rng)
    return joined([hit[0], seen[0]]), joined([hit[1], seen[1]])


def _balls_hit(urn: FactoredUrn, keys: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """From the darts' sorted pairs: each pair, and its balls that were hit, once or more."""
    first = np.diff(keys, prepend=-1) != 0
    pair = np.cumsum(first) - 1
    counts = np.bincount(pair)
    pair = pair[counts[pair] > 1]
    ball = np.floor(rng.random(len(pair)) * urn.balls(*urn.space.ends(keys[first][pair])))
    again = (np.diff(pair) == 0) & (np.diff(ball[np.lexsort((ball, pair))]) == 0)
    return keys[first], counts - np.bincount(pair[1:][again], minlength=len(counts))


def _board(urn: FactoredUrn, layer: Layer, rates: Array) -> tuple[Layer, Array]:
    """Pairs of groups, and the rate of a Poisson process that hits their balls."""
    groups, a, b, cells = layer
    twice = (a != b) & (not urn.space.ordered)
    if not urn.space.loops and len(a):
        # Darts would be wasted on a hub's missing loop, so each hub is a group of its own.
        codes = 2 * groups.rows
        codes[hubs_of(urn.out * urn.into, groups.rows)] += 1
        groups, twice, cells = Grouping(codes, codes), twice.repeat(4), cells.repeat(4)
        a, b = (2 * a[:, None] + [0, 0, 1, 1]).ravel(), (2 * b[:, None] + [0, 1, 0, 1]).ravel()
    size = max(a.max(initial=0), b.max(initial=0)) + 1
    balls = np.bincount(groups.rows, urn.out, size)[a] * (1 + twice)
    balls *= np.bincount(groups.columns, urn.into, size)[b]
    if not urn.space.loops:
        balls[(a == b) & (a % 2 == 1)] = 0
    return Layer(groups, a, b, cells), balls * rates[cells]


def _visit(
    model: Ensemble,
    pairs: Iterable[tuple[Array, Array]],
    time: float,
    rng: np.random.Generator,
    round_up: bool = False,
) -> tuple[Array, Array]:
    keys, counts = [], []
    for u, v in pairs:
        balls = model.balls(u, v)
        # Rounding at random keeps the mean of a fractional Ξ.
        whole = np.floor(balls) + (balls % 1 > (0 if round_up else rng.random(len(u))))
        rung = rung_by(time, whole, model.odds(u, v), rng)
        keys.append(model.space.keys(u, v)[rung > 0])
        counts.append(rung[rung > 0])
    return joined(keys), joined(counts)


def _pick(weights: Array, group_of: Array, groups: Array, rng: np.random.Generator) -> Array:
    """One member of each of ``groups``, with chances in proportion to ``weights``."""
    members = np.flatnonzero(weights)
    members = members[np.argsort(group_of[members], kind="stable")]
    own = group_of[members]
    reach = np.cumsum(weights[members] / np.bincount(group_of, weights)[own])
    bounds = offsets(np.bincount(own, minlength=group_of.max() + 1))
    start = np.append(0, reach)[bounds[groups]]
    at = _first_above(reach, start + rng.random(len(groups)))
    picked: Array = members[np.minimum(at, bounds[groups + 1] - 1)]
    return picked


def _first_above(rising: Array, values: Array) -> Array:
    """``searchsorted`` to the right. A table of even steps spares most values the search."""
    top = values.max(initial=0) + 1
    scale = 2.0 ** np.floor(np.log2(max(min(4 * len(rising), len(values)) / top, 1)))
    table = rising.searchsorted(np.arange(top * scale) / scale, "right")
    at: Array = table[(values * scale).astype(np.intp)]
    ends = np.append(rising, np.inf)
    at += ends[at] <= values
    further = np.flatnonzero(ends[at] <= values)
    at[further] = rising.searchsorted(values[further], "right")
    return at
