"""Inputs that several test files use."""

from pathlib import Path

import networkx as nx
import numpy as np

REFERENCE = Path(__file__).parent / "reference"
E = [(1, 10), (2, 10), (1, 11), (2, 11), (3, 11), (3, 12)]


def random_matrix(seed, shape=(14, 9), density=0.35, kind="real"):
    rng = np.random.default_rng(seed)
    weights = {
        "real": rng.uniform(0.1, 5, shape),
        "whole": rng.integers(1, 4, shape),
        "binary": np.ones(shape),
    }[kind]
    return weights * (rng.random(shape) < density)


def graph_of(A):
    """Rows are the nodes 0, 1, ...; columns are "c0", "c1", ..."""
    B = nx.Graph()
    B.add_nodes_from(range(A.shape[0]))
    B.add_nodes_from(f"c{j}" for j in range(A.shape[1]))
    B.add_weighted_edges_from((int(i), f"c{j}", A[i, j].item()) for i, j in np.argwhere(A))
    return B, list(range(A.shape[0]))


def davis():
    B = nx.davis_southern_women_graph()
    return B, B.graph["top"]


def weights(G, attribute="weight"):
    """Edge values by pair; an undirected edge appears under both orders."""
    return {(u, v): data[attribute] for u in G for v, data in G[u].items()}


def cells(matrix):
    coo = matrix.tocoo()
    return dict(zip(zip(coo.row.tolist(), coo.col.tolist(), strict=True), coo.data, strict=True))


def reference(name):
    """A table of reference values, as a record array."""
    return np.genfromtxt(REFERENCE / name, delimiter=",", names=True, dtype=None, encoding="utf-8")


def random_counts(seed, kind=nx.Graph, size=9, loops=False):
    rng = np.random.default_rng(seed)
    activity = rng.uniform(0.3, 2.5, size)
    counts = rng.poisson(np.outer(activity, activity) * rng.exponential(size=(size, size)))
    counts *= loops | ~np.eye(size, dtype=bool)
    return nx.from_numpy_array(counts if kind is nx.DiGraph else np.triu(counts), create_using=kind)
