"""Projections and backbones on a Dask cluster (the ``dask`` extra)."""

import math
from collections.abc import Hashable
from datetime import date, time
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from .backbone.case_scores import CaseScores, Finder
from .backbone.census import Cases, Census
from .backbone.graphs.projections import Backbone
from .backbone.null_models import CLASS_NULLS
from .backbone.texts import BACKBONE
from .backbone.weighting import Weighting
from .data import tables
from .data.biadjacency import Nodes, TwoMode
from .data.texts import DATA
from .projection.graphs.request import Request
from .projection.job import Projection, chosen_once, weakest_choices
from .projection.texts import PROJECTING
from .significance.corrections import significant
from .significance.graphs.columns import case_results, edge_columns, link_columns
from .significance.scored_links import joined_links
from .significance.texts import TESTING
from .support.arrays import slices_by_cost
from .support.checks import check_whole
from .support.docstrings import documented, texts
from .support.extras import require
from .support.sparse import Edges
from .support.types import Array

__all__ = ["backbone", "project"]

# A partition holds at most about this many edges, or takes about this many two-step paths.
PARTITION_EDGES, PARTITION_PATHS = 4e6, 1e9
# Labels that pandas holds as objects, and Arrow as what they are.
ARROW_LABELS = bytes, date, time, Decimal

CLUSTER = texts(
    B="""
    B : Biadjacency or NetworkX graph
        Two-mode data. It is never changed.
    """,
    nodes="""
    nodes : iterable, optional
        The whole side of a graph to project onto. Leave it out for a ``Biadjacency``.
    """,
    among="""
    among : iterable, optional
        Keep only these nodes. Weights still come from all of the data.
    """,
)


@documented(CLUSTER, DATA, PROJECTING)
def project(
    B: TwoMode,
    method: str = "bpr",
    *,
    nodes: Nodes = None,
    weight: str | None = "weight",
    lam: float | None = None,
    among: Nodes = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    all_pairs: bool = False,
    npartitions: int | None = None,
) -> Any:
    """The edges of :func:`nx_bipartite_rw.project` as a lazy Dask DataFrame.

    Each partition is a block of rows. The input is one node of the task graph, so a worker
    receives it once, and a worker that dies loses nothing for good. Every worker needs memory for
    the whole input; the result is never gathered. Dask supplies the threads and the progress bar.

    Parameters
    ----------
    $B
    $method
    $nodes
    $weight
    $lam
    $among
    $pruning
    $self_loops
    $all_pairs
    npartitions : int, optional
        By default, enough to keep each under four million edges and a few seconds.

    Returns
    -------
    dask.dataframe.DataFrame
        With the columns ``source``, ``target`` and ``weight``. An undirected edge appears once.

    See Also
    --------
    nx_bipartite_rw.projection_table : The same edges, on one machine.

    Examples
    --------
    >>> brw.distributed.project(brw.Biadjacency([[1, 1], [1, 1]]), "count").compute()
       source  target  weight
    0       0       1       2
    """
    options = {name: value for name, value in locals().items() if name != "npartitions"}
    dask, request = require("dask", "dask"), Request(**options)
    job = request.job
    engine = job.engine
    costs = (engine.row_bounds() + 1) / PARTITION_EDGES + engine.row_work() / PARTITION_PATHS
    parts = _partitions(costs, npartitions)
    shared_job = dask.delayed(job, traverse=False)
    blocks = [dask.delayed(_score)(shared_job, part.start, part.stop) for part in parts]
    if job.either_end_chooses:
        pieces = [
            dask.delayed(weakest_choices)(block, part.start, part.stop)
            for block, part in zip(blocks, parts, strict=True)
        ]
        weakest = dask.delayed(np.concatenate)(pieces, axis=1)
        blocks = [dask.delayed(chosen_once)(block, weakest) for block in blocks]
    blocks = [dask.delayed(edge_columns)(block) for block in blocks]
    return _frame(request.labels, blocks, edge_columns(_score(job, 0, 0)))


