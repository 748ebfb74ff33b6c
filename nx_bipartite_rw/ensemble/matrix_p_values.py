"""The ensemble's p-values for a matrix of counts."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..significance.texts import TESTING
from ..support.checks import check_choice
from ..support.docstrings import documented
from ..support.pairs import PairSpace
from ..support.sparse import Edges, clean_matrix, with_data
from .fitting import Specification, fit
from .model import checked_counts, make_urn
from .pair_values import check_symmetric, describe_cell, from_table
from .texts import ENSEMBLE
from .urn import Grouping, regular_urn


@documented(ENSEMBLE, TESTING)
def ghype_log_pvalues(
    A: Any,
    *,
    directed: bool | None = None,
    two_mode: bool = False,
    self_loops: bool = False,
    propensity: Any = None,
    xi: Any = None,
    blocks: Any = None,
    alternative: str = "greater",
    inclusive: bool = True,
) -> csr_array:
    """The natural logarithm of each link's p-value, log P(X ≥ count), under a gHypEG.

    Time and memory are linear in the links, and in the size of ``propensity`` and ``xi``.

    Parameters
    ----------
    A : sparse or dense matrix
        Counts. If not ``directed`` it must be symmetric, with a loop's count on the diagonal.
    directed : bool, optional
        Whether cell (u, v) is another pair than (v, u). Needed unless ``two_mode``.
    two_mode : bool, default False
        Rows and columns are different nodes, so the diagonal of a square matrix is like any other
        cell. A directed matrix that is not square is always read so.
    $self_loops
    propensity : array, optional
        Ω, in the shape of ``A``.
    xi : array or "regular", optional
        Ξ, in the shape of ``A``. By default it is solved so that degrees are as expected.
    blocks : sequence, optional
        A label for each node, to fit a block model in place of ``propensity``. For two-mode
        counts: the labels of the rows, followed by those of the columns.
    alternative : {"greater", "less", "two-sided"}, default "greater"
        Two-sided is twice the smaller tail.
    $inclusive

    Returns
    -------
    scipy.sparse.csr_array
        With the pattern of ``A``. Under the default alternative an absent cell rightly reads
        log p = 0. Under the others it is not tested: use ``ghype_significance`` for those pairs.

    See Also
    --------
    nx_bipartite_rw.ghype_filter : The model, and the same for graphs.

    References
    ----------
    $filter_source

    Examples
    --------
    >>> log_p = brw.matrix.ghype_log_pvalues([[2, 0], [0, 1]], two_mode=True)
    >>> round(float(1 / np.exp(log_p[1, 1])), 9)  # 3 draws from 9 balls, one of them this pair's
    3.0
    """
    A = clean_matrix(A)
    rows, columns = A.shape
    if directed is None and not two_mode:
        raise TypeError("say what A is: pass directed=True, directed=False or two_mode=True")
    if rows != columns and not (directed or two_mode):
        raise ValueError(f"A has the shape {A.shape}. For two-mode counts pass two_mode=True")
    if blocks is not None and propensity is not None:
        raise ValueError("blocks and propensity both set the propensities. Leave one out")
    two_mode = bool(two_mode) or rows != columns
    space = PairSpace((rows, columns), two_mode or bool(directed), two_mode or bool(self_loops))
    cells = Edges.of(A)
    if not space.ordered and (lopsided := A != A.T).nnz:
        u, v = lopsided.nonzero()
        check_symmetric("the count", Edges(u, v, A[u, v]), np.full(len(u), -1), describe_cell)
    taken = checked_counts(space, cells, describe_cell)
    counts, model = cells.take(taken), Specification(space, describe_cell, two_mode)
    if isinstance(xi, str):
        check_choice("xi", xi, ["regular"])
        model = replace(model, urn=regular_urn(space, counts))
    elif xi is not None:
        given = from_table("xi", xi, space, describe_cell)
        model = replace(model, urn=make_urn(space, counts, given, describe_cell))
    if propensity is not None:
        model = replace(
            model, propensity=from_table("propensity", propensity, space, describe_cell)
        )
    if blocks is not None:
        model = replace(model, blocks=_grouping(np.asarray(blocks), rows, columns, two_mode))
    log_p = np.zeros(A.nnz)
    log_p[taken] = fit(model, counts).ensemble.judge(counts, alternative, inclusive).log_p
    if not space.ordered:
        log_p = np.minimum(log_p, with_data(A, log_p).T.tocsr().data)
    return csr_array((log_p, A.indices.copy(), A.indptr.copy()), shape=A.shape)


def _grouping(blocks: Any, rows: int, columns: int, two_mode: bool) -> Grouping:
    needed = rows + columns * two_mode
    if blocks.shape != (needed,):
        raise ValueError(f"blocks has the shape {blocks.shape}. Give it {needed} labels")
    codes = np.unique(blocks, return_inverse=True)[1]
    return Grouping(codes[:rows], codes[needed - columns :])
