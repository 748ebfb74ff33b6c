"""The path without Numba: a SciPy product for each block of rows, which is then pruned."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..support.arrays import distinct_rows
from ..support.sparse import Rows, binary, with_data
from ..support.types import Array
from .product import Product
from .pruning import Pruning, may_be_strongest
from .survey import Survey


class ScipyScorer:
    """Pairs that need repair come out with infinite weight, and ``top_k`` is only begun."""

    def __init__(self, product: Product, pruning: Pruning, survey: Survey) -> None:
        self.product, self.pruning, self._survey = product, pruning, survey

    @cached_property
    def _patterns(self) -> tuple[csr_array, csr_array]:
        return binary(self.product.left), binary(self.product.right)

    @cached_property
    def _table(self) -> Array:
        table: Array = _short(self.product.right).toarray()
        return table

    def __call__(self, rows: Array) -> Rows:
        product, pruning = self.product, self.pruning
        block = self._multiply(rows)
        if pruning.top_k and product.ranking is not None:
            keys = block.data
            if len(product.ranking):
                keys = product.ranking[block.indices]
                keys *= block.data
            # One more than top_k, since a row may still hold its own node.
            block = block.keep(may_be_strongest(block._replace(data=keys), pruning.top_k + 1))
        lengths = np.diff(block.indptr)
        weights = product.weigh(block.data, lambda of: of[rows].repeat(lengths), block.indices)
        keep = weights >= pruning.threshold
        if pruning.triangle or not pruning.self_loops:
            own = product.own_targets(rows).astype(block.indices.dtype).repeat(lengths)
            if pruning.triangle:
                keep &= block.indices >= own
            if not pruning.self_loops:
                keep &= block.indices != own
        return block._replace(data=weights).keep(keep)

    def _multiply(self, rows: Array) -> Rows:
        """Rows of the product, at the pairs that share enough."""
        left, right = self.product.left[rows], self.product.right
        least = self.pruning.min_shared
        if self._survey.dense:
            cells = Rows.of_dense(_short(left) @ self._table)
            block = cells.keep(cells.data >= least)
            return block._replace(data=block.data.astype(float))
        left.eliminate_zeros()  # the kernel passes them by, and must find pairs in this order
        sums = _sums_of_minima(left, right) if self.product.minima else left @ right
        if least == 0:
            return Rows.of_dense(sums.toarray())
        block = Rows.of(sums)
        if least == 1:
            return block
        if self._survey.are_counts:
            return block.keep(block.data >= least)
        return block.keep(_values_at(self._patterns[0][rows] @ self._patterns[1], sums) >= least)


def _short(ones: csr_array) -> csr_array:
    return with_data(ones, np.ones(ones.nnz, np.uint16))


def _sums_of_minima(left: csr_array, right: csr_array) -> csr_array:
    """Each distinct entry of ``left`` caps a copy of its row of ``right``, and ones pick those."""
    distinct, kind = distinct_rows(left.indices, left.data)
    capped = right[left.indices[distinct]]
    np.minimum(capped.data, left.data[distinct].repeat(np.diff(capped.indptr)), out=capped.data)
    return Rows(left.indptr, kind, np.ones(left.nnz)).to_csr(len(distinct)) @ capped


def _values_at(matrix: csr_array, pattern: csr_array) -> Array:
    values: Array = matrix.data
    if not np.array_equal(matrix.indices, pattern.indices):  # zero factors left cells out
        matrix.sort_indices()
        values = matrix[pattern.tocoo().coords] if pattern.nnz else np.empty(0)
    return values
