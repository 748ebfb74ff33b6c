"""What the degrees say about a product's work, from which its routes are chosen."""

import numpy as np

from ..support.sparse import with_data
from ..support.types import Array
from .hub_skipping import skippable
from .product import Product
from .pruning import Pruning

# Counts are dense if whole rows of cells, added this many at a time, cost few steps for each path.
CELLS_AT_ONCE, STEPS_PER_PATH = 16, 2.5
# Then ``right`` is held as a table of up to this many cells, and a count fits in 16 bits.
MOST_CELLS, MOST_SHARED = 1 << 25, 65_535


class Survey:
    """Arrays over all rows are reused where they can be: fresh pages cost as much as short rows."""

    def __init__(self, product: Product, pruning: Pruning) -> None:
        left, right = product.left, product.right
        (rows, middles), columns = left.shape, right.shape[1]
        self.sizes: Array = np.diff(right.indptr).astype(float)
        self.degrees: Array = np.diff(left.indptr)
        self.longest_row = int(self.degrees.max(initial=0))
        #: Whether each term is just the entry of ``left``, and whether each is 1.
        self.of_ones = not product.minima and _all_ones(right.data)
        self.are_counts = self.of_ones and pruning.min_shared > 0 and _all_ones(left.data)

        ones = right.data if self.of_ones and right.nnz == left.nnz else np.ones(left.nnz)
        self.paths: Array = with_data(left, ones) @ self.sizes
        self.skipped, skipped_paths = skippable(product, pruning)
        self.needed_paths = self.paths - skipped_paths if self.skipped.any() else self.paths
        found = self.needed_paths if pruning.min_shared else np.full(rows, columns)
        #: The most pairs that each row can have before they are pruned.
        self.candidates: Array = found.astype(np.int64)
        self.candidates.clip(max=columns, out=self.candidates)
        self.dense = bool(
            self.are_counts
            and (left.nnz / CELLS_AT_ONCE + rows) * columns < STEPS_PER_PATH * self.paths.sum()
            and middles * columns <= MOST_CELLS
            and self.longest_row <= MOST_SHARED
        )


def _all_ones(values: Array) -> bool:
    return bool((values[:8] == 1).all() and (values == 1).all())  # most others fail at once
