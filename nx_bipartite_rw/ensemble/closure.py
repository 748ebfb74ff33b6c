"""Shared partners as a covariate, without the bias that fitted degrees would give it."""

import numpy as np
from scipy.sparse import csr_array

from ..support.arrays import ranges, slices_by_cost
from ..support.memory import require_room
from ..support.pairs import PAIRS_AT_ONCE, PairSpace
from ..support.sparse import Edges
from ..support.types import Array
from .pair_values import PairValues
from .urn import degrees_of

BYTES_PER_PARTNER_PAIR = 200  # at the peak of a fit


def closure_term(space: PairSpace, counts: Edges) -> PairValues:
    """log(1 + shared partners), plus for a linked pair what its link has cost it (E15a)."""
    u, v, _ = counts.take(counts.sources != counts.targets)
    partners = Edges(np.append(u, v), np.append(v, u), np.ones(2 * len(u))).to_csr(space.shape)
    partners.data[:] = 1
    most = int(np.minimum(partners @ np.diff(partners.indptr), space.shape[0]).sum())
    what = f"up to {most:,} pairs with shared partners"
    needed = most * BYTES_PER_PARTNER_PAIR / (1 if space.ordered else 2)
    require_room(needed, what, "Leave out the covariate, or the hubs")
    shared = partners @ partners
    shared.sort_indices()
    out, into = degrees_of(space, counts)
    lent = _lent(partners, shared, into)
    borrowed = _lent(partners, shared, out) if space.ordered else lent
    values = (shared.log1p() + lent + borrowed.T).tocsr()
    values.sort_indices()
    u, v, _ = pairs = Edges.of(values)
    u, v, x = pairs.take((u != v) & space.admits(u, v))
    return PairValues(space.keys(u, v), x, 0.0, echoes=3)


def _lent(partners: csr_array, shared: csr_array, degrees: Array) -> csr_array:
    """For each link (u, v), how much it raises log(1 + shared) of u's pairs on average."""
    size, (u, v, _), (rows, columns, common) = len(degrees), Edges.of(partners), Edges.of(shared)
    keys, lengths = rows.astype(np.int64) * size + columns, np.diff(partners.indptr)[v]
    gains = np.log1p(1 / common) * degrees[columns] * (rows != columns)
    sums = np.zeros(len(u))
    for part in slices_by_cost(lengths, PAIRS_AT_ONCE):
        link = np.arange(part.stop - part.start).repeat(lengths[part])
        third = partners.indices[ranges(partners.indptr[v[part]], lengths[part])]
        at = keys.searchsorted(u[part][link].astype(np.int64) * size + third)
        sums[part] = np.bincount(link, gains[at])
    sums /= np.maximum(degrees.sum() - degrees[u], 1)
    return csr_array((sums, partners.indices, partners.indptr), partners.shape)