@documented({"among": BACKBONE["among"]}, CLUSTER, BACKBONE, DATA, PROJECTING, TESTING)
def backbone(
    B: TwoMode,
    *,
    nodes: Nodes = None,
    alpha: float = 0.01,
    null: str = "conditional",
    method: str = "count",
    correction: str | None = "fdr",
    alternative: str = "greater",
    among: Nodes = None,
    weight: str | None = "weight",
    lam: float | None = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    npartitions: int | None = None,
) -> Any:
    """The links of :func:`nx_bipartite_rw.projection_backbone` as a lazy Dask DataFrame.

    The null is fitted here. The workers then pass over the two-step paths twice: to tally the
    shared counts, from which one task settles the critical ones, and to list the pairs that reach
    them. Every worker needs memory for the whole input, and one that dies loses nothing for good.

    Parameters
    ----------
    $B
    $nodes
    $alpha
    null : str, default "conditional"
        As in :func:`nx_bipartite_rw.projection_backbone`, but not ``"fdsm"`` or ``"ghype"``, which
        need the whole projection at once.
    $method
    $correction
    $alternative
    $among
    $weight
    $lam
    $pruning
    npartitions : int, optional
        By default, enough to keep each to a few seconds. With ``top_k``, one worker gathers the
        significant links, and the result has one partition.

    Returns
    -------
    dask.dataframe.DataFrame
        With ``source``, ``target`` and the attributes of a backbone's edges, to the last digit.

    See Also
    --------
    nx_bipartite_rw.LinkSignificance.iter_arrays : The same links, streamed on one machine.

    Examples
    --------
    >>> data = brw.Biadjacency(np.kron(np.eye(4), np.ones((2, 6))))
    >>> brw.distributed.backbone(data).compute()[["source", "target", "shared"]].values.tolist()
    [[0, 1, 6], [2, 3, 6], [4, 5, 6], [6, 7, 6]]
    """
    options = {name: value for name, value in locals().items() if name != "npartitions"}
    dask, job = require("dask", "dask"), Backbone(**options, only_this_level=True, workers=1)
    if null not in CLASS_NULLS:
        raise ValueError(
            f"null={null!r} needs the whole projection at once. Use projection_backbone, or choose "
            f"from {list(CLASS_NULLS)}"
        )
    census = job.question.census(CLASS_NULLS[null](job.matrix), job.matrix)
    shared_census, weighting = (dask.delayed(x, traverse=False) for x in (census, job.weighting))
    tallies = [dask.delayed(Census.count)(shared_census, task) for task in census.tasks]
    kept = dask.delayed(_settle)(shared_census, tallies, alpha, correction)
    paths = census.A @ np.bincount(census.A.indices, minlength=census.A.shape[1])
    parts = _partitions((paths + 1) * (4 / PARTITION_PATHS), npartitions)
    found = [dask.delayed(_find)(kept, part) for part in parts]
    if top_k:
        found = [dask.delayed(joined_links)(found)]
    blocks = [dask.delayed(_weigh)(kept, weighting, links) for links in found]
    nothing = _settle(census, [census.count(slice(0, 0))], alpha, correction)
    return _frame(job.labels, blocks, _weigh(nothing, job.weighting, _find(nothing, slice(0, 0))))


def _partitions(costs: Array, npartitions: int | None) -> list[slice]:
    total = costs.sum()
    count = math.ceil(total) if npartitions is None else check_whole("npartitions", npartitions)
    return slices_by_cost(costs, total / max(count, 1) * (1 + 1e-9)) or [slice(0, 0)]


def _score(job: Projection, start: int, stop: int) -> Edges:
    nothing: Array = np.empty(0, np.int64)
    found = [Edges(nothing, nothing, job.typed(np.empty(0)))]
    if start < stop:
        job.engine.accelerate(job.engine.paths[start:stop].sum())
    for rows in job.engine.split(np.arange(start, stop)):
        found.append(job.sorted_edges(job.engine.score(rows), int(rows[0])))
    return Edges(*map(np.concatenate, zip(*found, strict=True)))


class _Kept(NamedTuple):
    finder: Finder
    results: dict[str, Array]


def _settle(census: Census, parts: list[Cases], alpha: float, correction: str | None) -> _Kept:
    scores = CaseScores(census, parts, 1, False)
    log_p, repeats = scores.verdict.log_p, scores.repeats
    cases, adjusted = significant(log_p, scores.tests, alpha, correction, repeats, scores.ladders)
    results = case_results(scores, cases, None if correction is None else adjusted)
    return _Kept(scores.finder(cases), results)


def _find(kept: _Kept, rows: slice) -> tuple[Edges, Array]:
    return joined_links(map(kept.finder.find, kept.finder.blocks(rows)))


def _weigh(kept: _Kept, weighting: Weighting, found: tuple[Edges, Array]) -> dict[str, Array]:
    return link_columns(weighting, kept.results, *found)


def _frame(labels: list[Hashable], blocks: list[Any], empty: dict[str, Array]) -> Any:
    """A Dask DataFrame of delayed columns like ``empty``, whose ends are positions in labels."""
    dask, pandas, arrow = (require(name, "dask") for name in ("dask", "pandas", "pyarrow"))
    index = tables.label_array(labels)
    kinds = set(map(type, labels))
    if len(kinds) == 1 and kinds <= set(ARROW_LABELS):
        index = pandas.Index(pandas.arrays.ArrowExtensionArray(arrow.array(labels)))
    elif kinds <= {str} and index.dtype == object:
        index = index.astype("string")
    shared = dask.delayed(index, traverse=False)
    partitions = [dask.delayed(_partition)(shared, block) for block in blocks]
    with dask.config.set({"dataframe.convert-string": False}):  # labels stay what they are
        frame = require("dask.dataframe", "dask").from_delayed(partitions, _partition(index, empty))
    if index.dtype == object:
        odd = next((label for label in labels if not isinstance(label, str)), None)

        def refuse(*_: Any, **__: Any) -> None:
            raise TypeError(
                f"Parquet cannot hold the label {odd!r} as it is: a column takes one plain type. "
                "Write frame.astype({'source': 'string', 'target': 'string'}), or relabel the nodes"
            )

        vars(frame)["to_parquet"] = refuse
    return frame


def _partition(labels: Any, columns: dict[str, Array]) -> Any:
    rest = {name: values for name, values in columns.items() if name not in ("source", "target")}
    return tables.edge_frame(labels, columns["source"], columns["target"], **rest)
