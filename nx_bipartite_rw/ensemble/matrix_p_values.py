"""The ensemble's p-values for a matrix of counts."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..support.pairs import PairSpace
from ..support.sparse import Edges, clean_matrix, with_data
from .fitting import block_propensities
from .model import Ensemble, checked_counts, make_urn
from .pair_values import EQUAL, check_symmetric, describe_cell, from_table
from .urn import Grouping


def ghype_log_pvalues(
    A: Any,
    *,
    directed: bool,
    self_loops: bool = False,
    propensity: Any = None,
    xi: Any = None,
    blocks: Any = None,
    alternative: str = "greater",
    inclusive: bool = True,
) -> csr_array:
    """The natural logarithm of each link's p-value, log P(X ≥ count), under a gHypEG.

    :func:`nx_bipartite_rw.ghype_filter` has the model and its source. Time and memory are linear
    in the links.

    Parameters
    ----------
    A : sparse or dense matrix
        Counts. If not ``directed`` it must be symmetric, with a loop's count on the diagonal.
    directed, self_loops : bool
        For two-mode counts pass True for both.
    propensity, xi : array, optional
        Ω and Ξ, in the shape of ``A``.
    blocks : sequence, optional
        A label for each node, to fit a block model in place of ``propensity``. If ``A`` is not
        square: the labels of the rows, followed by those of the columns.
    alternative, inclusive
        As in :func:`nx_bipartite_rw.ghype_filter`.

    Returns
    -------
    scipy.sparse.csr_array
        With the pattern of ``A``. Under the default alternative an absent cell rightly reads
        log p = 0. Under the others it is not tested: use ``ghype_significance`` for those pairs.

    Examples
    --------
    >>> log_p = brw.matrix.ghype_log_pvalues([[2, 0], [0, 1]], directed=True, self_loops=True)
    >>> round(float(1 / np.exp(log_p[1, 1])), 9)  # 3 draws from 9 balls, one of them this pair's
    3.0
    """
    A = clean_matrix(A)
    rows, columns = A.shape
    if rows != columns and not directed:
        raise ValueError(f"A has the shape {A.shape}. For two-mode counts pass directed=True")
    if blocks is not None and propensity is not None:
        raise ValueError("blocks and propensity both set the propensities. Leave one out")
    space = PairSpace((rows, columns), bool(directed), bool(self_loops) or rows != columns)
    cells = Edges.of(A)
    if not directed and (lopsided := A != A.T).nnz:
        u, v = lopsided.nonzero()
        check_symmetric("the count", Edges(u, v, A[u, v]), np.full(len(u), -1), describe_cell)
    taken = checked_counts(space, cells, describe_cell)
    counts = cells.take(taken)
    given = None if xi is None else from_table("xi", xi, space, describe_cell)
    urn, odds = make_urn(space, counts, given, describe_cell), EQUAL
    if propensity is not None:
        odds = from_table("propensity", propensity, space, describe_cell)
    if blocks is not None:
        odds = block_propensities(counts, urn, _grouping(np.asarray(blocks), rows, columns))
    log_p = np.zeros(A.nnz)
    log_p[taken] = (
        Ensemble(counts, urn, describe_cell, odds).judge(counts, alternative, inclusive).log_p
    )
    if not directed:
        log_p = np.minimum(log_p, with_data(A, log_p).T.tocsr().data)
    return csr_array((log_p, A.indices.copy(), A.indptr.copy()), shape=A.shape)


def _grouping(blocks: Any, rows: int, columns: int) -> Grouping:
    needed = rows if rows == columns else rows + columns
    if blocks.shape != (needed,):
        raise ValueError(f"blocks has the shape {blocks.shape}. Give it {needed} labels")
    codes = np.unique(blocks, return_inverse=True)[1]
    return Grouping(codes[:rows], codes[needed - columns :])
