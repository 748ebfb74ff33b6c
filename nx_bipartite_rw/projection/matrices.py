"""A projection from matrix to matrix."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..support.checks import check_choice
from ..support.docstrings import documented
from ..support.sparse import Rows, binary, clean_matrix
from ..support.texts import RUNNING
from ..support.types import Array
from .job import Projection, check_within
from .texts import PROJECTING


@documented(PROJECTING, RUNNING)
def project(
    A: Any,
    method: str = "bpr",
    *,
    weight: str | None = "weight",
    lam: float | None = None,
    among: Any = None,
    sources: Any = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    all_pairs: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> csr_array:
    """Project the rows of a matrix onto each other.

    Cell (u, v) of the result is the weight of the edge u → v. Time is that of
    :func:`nx_bipartite_rw.project`'s matrix work, and memory is the input and the result.

    Parameters
    ----------
    A : sparse or dense matrix
        Weights, none negative. It is never changed.
    $method
    weight : "weight" or None, default "weight"
        None reads every entry as 1.
    $lam
    among : sequence of int, optional
        Fill only these rows and columns. Weights still come from all of ``A``.
    sources : sequence of int, optional
        Fill only these rows.
    $pruning
    $self_loops
    $all_pairs
    $workers
    $progress

    Returns
    -------
    scipy.sparse.csr_array
        Of floats, with a row and a column for each row of ``A``. ``top_k`` gives each row its own
        k entries, so that result need not be symmetric. As in a SciPy product, columns are not
        sorted within rows, unless it is pruned. A weight of zero is a stored entry.

    See Also
    --------
    nx_bipartite_rw.project : From graph to graph, with labels.

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> brw.matrix.project([[1, 1, 0], [1, 1, 1], [0, 0, 1]], "count").toarray()
    array([[0., 2., 0.],
           [2., 0., 1.],
           [0., 1., 0.]])
    """
    check_choice("weight", weight, ["weight", None])
    A = clean_matrix(A)
    size = A.shape[0]
    among, sources = _row_numbers("among", among, size), _row_numbers("sources", sources, size)
    check_within(sources, among, "row {}".format)
    job = Projection(
        A if weight else binary(A), method, as_edges=False, lam=lam, among=among, sources=sources,
        threshold=threshold, top_k=top_k, min_shared=min_shared, self_loops=self_loops,
        all_pairs=all_pairs, workers=workers, progress=progress,
    )  # fmt: skip
    rows = job.rows()
    if job.nodes is not None:
        indptr = rows.indptr[job.nodes.searchsorted(np.arange(size + 1))]
        rows = Rows(indptr, job.nodes[rows.indices], rows.data)
    return rows.to_csr(size)


def _row_numbers(name: str, chosen: Any, size: int) -> Array | None:
    if chosen is None:
        return None
    rows = np.asarray(chosen if np.ndim(chosen) or np.isscalar(chosen) else list(chosen))
    if rows.ndim != 1 or (len(rows) and rows.dtype.kind not in "iu"):
        raise TypeError(f"{name} must list row numbers. For a mask, pass numpy.flatnonzero(mask)")
    if len(outside := rows[(rows < 0) | (rows >= size)]):
        raise ValueError(f"{outside[0]} is in {name}, but A has {size} rows. Leave it out")
    return np.unique(rows.astype(np.int64))
