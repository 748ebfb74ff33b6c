"""The links of a projection that are more than chance."""

from typing import Any

import networkx as nx

from ...data.biadjacency import Nodes, TwoMode, as_biadjacency, graph_of_rows
from ...data.prepared import Prepared
from ...data.texts import DATA
from ...projection.graphs.request import USUAL
from ...projection.texts import PROJECTING
from ...significance.graphs.link_significance import LinkSignificance
from ...significance.texts import TESTING
from ...support.checks import check_choice, check_whole
from ...support.docstrings import documented
from ...support.seeds import Seed, whole_seed
from ...support.sparse import Edges, binary
from ...support.texts import RUNNING
from ...support.types import Array
from ..null_models import NULLS
from ..question import Question
from ..texts import BACKBONE
from ..weighting import Weighting


@documented(BACKBONE, DATA, PROJECTING, TESTING, RUNNING)
def projection_backbone(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    alpha: float = 0.01,
    null: str = "conditional",
    method: str = "count",
    correction: str | None = "fdr",
    alternative: str = "greater",
    among: Nodes = None,
    trials: int | None = None,
    seed: Seed = None,
    weight: str | None = "weight",
    lam: float | None = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    workers: int | None = None,
    progress: bool = False,
) -> nx.Graph:
    """Project a bipartite graph, keeping only pairs that share more neighbours than by chance.

    A pair's p-value is P(X ≥ shared neighbours) under a null model of the binary graph, and every
    pair of nodes counts as a test. Time grows with the two-step paths, less most of those through
    hubs, and memory with the input and the kept links. But ``fdsm`` and ``ghype`` hold the whole
    projection, and ``fdsm`` follows every path in every trial.

    Parameters
    ----------
    $two_mode
    $alpha
    $null
    $method
    $correction
    $alternative
    $among
    $trials
    $seed
    $weight
    $lam
    $pruning
    $workers
    $progress

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        Directed if ``method`` is. Edges carry ``weight``, the number of ``shared`` neighbours and
        the ``expected`` one, ``p_value`` and ``log_p_value``, with ``p_adjusted`` under a
        correction.

    See Also
    --------
    projection_significance : Score once, for several levels or a table.
    nx_bipartite_rw.distributed.backbone : The same links, on a cluster.

    References
    ----------
    $neal

    $doehler

    Examples
    --------
    >>> cliques = nx.disjoint_union_all([nx.complete_bipartite_graph(2, 6)] * 4)
    >>> people = [node for node, side in cliques.nodes(data="bipartite") if side == 0]
    >>> list(brw.projection_backbone(cliques, people).edges(data="shared"))
    [(0, 1, 6), (8, 9, 6), (16, 17, 6), (24, 25, 6)]
    """
    return Backbone(**locals(), only_this_level=True).scores().filter()


@documented(BACKBONE, DATA, PROJECTING, TESTING, RUNNING)
def projection_significance(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    alpha: float = 0.01,
    null: str = "conditional",
    method: str = "count",
    correction: str | None = "fdr",
    alternative: str = "greater",
    among: Nodes = None,
    trials: int | None = None,
    seed: Seed = None,
    weight: str | None = "weight",
    lam: float | None = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    workers: int | None = None,
    progress: bool = False,
) -> LinkSignificance:
    """Score pairs as :func:`projection_backbone` does, to filter many times or to make a table.

    ``alpha`` and ``correction`` become the defaults of the result's ``filter``, and tell ``fdsm``
    how many trials to run. Under the default alternative the pairs that share a neighbour are
    scored, and under the others all pairs. But for ``fdsm`` and ``ghype``, the result holds one
    p-value for each two degrees and shared count that occur, and no links.

    Parameters
    ----------
    $two_mode
    $alpha
    $null
    $method
    $correction
    $alternative
    $among
    $trials
    $seed
    $weight
    $lam
    $pruning
    $workers
    $progress

    Returns
    -------
    LinkSignificance

    See Also
    --------
    projection_backbone : One level, for which fewer p-values are needed.

    References
    ----------
    $neal

    Examples
    --------
    >>> B = nx.Graph(["ax", "ay", "bx", "by"])
    >>> B.add_nodes_from("zvw")
    >>> table = brw.projection_significance(B, "ab", null="fixedrow").to_pandas()
    >>> table[["source", "target", "shared", "expected", "p_value"]]
      source target  shared  expected  p_value
    0      a      b       2       0.8      0.1
    """
    return Backbone(**locals(), only_this_level=False).scores()


class Backbone:
    """A checked request for a backbone. It is also the subject whose links are tested."""

    def __init__(
        self,
        B: TwoMode,
        nodes: Nodes,
        *,
        alpha: float,
        null: str,
        method: str,
        correction: str | None,
        alternative: str,
        only_this_level: bool,
        among: Nodes = None,
        trials: int | None = None,
        seed: Seed = None,
        weight: str | None = "weight",
        workers: int | None = None,
        progress: bool = False,
        **weighing: Any,
    ) -> None:
        check_choice("null", null, NULLS)
        if trials is not None:
            if null != "fdsm":
                raise ValueError(
                    f"null={null!r} does not sample. Leave trials out, or use null='fdsm'"
                )
            trials = check_whole("trials", trials)
        self._data = data = as_biadjacency(B, nodes, weight)
        self.node_attributes = data.row_attributes
        rows = Prepared(data, None, "weight").rows("among", among)
        self.labels = data.rows if rows is None else [data.rows[at] for at in rows.tolist()]
        self.matrix, self.null, seed = binary(data.matrix), null, whole_seed(seed)
        self.question = Question(
            alternative, alpha, correction, only_this_level, rows, trials, seed, workers, progress
        )
        self.weighting = Weighting(data.matrix, method, rows, workers=workers, **weighing)
        self.blockwise = not (self.weighting.directed or self.weighting.job.pruning.top_k)
        self._settings = {
            "function": "projection_backbone",
            "null": null,
            "method": method,
            "alternative": alternative,
            "among": None if rows is None else len(rows),
            "seed": seed if null == "fdsm" else None,
            "weight": weight or "none",
            **{name: value for name, value in weighing.items() if value != USUAL.get(name)},
        }

    def scores(self) -> LinkSignificance:
        # With fewer than two rows there is no pair, and nothing to fit.
        links = NULLS[self.null if self.matrix.shape[0] > 1 else "fixedrow"](
            self.matrix, self.question
        )
        return LinkSignificance(
            links,
            self,
            self._settings | {"trials": links.trials or None},
            self.question.alpha,
            self.question.correction,
        )

    def arrange(self, links: Edges) -> tuple[Edges, Array]:
        return self.weighting.arrange(links)

    def without_edges(self) -> nx.Graph:
        kind = nx.DiGraph if self.weighting.directed else nx.Graph
        return graph_of_rows(self._data, kind, self.question.among)
