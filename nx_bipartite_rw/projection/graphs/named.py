"""The eight projections of Yildirim and Coscia (2014), each under its own name.

Each spells out its signature, for the sake of help() and editors, and hands all of it on.
"""

import networkx as nx

from ...data.biadjacency import Nodes, TwoMode
from ...data.texts import DATA
from ...support.docstrings import documented
from ...support.texts import RUNNING
from ..texts import PROJECTING
from .by_method import project


@documented(DATA, PROJECTING, RUNNING)
def bpr_projected_graph(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    weight: str | None = "weight",
    among: Nodes = None,
    sources: Nodes = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> nx.Graph:
    """Project by random walks: how often a walker steps from u to v.

    w(u, v) = π_u T_uv = Σ_j B_uj B_vj / (t_j W), where T is the walk's two-step transition
    matrix, t_j a column sum and W the total weight. The stationary distribution is exactly
    π_u = s_u / W, so nothing is iterated and the result is symmetric.

    This is equation 6 of Yildirim and Coscia (2014). Time grows with the two-step paths.

    Parameters
    ----------
    $two_mode
    $weight
    $subsets
    $pruning
    $self_loops
    $workers
    $progress

    Returns
    -------
    $projected_graph

    See Also
    --------
    project : Any method, by its name.
    probs_projected_graph : The same walk, from each node's own side.

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.Graph([("a1", "b1"), ("a1", "b4"), ("a1", "b5"), ("a2", "b1"), ("a2", "b3")])
    >>> round(brw.bpr_projected_graph(B, ["a1", "a2"])["a2"]["a1"]["weight"], 4)
    0.1
    """
    return project(method="bpr", **locals())


@documented(DATA, PROJECTING, RUNNING)
def probs_projected_graph(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    weight: str | None = "weight",
    among: Nodes = None,
    sources: Nodes = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> nx.DiGraph:
    """Project by ProbS: the share of its resource that u gives to v.

    w(u → v) = Σ_j B_uj B_vj / (t_j s_u), with column sums t and row sums s. Arrows follow the
    flow, so this is the paper's s(v, u). With self-loops, each node's out-weights sum to 1.

    This is equation 7 of Yildirim and Coscia (2014). Time grows with the two-step paths.

    Parameters
    ----------
    $two_mode
    $weight
    $subsets
    $pruning
    $self_loops
    $workers
    $progress

    Returns
    -------
    $projected_digraph

    See Also
    --------
    project : Any method, by its name.
    heats_projected_graph, hybrid_projected_graph

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.Graph([("a1", "b1"), ("a1", "b4"), ("a1", "b5"), ("a2", "b1"), ("a2", "b3")])
    >>> round(brw.probs_projected_graph(B, ["a1", "a2"])["a2"]["a1"]["weight"], 4)
    0.25
    """
    return project(method="probs", **locals())


@documented(DATA, PROJECTING, RUNNING)
def heats_projected_graph(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    weight: str | None = "weight",
    among: Nodes = None,
    sources: Nodes = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> nx.DiGraph:
    """Project by HeatS: the share of its heat that v takes from u.

    w(u → v) = Σ_j B_uj B_vj / (t_j s_v), with column sums t and row sums s. Arrows follow the
    flow, so this is the paper's s(v, u). With self-loops, each node's in-weights sum to 1.

    This is equation 8 of Yildirim and Coscia (2014). Time grows with the two-step paths.

    Parameters
    ----------
    $two_mode
    $weight
    $subsets
    $pruning
    $self_loops
    $workers
    $progress

    Returns
    -------
    $projected_digraph

    See Also
    --------
    project : Any method, by its name.
    probs_projected_graph, hybrid_projected_graph

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.Graph([("a1", "b1"), ("a1", "b4"), ("a1", "b5"), ("a2", "b1"), ("a2", "b3")])
    >>> round(brw.heats_projected_graph(B, ["a1", "a2"])["a2"]["a1"]["weight"], 4)
    0.1667
    """
    return project(method="heats", **locals())


@documented(DATA, PROJECTING, RUNNING)
def hybrid_projected_graph(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    weight: str | None = "weight",
    lam: float = 0.5,
    among: Nodes = None,
    sources: Nodes = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> nx.DiGraph:
    """Project by the hybrid of ProbS (``lam=1``) and HeatS (``lam=0``).

    w(u → v) = Σ_j B_uj B_vj / (t_j s_u^λ s_v^(1−λ)), with column sums t and row sums s. Arrows
    follow the flow, so this is the paper's s(v, u).

    This is equation 9 of Yildirim and Coscia (2014). Time grows with the two-step paths.

    Parameters
    ----------
    $two_mode
    $weight
    $lam
    $subsets
    $pruning
    $self_loops
    $workers
    $progress

    Returns
    -------
    $projected_digraph

    See Also
    --------
    project : Any method, by its name.
    probs_projected_graph, heats_projected_graph

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.Graph([("a1", "b1"), ("a1", "b4"), ("a1", "b5"), ("a2", "b1"), ("a2", "b3")])
    >>> round(brw.hybrid_projected_graph(B, ["a1", "a2"])["a2"]["a1"]["weight"], 4)
    0.2041
    """
    return project(method="hybrid", **locals())


@documented(DATA, PROJECTING, RUNNING)
def jaccard_projected_graph(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    among: Nodes = None,
    sources: Nodes = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> nx.Graph:
    """Project by the Jaccard index of the sets of neighbours.

    w(u, v) = ``|N(u) ∩ N(v)| / |N(u) ∪ N(v)|``. An edge of weight 0 is no edge, and other weights
    make no difference. To read no weights at all, call :func:`project` with ``weight=None``.

    This is a baseline of Yildirim and Coscia (2014). Time grows with the two-step paths.

    Parameters
    ----------
    $two_mode
    $subsets
    $pruning
    $self_loops
    $workers
    $progress

    Returns
    -------
    $projected_graph

    See Also
    --------
    project : Any method, by its name.
    overlap_weighted_projected_graph : NetworkX's form of it.

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.Graph([("a1", "b1"), ("a1", "b4"), ("a1", "b5"), ("a2", "b1"), ("a2", "b3")])
    >>> round(brw.jaccard_projected_graph(B, ["a1", "a2"])["a2"]["a1"]["weight"], 4)
    0.25
    """
    return project(method="jaccard", **locals())


@documented(DATA, PROJECTING, RUNNING)
def cosine_projected_graph(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    weight: str | None = "weight",
    among: Nodes = None,
    sources: Nodes = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    self_loops: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> nx.Graph:
    """Project by the cosine of the angle between rows of weights.

    w(u, v) = B_u · B_v / (‖B_u‖ ‖B_v‖). Identical rows give exactly 1.

    This is a baseline of Yildirim and Coscia (2014). Time grows with the two-step paths.

    Parameters
    ----------
    $two_mode
    $weight
    $subsets
    $pruning
    $self_loops
    $workers
    $progress

    Returns
    -------
    $projected_graph

    See Also
    --------
    project : Any method, by its name.
    pearson_projected_graph : The cosine of centred rows.

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.Graph([("a1", "b1"), ("a1", "b4"), ("a1", "b5"), ("a2", "b1"), ("a2", "b3")])
    >>> round(brw.cosine_projected_graph(B, ["a1", "a2"])["a2"]["a1"]["weight"], 4)
    0.4082
    """
    return project(method="cosine", **locals())


@documented(DATA, PROJECTING, RUNNING)
def euclidean_projected_graph(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    weight: str | None = "weight",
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
    """Project by the inverse distance between rows of weights.

    w(u, v) = 1 / ‖B_u − B_v‖. Identical rows get 2 / δ, where δ is the smallest gap between two
    distinct weights in B, zero included: 2 for binary data, and always above every other pair.

    This is a baseline of Yildirim and Coscia (2014). Time grows with the two-step paths.

    Parameters
    ----------
    $two_mode
    $weight
    $subsets
    $pruning
    $self_loops
    $all_pairs
    $workers
    $progress

    Returns
    -------
    $projected_graph

    See Also
    --------
    project : Any method, by its name.
    cosine_projected_graph

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.Graph([("a1", "b1"), ("a1", "b4"), ("a1", "b5"), ("a2", "b1"), ("a2", "b3")])
    >>> round(brw.euclidean_projected_graph(B, ["a1", "a2"])["a2"]["a1"]["weight"], 4)
    0.5774
    """
    return project(method="euclidean", **locals())


@documented(DATA, PROJECTING, RUNNING)
def pearson_projected_graph(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    weight: str | None = "weight",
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
    """Project by the correlation between rows of weights.

    w(u, v) = cov(B_u, B_v) / (σ_u σ_v) over all nodes of the other side, isolated ones too. It
    can be zero or negative, and a constant row has no edges.

    This is a baseline of Yildirim and Coscia (2014). Time grows with the two-step paths.

    Parameters
    ----------
    $two_mode
    $weight
    $subsets
    $pruning
    $self_loops
    $all_pairs
    $workers
    $progress

    Returns
    -------
    $projected_graph

    See Also
    --------
    project : Any method, by its name.
    cosine_projected_graph

    References
    ----------
    $yildirim_coscia

    Examples
    --------
    >>> B = nx.Graph([("a1", "b1"), ("a1", "b4"), ("a1", "b5"), ("a2", "b1"), ("a2", "b3")])
    >>> round(brw.pearson_projected_graph(B, ["a1", "a2"])["a2"]["a1"]["weight"], 4)
    -0.5774
    """
    return project(method="pearson", **locals())
