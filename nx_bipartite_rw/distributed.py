"""Projections on a Dask cluster (the ``dask`` extra)."""

import math
from typing import Any

import numpy as np

from .data import tables
from .data.biadjacency import Nodes, TwoMode, as_biadjacency
from .projection.job import Projection, chosen_once, weakest_choices
from .support.arrays import slices_by_cost
from .support.checks import check_whole
from .support.extras import require
from .support.sparse import Edges
from .support.types import Array

__all__ = ["project"]

# A partition holds at most about this many edges, or takes about this many two-step paths.
PARTITION_EDGES, PARTITION_PATHS = 4e6, 1e9


def project(
    B: TwoMode,
    method: str = "bpr",
    *,
    nodes: Nodes = None,
    weight: str | None = "weight",
    npartitions: int | None = None,
    **options: Any,
) -> Any:
    """The edges of :func:`nx_bipartite_rw.project` as a lazy Dask DataFrame.

    Each partition is a block of rows. The input is one node of the task graph, so a worker
    receives it once, and a worker that dies loses nothing for good. Every worker needs memory for
    the whole input; the result is never gathered.

    Parameters
    ----------
    B : Biadjacency, or a graph with ``nodes``
    method, weight, **options
        As in :func:`nx_bipartite_rw.project`. Dask supplies the threads and the progress display.
    npartitions : int, optional
        By default, enough to keep each under four million edges and a few seconds.

    Returns
    -------
    dask.dataframe.DataFrame
        With the columns ``source``, ``target`` and ``weight``. An undirected edge appears once.

    Examples
    --------
    >>> brw.distributed.project(brw.Biadjacency([[1, 1], [1, 1]]), "count").compute()
       source  target  weight
    0       0       1       2
    """
    dask, frames = require("dask", "dask"), require("dask.dataframe", "dask")
    data = as_biadjacency(B, nodes, weight)
    job = Projection(data.matrix, method, as_edges=True, **options)
    labels = tables.label_array(data.rows)
    costs = (job.engine.row_bounds() + 1) / PARTITION_EDGES + job.engine.paths / PARTITION_PATHS
    count = (
        math.ceil(costs.sum()) if npartitions is None else check_whole("npartitions", npartitions)
    )
    parts = slices_by_cost(costs, costs.sum() / max(count, 1) * (1 + 1e-9)) or [slice(0, 0)]

    shared_job, shared_labels = (dask.delayed(value, traverse=False) for value in (job, labels))
    blocks = [dask.delayed(_score)(shared_job, part.start, part.stop) for part in parts]
    if job.either_end_chooses:
        pieces = [
            dask.delayed(weakest_choices)(block, part.start, part.stop)
            for block, part in zip(blocks, parts, strict=True)
        ]
        weakest = dask.delayed(np.concatenate)(pieces, axis=1)
        blocks = [dask.delayed(chosen_once)(block, weakest) for block in blocks]
    partitions = [dask.delayed(_frame)(shared_labels, block) for block in blocks]
    with dask.config.set({"dataframe.convert-string": False}):  # labels stay what they are
        return frames.from_delayed(partitions, meta=_frame(labels, _score(job, 0, 0)))


def _score(job: Projection, start: int, stop: int) -> Edges:
    nothing: Array = np.empty(0, np.int64)
    found = [Edges(nothing, nothing, job.typed(np.empty(0)))]
    if start < stop:
        job.engine.accelerate(job.engine.paths[start:stop].sum())
    for rows in job.engine.split(np.arange(start, stop)):
        found.append(job.sorted_edges(job.engine.score(rows), int(rows[0])))
    return Edges(*map(np.concatenate, zip(*found, strict=True)))


def _frame(labels: Any, edges: Edges) -> Any:
    return tables.edge_frame(labels, edges.sources, edges.targets, weight=edges.weights)
