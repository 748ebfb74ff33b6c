"""The hubs of each row through which no pair need be sought.

A pair that shares only a row's first few columns may be sure to fail ``min_shared`` or
``threshold``. Every pair that passes is then found through the row's other, smaller columns.
"""

import numpy as np

from ..support.types import Array
from .product import Ceiling, Product
from .pruning import Pruning, lenient

# Only this many of the largest columns are skipped, since a word holds a node's share of them.
HUBS = 64


def skippable(product: Product, pruning: Pruning) -> tuple[Array, Array]:
    """For each row, how many of its first columns can be skipped, and the paths through them."""
    left, right = product.left, product.right
    skipped, paths = np.zeros(left.shape[0], np.uint8), np.zeros(left.shape[0])
    bounded = pruning.threshold > -np.inf and product.ceiling is not Ceiling.UNKNOWN
    if not pruning.min_shared or not right.nnz or (pruning.min_shared == 1 and not bounded):
        return skipped, paths
    degrees, sizes = np.diff(left.indptr), np.diff(right.indptr[: HUBS + 1])
    rows, sums = np.arange(len(degrees)), np.zeros(len(degrees))
    largest = right[:HUBS].max(axis=1).toarray().ravel() if bounded else None
    for taken in range(HUBS if bounded else min(pruning.min_shared - 1, HUBS)):
        rows = rows[degrees[rows] > taken]
        rows = rows[left.indices[left.indptr[rows] + taken] < HUBS]
        entries = left.indptr[rows] + taken
        hubs, factors = left.indices[entries], left.data[entries]
        if largest is not None:
            partners = factors if product.ceiling is Ceiling.OWN_PART else largest[hubs]
            sums[rows] += product.terms(factors, partners)
        if taken >= pruning.min_shared - 1:
            too_light = _heaviest(product, rows, sums[rows]) < lenient(pruning.threshold)
            rows, hubs = rows[too_light], hubs[too_light]
        if not len(rows):
            break
        skipped[rows] += 1
        paths[rows] += sizes[hubs]
    return skipped, paths


def hubs_of_targets(product: Product) -> Array:
    """For each target, a bit for each hub that it belongs to."""
    right = product.right
    bits = np.zeros(right.shape[1], np.uint64)
    for hub in range(min(HUBS, right.shape[0])):
        bits[right.indices[right.indptr[hub] : right.indptr[hub + 1]]] |= np.uint64(1 << hub)
    return bits


def _heaviest(product: Product, rows: Array, sums: Array) -> Array:
    targets = [sums]
    if product.ceiling is Ceiling.LEAST_TARGET:
        targets = [values.min(where=values > 0, initial=np.inf) for values in product.targets]
    sources = [values[rows] for values in product.sources]
    weights: Array = product.formula(sums, sources, targets, product.constants)
    return weights
