"""Lay out each component of a graph, and pack them on one page."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from ...backbone.spanning import map_edges
from ...support.arrays import offsets, slices
from ...support.sparse import Edges
from ...support.types import Array
from . import stress
from .spreading import ASPECT, fill_page, level, part

STRONGEST_PER_NODE = 15  # further edges cost time and add little
SMALL = 40  # up to here, stress alone draws best
MOST_FILLED = 200  # components that may be spread one by one; smaller ones go in batches
BATCH = 600
WIDEST_GAP = 3


def place_nodes(edges: Edges, radii: Array, rng: np.random.Generator) -> Array:
    """A place within ±1 for each node, with discs of these ``radii`` apart."""
    size = len(radii)
    if not size:
        return np.zeros(0, complex)
    u, v, weights = _strongest(edges, size, rng)
    # Ranks stand in for weights, whose scale means nothing here.
    ordered = np.sort(weights)
    ranks = (ordered.searchsorted(weights) + ordered.searchsorted(weights, "right")) / 2
    strengths = Edges(u, v, 0.25 + ranks / max(len(ranks), 1)).to_csr((size, size))
    component = connected_components(strengths, directed=False)[1]
    sizes = np.bincount(component)
    order = np.lexsort((component, -sizes[component]))
    strengths, sizes = strengths[order][:, order], np.sort(sizes)[::-1]
    starts, z = offsets(sizes), np.zeros(size, complex)
    for nodes in np.unique(sizes[sizes > 1]).tolist():
        alike, small = np.flatnonzero(sizes == nodes), nodes <= max(SMALL, size / MOST_FILLED)
        for batch in slices(len(alike), max(1, BATCH // nodes) if small else 1):
            own = slice(starts[alike[batch][0]], starts[alike[batch][-1] + 1])
            block = strengths[own, own]
            if small:
                shapes = level(stress.by_all_pairs(block.power(-0.25), nodes, rng))
                z[own] = (shapes / shapes.std(axis=1, keepdims=True) * np.sqrt(nodes / 5)).ravel()
            else:
                z[own] = fill_page(stress.by_pivots(block.power(-0.25), rng), block, rng)
    z = part(_packed(z, sizes), radii[order], rng)[np.argsort(order)]
    z -= (complex(z.real.min(), z.imag.min()) + complex(z.real.max(), z.imag.max())) / 2
    return z / max(z.real.max(), z.imag.max(), 1)


def _strongest(edges: Edges, size: int, rng: np.random.Generator) -> Edges:
    """The edges that rank highest at either end, and stay connected. Ties fall by chance."""
    if len(edges.weights) <= STRONGEST_PER_NODE * size:
        return edges
    ends, chance = np.concatenate(edges[:2]), rng.random(len(edges.weights))
    order = np.lexsort((np.tile(chance, 2), -np.tile(edges.weights, 2), ends))
    ranks = np.argsort(order) - offsets(np.bincount(ends, minlength=size))[ends]
    merits = edges._replace(weights=chance - ranks.reshape(2, -1).min(axis=0))
    return edges.take(map_edges(merits, size, STRONGEST_PER_NODE * size))


def _packed(z: Array, sizes: Array) -> Array:
    """Components, which come largest first, on shelves of the width that suits the page best."""
    points, starts = np.column_stack([z.real, z.imag]), offsets(sizes)[:-1]
    low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    boxes = (
        high
        - low
        + np.minimum(np.where(sizes > 1, 1 + 0.2 * np.sqrt(sizes), 0.75), WIDEST_GAP)[:, None]
    )
    usual = np.sqrt(boxes.prod(axis=1).sum() * ASPECT)
    widths = np.maximum(usual * np.linspace(0.9, 1.4, 11), boxes[:, 0].max())
    tried = (_shelved(boxes, width, fit) for fit in (1, 0.5) for width in widths)
    # The tighter side sets the scale, and the other settles ties.
    corners = min(tried, key=lambda x: sorted((x + boxes).max(axis=0) / [ASPECT, 1], reverse=True))
    shifts = (corners + boxes / 2) @ [1, -1j] - (low + high) / 2 @ [1, 1j]
    moved: Array = z + shifts.repeat(sizes)
    return moved


def _shelved(boxes: Array, width: float, fit: float) -> Array:
    """The top left corners, measured downwards.

    Low boxes stack up beside a tall one, as long as the share ``fit`` of their height finds room.
    """
    corners = []
    left = right = top = bottom = y = 0.0
    for wide, tall in boxes.tolist():
        if y + fit * tall > bottom or left + wide > width:
            left, y = right, top
        if left + wide > width:
            left = right = 0.0
            y = top = bottom
        corners.append((left, y))
        right, y = max(right, left + wide), y + tall
        bottom = max(bottom, y)
    return np.array(corners)
