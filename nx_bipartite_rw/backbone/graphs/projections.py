"""The links of a projection that are more than chance."""

from dataclasses import replace
from typing import Any

import networkx as nx

from ...data.biadjacency import Biadjacency, Nodes, TwoMode, as_biadjacency, graph_of_rows
from ...significance.corrections import check_level
from ...significance.graphs.link_significance import LinkSignificance
from ...support.seeds import Seed
from ...support.sparse import Edges
from ...support.types import Array
from ..null_models import Question, score_projection
from ..weighting import Weighting


def projection_backbone(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    alpha: float = 0.01,
    null: str = "conditional",
    method: str = "count",
    correction: str | None = "fdr_bh",
    alternative: str = "greater",
    trials: int | None = None,
    seed: Seed = None,
    **options: Any,
) -> nx.Graph:
    """Project a bipartite graph, keeping only pairs that share more neighbours than by chance.

    A pair's p-value is P(X ≥ shared neighbours) under a null model of the binary graph. Time
    grows with the two-step paths, as for :func:`project`; for ``fdsm``, in every trial.

    Parameters
    ----------
    B, nodes
        As in :func:`project`.
    alpha : float
        Links whose corrected p-value is at most this stay.
    null : str
        What chance keeps fixed. ``"conditional"``: both sides' degrees, by this package's own
        saddlepoint approximation to ``"fdsm"``, which samples them exactly. ``"sdsm"``: both
        sides' degrees, on average. ``"fixedrow"``, ``"fixedcol"``: one side's degrees.
        ``"fixedfill"``: the number of edges. ``"ghype"``: the projection's strengths.
    method : str
        How to weigh the surviving edges: any method of :func:`project`. It has no say in the
        test. A pair to which it gives no weight gets 0.
    correction : {"fdr_bh", "fdr_by", "holm", "bonferroni", None}
        Every pair of ``nodes`` counts as a test. Uncorrected, a sparse projection is mostly chance.
    alternative : {"greater", "less", "two-sided"}
        Two-sided gives a signed backbone. Its edges with ``sign`` −1 share *fewer* neighbours
        than by chance, perhaps none: select by ``sign`` before running community or path
        algorithms.
    trials : int, optional
        Shuffles for ``fdsm``. By default, enough for ``alpha`` and ``correction``. Too few to
        reach them is an error, raised before sampling.
    seed : int or numpy.random.Generator, optional
        For ``fdsm``.
    **options
        ``weight``, ``lam``, ``workers`` and ``progress`` as in :func:`project`, and also
        ``threshold``, ``top_k`` and ``min_shared``, which prune the significant links further.

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        Directed if ``method`` is. Edges carry ``weight``, ``p_value``, ``log_p_value`` and the
        ``expected`` number of shared neighbours, with ``p_adjusted`` under a correction.

    References
    ----------
    Z. P. Neal, R. Domagalski and B. Sagan (2021), Comparing alternatives to the fixed degree
    sequence model for extracting the backbone of bipartite projections.

    Examples
    --------
    >>> cliques = nx.disjoint_union_all([nx.complete_bipartite_graph(2, 6)] * 4)
    >>> people = [node for node, side in cliques.nodes(data="bipartite") if side == 0]
    >>> list(brw.projection_backbone(cliques, people).edges(data="weight"))
    [(0, 1, 6), (8, 9, 6), (16, 17, 6), (24, 25, 6)]
    """
    question = Question(alternative, alpha, correction, True, trials, seed)
    return score_backbone(B, nodes, null, method, question, **options).filter()


def projection_significance(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    null: str = "conditional",
    method: str = "count",
    alternative: str = "greater",
    trials: int | None = None,
    seed: Seed = None,
    alpha: float = 0.01,
    correction: str | None = "fdr_bh",
    **options: Any,
) -> LinkSignificance:
    """Score pairs as :func:`projection_backbone` does, to filter many times or to make a table.

    ``alpha`` and ``correction`` become the defaults of the result's ``filter``, and tell ``fdsm``
    how many trials to run. Under the default alternative the pairs that share a neighbour are
    scored, at the cost of :func:`projection_backbone`. Under the others, all pairs are.

    Examples
    --------
    >>> B = nx.Graph(["ax", "ay", "bx", "by"])
    >>> B.add_nodes_from("zvw")
    >>> table = brw.projection_significance(B, "ab", null="fixedrow").to_pandas()
    >>> table[["source", "target", "weight", "p_value"]]
      source target  weight  p_value
    0      a      b       2      0.1
    """
    question = Question(alternative, alpha, correction, False, trials, seed)
    return score_backbone(B, nodes, null, method, question, **options)


def score_backbone(
    B: TwoMode,
    nodes: Nodes,
    null: str,
    method: str,
    question: Question,
    weight: str | None = "weight",
    **options: Any,
) -> LinkSignificance:
    check_level(question.alpha, question.correction)
    data = as_biadjacency(B, nodes, weight)
    weighting = Weighting(data.matrix, method, **options)
    job = weighting.job
    links = score_projection(
        data.matrix, null, replace(question, workers=job.workers, progress=job.progress)
    )
    settings: dict[str, Any] = {
        "function": "projection_backbone",
        "null": null,
        "method": method,
        "alternative": question.alternative,
    }
    if links.trials:
        settings["trials"] = links.trials
    subject = _Projected(data, weighting)
    return LinkSignificance(links, subject, settings, question.alpha, question.correction)


class _Projected:
    def __init__(self, data: Biadjacency, weighting: Weighting) -> None:
        self.labels, self._data, self._weighting = data.rows, data, weighting

    def arrange(self, links: Edges) -> tuple[Edges, Array]:
        return self._weighting.apply(links)

    def without_edges(self) -> nx.Graph:
        return graph_of_rows(self._data, nx.DiGraph if self._weighting.directed else nx.Graph)

    def edge_data(self, links: Edges, weights: Array) -> list[dict[str, Any]]:
        return [{"weight": weight} for weight in weights.tolist()]
