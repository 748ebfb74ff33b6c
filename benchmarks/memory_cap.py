"""Run each function whose result can outgrow its input, on both sides of a cap on memory."""

import os
import resource
import subprocess
import sys
import warnings
from pathlib import Path

import common
import networkx as nx
import numpy as np
from common import header, row, target
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.support.container import fields

ROOM = 600_000_000


def hub(n):
    return brw.Biadjacency(np.ones((n, 1)))


def camps(n):
    """Two groups, inside which every link is significant."""
    return brw.Biadjacency(sparse.kron(sparse.eye(2), np.ones((n // 2, 30))))


def catalogue(n):
    return brw.Biadjacency(sparse.hstack([np.ones((n, 1)), sparse.eye(n)]))


def ring(n, weight=1):
    G = nx.cycle_graph(n)
    nx.set_edge_attributes(G, weight, "weight")
    nx.set_node_attributes(G, {u: u * 7919 % 101 for u in G}, "age")
    return G


# Each takes a number of nodes, and makes something far larger, mostly its square.
CALLS = {
    "project": lambda n: brw.project(hub(n)),
    "project, directed": lambda n: brw.project(hub(n), method="probs"),
    "project, top_k": lambda n: brw.project(hub(n), top_k=n // 4),
    "project, sources": lambda n: brw.project(hub(n), sources=range(n // 2)),
    "weighted_projected_graph": lambda n: brw.weighted_projected_graph(hub(n)),
    "projected_graph, multigraph": lambda n: brw.projected_graph(hub(n), multigraph=True),
    "projection_table": lambda n: brw.projection_table(hub(n)),
    "projection_table, top_k": lambda n: brw.projection_table(hub(n), top_k=n // 4),
    "projection_size, top_k": lambda n: brw.projection_size(hub(n), top_k=n // 4),
    "matrix.project": lambda n: brw.matrix.project(hub(n).matrix),
    "projection_backbone": lambda n: brw.projection_backbone(camps(n), method="probs"),
    "projection_backbone, ghype": lambda n: brw.projection_backbone(camps(n), null="ghype"),
    "projection_significance, table": lambda n: brw.projection_significance(camps(n)).to_pandas(),
    "projection_significance, fdsm": lambda n: brw.projection_significance(
        camps(n), null="fdsm", trials=2
    ),
    "ghype_filter, two-sided": lambda n: brw.ghype_filter(ring(n, 9 * n), alternative="two-sided"),
    "ghype_significance, less": lambda n: brw.ghype_significance(ring(n), alternative="less"),
    "GHypE.sample": lambda n: brw.GHypE(ring(n, n)).sample(0),
    "GHypE.expected_counts": lambda n: brw.GHypE(ring(n)).expected_counts,
    "fit_regression, distance": lambda n: brw.fit_regression(
        ring(n), {"gap": brw.covariates.distance("age")}, errors="model"
    ),
    "fit_regression, shared partners, errors": lambda n: (
        brw.fit_regression(
            nx.watts_strogatz_graph(n, 14, 0.7, seed=0),
            {"x": brw.covariates.shared_partners()},
            trials=39,
        ).p_value
    ),
    "recommend": lambda n: brw.recommend(catalogue(n), k=n),
}


def outcome(name, nodes):
    """In a process of its own, with ``ROOM`` bytes of address space beyond what is loaded."""
    warnings.simplefilter("ignore")
    os.environ["NX_BIPARTITE_RW_NUMBA"] = "1"
    CALLS[name](120)
    cap = 1024 * fields(Path("/proc/self/status"))["VmSize"] + ROOM
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    try:
        CALLS[name](nodes)
    except MemoryError as error:
        return "refused" if "would need" in str(error) else "RAN OUT"
    return "finished"


def capped(_):
    """Sizes are bisected, to find the largest that is not refused"""
    header("call", "nodes that finished", "nodes that were refused", "failures")
    failures = 0
    for name in CALLS:
        low, high, failed = 400, 12_800, []
        for _ in range(6):
            nodes = round((low * high) ** 0.5)
            code = f"import memory_cap; print(memory_cap.outcome({name!r}, {nodes}))"
            done = subprocess.run(
                [sys.executable, "-c", code], cwd=Path(__file__).parent, capture_output=True
            )
            found = done.stdout.decode().strip()
            low, high = (low, nodes) if found == "refused" else (nodes, high)
            if found not in ("refused", "finished"):
                failed.append(f"{nodes}: {found or 'CRASHED'}")
        row(name, low, high, ", ".join(failed))
        failures += len(failed)
    target("runs that neither finished nor were refused", failures, at_most=0)


if __name__ == "__main__":
    common.arguments(__doc__, [capped])
