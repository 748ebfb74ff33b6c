"""Which nodes get a label, and where each label covers least."""

from collections.abc import Sequence

import numpy as np

from ...support.sparse import Edges
from ...support.types import Array

DIRECTIONS = np.exp(1j * (np.pi / 2 + np.arange(24) * np.pi / 12))
REACHES = np.array([1.5, 4, 7, 11, 16, 22, 29, 38, 50])  # from the node's rim, in points
MOST_INKED = 0.1  # the share of the frame that labels which nobody asked for may take
MOST_HIDDEN = 0.004  # and the share of the map's ink that one of them may cover
MOST_SEARCHED = 400  # no page has room for more
APART = 2 + 2j  # nearer labels read as one
GRID = 1.0
LEADER_COST = 1.5  # the ink, in square points, that a point of leader is worth


def prominent(z: Array, ranking: Array, handy: Array, groups: Sequence[Array], count: int) -> Array:
    """The first of the ``ranking``, one of each group without any, and others, all far apart.

    Past the very first, the order is ``handy``, which favours short names.
    """
    group = np.zeros(len(z), int)
    for number, members in enumerate(groups, 1):
        group[members] = number
    unlabelled, nearest = group > 0, np.full(len(z), np.inf)
    spacing = 0.55 * np.sqrt(np.ptp(z.real) * np.ptp(z.imag) / max(count, 1))
    chosen: list[int] = []
    while len(chosen) < count:
        order = handy if chosen else ranking
        free = nearest >= min(spacing, nearest.max())
        if len(chosen) >= count / 3 and (free & unlabelled).any():
            free &= unlabelled
        node = order[free[order].argmax()]
        chosen.append(node)
        unlabelled &= group != group[node]
        nearest = np.minimum(nearest, np.abs(z - z[node]))
        nearest[node] = -1
    return np.array(chosen, int)


def place_labels(
    z: Array,
    radii: Array,
    links: Edges,
    labelled: Array,
    extents: Array,
    frame: complex,
    required: bool,
) -> Array:
    """The offset of each label's centre from its node, or NaN for one that finds no room.

    All is in points from the frame's lower left corner, and an extent is width + i height.
    The first label and ``required`` ones are never left out: at worst they overlap.
    """
    offsets: Array = 1j * (radii[labelled] + REACHES[0] + extents.imag / 2)
    if not 0 < len(labelled) <= MOST_SEARCHED:
        return offsets
    ink = _Ink(z, radii, links, frame)
    # Labels keep off one another, off the labelled nodes and off the lines that lead to them.
    marks, mark_halves = z[labelled], radii[labelled] * (0.7 + 0.7j)
    boxes = box_halves = np.zeros(0, complex)
    room = MOST_INKED * frame.real * frame.imag
    for at, (node, half) in enumerate(zip(labelled, extents / 2, strict=True)):
        tips = np.outer(radii[node] + REACHES, DIRECTIONS).ravel()
        side = np.tile(np.clip(1.5 * DIRECTIONS.view(float), -1, 1).view(complex), len(REACHES))
        spots = z[node] + tips + side.real * half.real + 1j * side.imag * half.imag
        lines = z[node] + tips[:, None] * np.linspace(0.3, 0.95, 6)
        slight = _overlaps(spots, half, marks, mark_halves)
        slight += _overlaps(spots, half + APART, boxes, box_halves)
        slight += _overlaps(lines, 0j, boxes, box_halves).any(axis=1)
        grave = _overlaps(spots, half, boxes, box_halves)
        grave += ~_inside(spots - frame / 2, frame / 2 - half)
        hidden = ink.under(spots, half)
        cost = hidden + LEADER_COST * REACHES.repeat(len(DIRECTIONS))
        best = np.lexsort((cost, slight, grave))[0]
        area = 4 * half.real * half.imag
        unfit = grave[best] or slight[best] or area > room or hidden[best] > ink.spare
        if unfit and at and not required:
            offsets[at] = np.nan
            continue
        offsets[at] = spots[best] - z[node]
        boxes, box_halves = np.append(boxes, spots[best]), np.append(box_halves, half + 0.5 + 0.5j)
        marks, mark_halves = np.append(marks, lines[best]), np.append(mark_halves, np.zeros(6))
        room -= area
    return offsets


def _inside(apart: Array, half: Array | complex) -> Array:
    inside: Array = (np.abs(apart.real) < half.real) & (np.abs(apart.imag) < half.imag)
    return inside


def _overlaps(spots: Array, half: complex, centres: Array, halves: Array) -> Array:
    counts: Array = _inside(spots[..., None] - centres, half + halves).sum(axis=-1)
    return counts


class _Ink:
    """The area of the nodes and edges in any box, from a table of running sums."""

    def __init__(self, z: Array, radii: Array, links: Edges, frame: complex) -> None:
        self.borders = [np.arange(0, side + 2 * GRID, GRID) for side in (frame.real, frame.imag)]
        u, v, _ = links.take(slice(None, None, 1 + len(links.weights) // 20_000))
        along = (z[u, None] + (z[v] - z[u])[:, None] * np.linspace(0.03, 0.97, 16)).ravel()
        points = np.concatenate([z, along])
        width = 0.7 * min(1, len(z) / max(len(u), 1)) ** 2  # among many edges, none is missed
        inks = np.concatenate([np.pi * radii**2, np.abs(z[u] - z[v]).repeat(16) * width / 16])
        areas = np.histogram2d(points.real, points.imag, self.borders, weights=inks)[0]
        self.sums = np.pad(areas.cumsum(axis=0).cumsum(axis=1), (1, 0))
        self.spare = inks.sum() * max(MOST_HIDDEN, 2 / len(z))
        self.rim = float(np.median(radii)) * (1 + 1j)

    def under(self, spots: Array, half: complex) -> Array:
        (left, bottom), (right, top) = (
            (self.borders[0][:-1].searchsorted(x.real), self.borders[1][:-1].searchsorted(x.imag))
            for x in (spots - half - self.rim, spots + half + self.rim)
        )
        sums = self.sums
        area: Array = sums[right, top] - sums[left, top] - sums[right, bottom] + sums[left, bottom]
        return area
