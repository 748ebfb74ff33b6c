"""Projections by any method, as a graph or as a table."""

from dataclasses import dataclass
from typing import Any

import networkx as nx

from ...data import networkx_internals, tables
from ...data.biadjacency import Nodes, TwoMode, as_biadjacency, graph_of_rows
from ..job import Projection

BYTES_PER_TABLE_ROW = 24


def project(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    method: str = "bpr",
    weight: str | None = "weight",
    **options: Any,
) -> nx.Graph:
    """Project a bipartite graph onto one side, by any method.

    Time grows with the two-step paths Σ_j t_j², where t_j is the degree of the other side's node
    j. Memory is the input, the result and a fixed budget, so pruning reaches graphs whose full
    projection could never be stored.

    Parameters
    ----------
    B : NetworkX graph or Biadjacency
        It is never changed. Parallel edges add up, and weight 0 is no edge. A directed graph
        whose edges all run one way is read as undirected.
    nodes : iterable
        The whole side to project onto. Leave it out for a :class:`Biadjacency`.
    method : str
        One of the paper's eight: ``"bpr"``, ``"probs"``, ``"heats"``, ``"hybrid"``,
        ``"jaccard"``, ``"cosine"``, ``"euclidean"``, ``"pearson"`` (see their own functions). Or
        ``"dot"``, Σ_j B_uj B_vj. Or a method on sets, with a shared neighbours, degrees k and c
        nodes on the other side: ``"count"``, a; ``"newman"``, Σ 1 / (t_j − 1);
        ``"adamic_adar"``, Σ 1 / ln t_j; ``"overlap"``, a / min k; ``"proximity"``, a / max k;
        ``"association"``, a c / (k_u k_v).
    weight : str or None
        The edge attribute that holds weights. An edge without it counts 1; None makes all 1.
    threshold : float, optional
        Keep weights of at least this.
    top_k : int, optional
        Keep each node's k strongest out-edges, after the other pruning. An undirected edge stays
        if either end chose it. Ties go to the earlier node in ``nodes``.
    min_shared : int, default 1
        Keep pairs that share at least this many neighbours.
    self_loops : bool, default False
        Also score each node with itself.
    all_pairs : bool, default False
        Also score the pairs that share no neighbour. Euclidean and Pearson only.
    lam : float, default 0.5
        Hybrid's λ.
    workers : int, optional
        Threads. By default a large job uses every core that the process may use.
    progress : bool, default False
        Show a progress bar.

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        Directed for ProbS, HeatS and Hybrid. It has all of ``nodes``, with their attributes.

    Raises
    ------
    networkx.NetworkXAlgorithmError
        If ``nodes`` is not one whole side of the graph.
    ValueError
        If a weight is negative, infinite, NaN or not a number.
    MemoryError
        If the result cannot fit in memory, before it is allocated.

    References
    ----------
    M. A. Yildirim and M. Coscia (2014), Using random walks to generate associations between
    objects. PLoS ONE 9(8): e104813.

    Examples
    --------
    >>> B = nx.Graph([("a", "x"), ("b", "x"), ("b", "y"), ("c", "y"), ("c", "x")])
    >>> list(brw.project(B, "abc", method="count", min_shared=2).edges(data=True))
    [('b', 'c', {'weight': 2})]
    """
    data = as_biadjacency(B, nodes, weight)
    job = Projection(data.matrix, method, as_edges=True, **options)
    rows = job.rows(networkx_internals.BYTES_PER_EDGE)
    with networkx_internals.collector_paused():
        G = graph_of_rows(data, nx.DiGraph if job.method.directed else nx.Graph)
        edge_data = networkx_internals.weight_dicts(job.typed(rows.data))
        networkx_internals.fill_edges(G, rows.indptr, rows.indices, edge_data)
    return G


def projection_table(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    method: str = "bpr",
    weight: str | None = "weight",
    **options: Any,
) -> Any:
    """The edges of :func:`project` as a pandas DataFrame, without building a graph.

    It has the columns ``source``, ``target`` and ``weight``, and an undirected edge appears once.
    The options and the time are those of :func:`project`; a row takes about 24 bytes.

    Examples
    --------
    >>> brw.projection_table(nx.path_graph(5), [0, 2, 4], method="jaccard")
       source  target  weight
    0       0       2     0.5
    1       2       4     0.5
    """
    data = as_biadjacency(B, nodes, weight)
    labels = tables.label_array(data.rows)
    job = Projection(data.matrix, method, as_edges=True, **options)
    sources, targets, weights = job.sorted_edges(job.rows(BYTES_PER_TABLE_ROW))
    return tables.edge_frame(labels, sources, targets, weight=weights)


@dataclass(frozen=True)
class ProjectionSize:
    """What :func:`projection_size` found."""

    edges: int  #: The number of edges, or an upper bound on it.
    bytes: int  #: Roughly what they take as a NetworkX graph.
    exact: bool  #: False if ``edges`` is only a bound.


def projection_size(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    method: str = "bpr",
    weight: str | None = "weight",
    **options: Any,
) -> ProjectionSize:
    """The size of the graph that :func:`project` would return, without building it.

    Up to 5e8 two-step paths (a second or two) the edges are counted. Beyond that, the answer is
    the bound Σ_u min(paths from u, nodes − 1, ``top_k``), halved if pairs are unordered, which
    takes time linear in the input.

    Examples
    --------
    >>> size = brw.projection_size(nx.star_graph(300), range(1, 301))
    >>> size.edges, size.exact
    (44850, True)
    """
    data = as_biadjacency(B, nodes, weight)
    edges, exact = Projection(data.matrix, method, as_edges=True, **options).edge_count()
    needed = (
        edges * networkx_internals.USUAL_BYTES_PER_EDGE
        + len(data.rows) * networkx_internals.BYTES_PER_NODE
    )
    return ProjectionSize(edges, needed, exact)
