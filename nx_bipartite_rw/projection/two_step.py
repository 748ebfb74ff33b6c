"""Two-step paths in any graph, directed or not, as NetworkX's projections define them."""

import numpy as np

from ..support.arrays import row_of_entries
from ..support.sparse import Rows, binary, transposed
from ..support.types import Array
from .engine import Engine
from .formulas import Formula
from .gathering import gather
from .product import Product
from .pruning import Pruning

# Below this many cells, setting up sparse matrices costs more than a dense product.
TINY_CELLS = 1 << 14


def weigh_paths(
    first: Rows,
    second: Rows | None,
    shape: tuple[int, int],
    formula: Formula,
    target_degrees: Array | None,
    constant: float,
    *,
    triangle: bool,
    bytes_per_entry: float,
    bytes_per_node: float,
) -> Rows:
    """``formula`` at each pair u ≠ v that a ``first`` step and then a ``second`` step join.

    The second steps form a matrix of the given shape; None means the first steps, reversed.
    Sources are the leading targets.
    """
    middles, targets = shape
    degrees = () if target_degrees is None else (target_degrees,)
    own_degrees = () if target_degrees is None else (np.diff(first.indptr).astype(float),)
    if max(middles, len(first.indptr)) * targets <= TINY_CELLS:
        left = _dense(first, middles)
        sums = left @ (left.T > 0 if second is None else _dense(second, targets))
        u, v = sums.nonzero()
        wanted = u < v if triangle else u != v
        u, v = u[wanted], v[wanted]
        ends = [values[u] for values in own_degrees], [values[v] for values in degrees]
        indptr = u.searchsorted(np.arange(len(first.indptr)))
        return Rows(indptr, v, formula(sums[u, v], *ends, (constant,)))

    left = first.to_csr(middles)
    right = transposed(binary(left)) if second is None else second.to_csr(targets).sorted_indices()
    product = Product(left, right, formula, own_degrees, degrees, (constant,))
    return gather(
        Engine(product, Pruning(triangle=triangle)),
        bytes_per_entry,
        beside=bytes_per_node * targets,
    )


def _dense(rows: Rows, columns: int) -> Array:
    table = np.zeros((len(rows.indptr) - 1, columns))
    table[row_of_entries(rows.indptr), rows.indices] = rows.data
    return table
