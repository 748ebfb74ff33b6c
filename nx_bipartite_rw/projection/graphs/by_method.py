"""Projections by any method, as a graph or as a table."""

from dataclasses import dataclass
from typing import Any

import networkx as nx

from ...data.attributes import edge_table
from ...data.biadjacency import Nodes, TwoMode
from ...data.networkx_internals import BYTES_PER_NODE, USUAL_BYTES_PER_EDGE
from ...data.texts import DATA
from ...support.docstrings import documented
from ...support.texts import RUNNING
from ..texts import PROJECTING
from .request import Request

BYTES_PER_TABLE_ROW = 60


@documented(DATA, PROJECTING, RUNNING)
def project(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    method: str = "bpr",
    weight: str | None = "weight",
    lam: float | None = None,
    among: Nodes = None,
    sources: Nodes = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    all_pairs: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> nx.Graph:
    """Project a bipartite graph onto one side, by any method.

    Time grows with the two-step paths Σ_j t_j², where t_j is the degree of the other side's node
    j. With Numba, pruning spares most of the paths through hubs. Memory is the input, the result
    and a fixed budget, so pruning reaches graphs whose full projection could never be stored.

    Parameters
    ----------
    $two_mode
    $method
    $weight
    $lam
    $subsets
    $pruning
    $self_loops
    $all_pairs
    $workers
    $progress

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        Directed for ProbS, HeatS and Hybrid. It has all of ``nodes``, with their attributes. Edges
        carry ``weight``.

    Raises
    ------
    networkx.NetworkXAlgorithmError
        If ``nodes`` is not one whole side of the graph.
    ValueError
        If a weight is negative, infinite, NaN or not a number.
    MemoryError
        If the result cannot fit in memory, before it is allocated.

    See Also
    --------
    projection_table : The same edges as a DataFrame.
    projection_size : Their number, before they are built.
    projection_backbone : Only the links that are more than chance.

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.Graph([("a", "x"), ("b", "x"), ("b", "y"), ("c", "y"), ("c", "x")])
    >>> list(brw.project(B, "abc", method="count", min_shared=2).edges(data=True))
    [('b', 'c', {'weight': 2})]
    """
    return Request(**locals()).graph()


@documented(DATA, PROJECTING, RUNNING)
def projection_table(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    method: str = "bpr",
    weight: str | None = "weight",
    lam: float | None = None,
    among: Nodes = None,
    sources: Nodes = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    all_pairs: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> Any:
    """The edges of :func:`project` as a pandas DataFrame, without building a graph.

    It takes the time of :func:`project`'s matrix work, and up to 60 bytes a row while it is made.

    Parameters
    ----------
    $two_mode
    $method
    $weight
    $lam
    $subsets
    $pruning
    $self_loops
    $all_pairs
    $workers
    $progress

    Returns
    -------
    pandas.DataFrame
        With the columns ``source``, ``target`` and ``weight``. An undirected edge appears once.
        An attribute from :meth:`Biadjacency.with_attributes` or a file of ``nodes`` adds
        ``source_NAME`` and ``target_NAME``.

    See Also
    --------
    project : The same edges as a graph.

    Examples
    --------
    >>> brw.projection_table(nx.path_graph(5), [0, 2, 4], method="jaccard")
       source  target  weight
    0       0       2     0.5
    1       2       4     0.5
    """
    request = Request(**locals())
    known, job = request.data.row_attributes, request.job
    edges = job.sorted_edges(job.rows(BYTES_PER_TABLE_ROW))
    return edge_table(known, request.labels, edges.sources, edges.targets, weight=edges.weights)


@dataclass(frozen=True)
class ProjectionSize:
    """What :func:`projection_size` found."""

    edges: int  #: The number of edges, or an upper bound on it.
    bytes: int  #: Roughly what they take as a NetworkX graph.
    exact: bool  #: False if ``edges`` is only a bound.


@documented(DATA, PROJECTING, RUNNING)
def projection_size(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    method: str = "bpr",
    weight: str | None = "weight",
    lam: float | None = None,
    among: Nodes = None,
    sources: Nodes = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    all_pairs: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> ProjectionSize:
    """The size of the graph that :func:`project` would return, without building it.

    Up to 5e8 two-step paths (a second or two) the edges are counted. Beyond that, the answer is
    the bound Σ_u min(paths from u, nodes − 1, ``top_k``), halved if pairs are unordered, which
    takes time linear in the input.

    Parameters
    ----------
    $two_mode
    $method
    $weight
    $lam
    $subsets
    $pruning
    $self_loops
    $all_pairs
    $workers
    $progress

    Returns
    -------
    ProjectionSize

    See Also
    --------
    project : The graph itself.

    Examples
    --------
    >>> size = brw.projection_size(nx.star_graph(300), range(1, 301))
    >>> size.edges, size.exact
    (44850, True)
    """
    job = Request(**locals()).job
    edges, exact = job.edge_count()
    return ProjectionSize(edges, edges * USUAL_BYTES_PER_EDGE + job.size * BYTES_PER_NODE, exact)
