"""The overall shape of connected graphs, by stress majorisation.

The stress is Σ (|z_u − z_v| / d_uv − 1)², with d a power of the shortest path's length.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ...support.arrays import slices
from ...support.sparse import Edges
from ...support.types import Array
from .spreading import jitter

POWER = 0.75  # below 1, long branches curl up and leave no blank page between them
ROUNDS = 150
MOMENTUM = 0.9
PIVOTS = 100
CELLS_IN_CACHE = 1 << 16


def by_all_pairs(lengths: csr_array, size: int, rng: np.random.Generator) -> Array:
    """A row for each component. ``lengths`` holds one of ``size`` nodes after another."""
    count = lengths.shape[0] // size
    paths = dijkstra(lengths, directed=False).reshape(count, size, count, size)
    ideal = (paths[np.arange(count), :, np.arange(count)] ** POWER).astype(np.float32)
    pulls = _inverse(ideal)
    weights = pulls**2
    total = weights.sum(axis=-1)
    start = _classical_scaling(ideal[..., rng.permutation(size)[:PIVOTS]], rng)
    return _descend(start, lambda z: _towards(z, z, weights, pulls) / total)


def by_pivots(lengths: csr_array, rng: np.random.Generator) -> Array:
    """Only neighbours count, and pivots that stand for the rest (Ortmann et al. 2017)."""
    size = lengths.shape[0]
    pivots = rng.permutation(size)[:PIVOTS]
    paths = dijkstra(lengths, directed=False, indices=pivots).T
    ideal = np.ascontiguousarray(paths**POWER, np.float32)
    # A pivot speaks for the part of its region that is nearer to it than to the node.
    region, reach = paths.argmin(axis=1), paths.min(axis=1)
    weights = _inverse(ideal) ** 2
    for at in range(len(pivots)):
        weights[:, at] *= np.sort(reach[region == at]).searchsorted(paths[:, at] / 2, "right")
    pulls = weights * ideal
    u, v, length = Edges.of(lengths + lengths.T)
    length = (length**POWER).astype(np.float32)
    each = Edges(u, np.arange(len(u)), length**-2).to_csr((size, len(u)))
    total = weights.sum(axis=1) + each.sum(axis=1)

    def better(z: Array) -> Array:
        apart = z[u] - z[v]
        near = each @ (z[v] + apart * (length * _inverse(np.abs(apart))))
        moved: Array = (near + _towards(z, z[pivots], weights, pulls)) / total
        return moved

    return _descend(_classical_scaling(ideal, rng), better)


def _classical_scaling(ideal: Array, rng: np.random.Generator) -> Array:
    """A first guess from the distances to some pivots (Brandes and Pich 2007)."""
    centred = ideal.astype(float) ** 2
    for axis in -1, -2:
        centred -= centred.mean(axis=axis, keepdims=True)
    vectors = np.linalg.svd(centred, full_matrices=False)[0]
    z = (vectors[..., 0] + 1j * vectors[..., 1]) * ideal.mean() * np.sqrt(ideal.shape[-2]) / 2
    start: Array = (z + jitter(z.size, rng).reshape(z.shape)).astype(np.complex64)
    return start


def _towards(z: Array, others: Array, weights: Array, pulls: Array) -> Array:
    """The weighted sum of the places where each of the ``others`` would have each node."""
    columns = np.stack([others.real, others.imag, np.ones_like(others.real)], axis=-1)
    summed = np.empty_like(z)
    for rows in slices(z.shape[-1], max(1, CELLS_IN_CACHE // others.size)):
        ratios = np.abs(z[..., rows, None] - others[..., None, :])
        ratios += 1e-6
        pushed = np.divide(pulls[..., rows, :], ratios, out=ratios) @ columns
        drawn = weights[..., rows, :] @ columns - pushed
        summed[..., rows] = z[..., rows] * pushed[..., 2] + drawn[..., 0] + 1j * drawn[..., 1]
    return summed


def _descend(z: Array, better: Callable[[Array], Array]) -> Array:
    """All nodes move at once, so each goes half the way; Nesterov's momentum makes up for it."""
    last = z
    for _ in range(ROUNDS):
        ahead = z + MOMENTUM * (z - last)
        last, z = z, (ahead + better(ahead)) / 2
    return z.astype(complex)


def _inverse(values: Array) -> Array:
    inverse: Array = np.divide(1, values, out=np.zeros_like(values), where=values > 0)
    return inverse
