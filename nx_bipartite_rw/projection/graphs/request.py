"""From a user's data and options to a job, and from its result back to labels."""

from collections.abc import Hashable
from typing import Any

import networkx as nx
import numpy as np

from ...data import networkx_internals, provenance
from ...data.biadjacency import Nodes, TwoMode, as_biadjacency, graph_of_rows
from ...data.prepared import Prepared
from ...support.sparse import Rows
from ..job import Projection, check_within

# Options that leave no trace in a result, and the values at which the others leave none.
NOT_RECORDED = "workers", "progress"
USUAL = {"min_shared": 1, "self_loops": False, "all_pairs": False}


class Request:
    """The arguments of :func:`project`, checked. ``labels`` are those of the job's nodes."""

    def __init__(
        self,
        B: TwoMode,
        nodes: Nodes = None,
        *,
        method: str,
        weight: str | None = "weight",
        among: Nodes = None,
        sources: Nodes = None,
        **options: Any,
    ) -> None:
        chosen = starts = keep = None
        if among is None and sources is None:
            self.data = data = as_biadjacency(B, nodes, weight)
            matrix = data.matrix
        else:
            prepared = Prepared(B, nodes, weight)
            self.data = data = prepared.data
            matrix, keep = prepared.matrix, prepared.product
            chosen, starts = prepared.rows("among", among), prepared.rows("sources", sources)
            check_within(starts, chosen, lambda row: repr(data.rows[row]))
        self.job = Projection(
            matrix, method, as_edges=True, among=chosen, sources=starts, keep=keep, **options
        )
        self.settings = {"method": method, "weight": weight or "none"} | {
            name: value
            for name, value in options.items()
            if name not in NOT_RECORDED and value != USUAL.get(name)
        }
        for name, subset in ("among", chosen), ("sources", starts):
            self.settings[name] = None if subset is None else len(subset)

    @property
    def labels(self) -> list[Hashable]:
        rows, nodes = self.data.rows, self.job.nodes
        return rows if nodes is None else [rows[at] for at in nodes.tolist()]

    def graph(self) -> nx.Graph:
        job = self.job
        sizes = networkx_internals.BYTES_PER_EDGE, networkx_internals.BYTES_PER_NODE
        rows, nodes = job.rows(*sizes), job.nodes
        if job.sources is not None and nodes is not None:
            shown = np.isin(nodes, job.sources)
            shown[rows.indices] = True
            indptr = np.append(rows.indptr[:-1][shown], len(rows.data))
            rows, nodes = (
                Rows(indptr, (np.cumsum(shown) - 1)[rows.indices], rows.data),
                nodes[shown],
            )
        with networkx_internals.collector_paused():
            G = graph_of_rows(self.data, nx.DiGraph if job.method.directed else nx.Graph, nodes)
            edge_data = networkx_internals.weight_dicts(job.typed(rows.data))
            networkx_internals.fill_edges(G, rows.indptr, rows.indices, edge_data)
        provenance.record(G, "project", **self.settings)
        return G
