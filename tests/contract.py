"""What every public function promises on odd input. Each folder lists its calls."""

import copy
import dataclasses
import math
import re
import warnings

import networkx as nx
import numpy as np
import pandas as pd
from helpers import E

import nx_bipartite_rw as brw


def weighted(weight):
    B = nx.Graph()
    B.add_weighted_edges_from((u, x, weight(1 + at % 3)) for at, (u, x) in enumerate(E))
    return B


CASES = {
    "empty": (nx.Graph(), []),
    "one node": (nx.empty_graph(1), [0]),
    "one edge": (nx.path_graph(2), [0]),
    "no edges": (nx.empty_graph(5), [0, 1, 2]),
    "star": (nx.star_graph(4), [1, 2, 3, 4]),
    "centre of a star": (nx.star_graph(4), [0]),
    "identical rows": (nx.complete_bipartite_graph(3, 2), [0, 1, 2]),
    "disconnected": (nx.Graph(["ax", "bx", "cy", "dy", "cz", "dz"]), list("abcd")),
    "frozen": (nx.freeze(weighted(int)), [1, 2, 3]),
    "view": (nx.Graph([*E, (4, 12)]).subgraph([1, 2, 3, 10, 11, 12]), [1, 2, 3]),
    "directed": (nx.DiGraph(E), [1, 2, 3]),
    "NumPy scalars": (weighted(np.float32), np.array([1, 2, 3])),
    "tiny weights": (weighted(lambda w: w * 1e-300), [1, 2, 3]),
    "huge weights": (weighted(lambda w: w * 1e300), [1, 2, 3]),
}


def numbers_in(result):
    if isinstance(result, nx.Graph):
        result = [data for *_, data in result.edges(data=True)]
    elif isinstance(result, pd.DataFrame):
        result = result.drop(columns=["source", "target"]).to_numpy(float)
    elif dataclasses.is_dataclass(result):
        result = vars(result)
    elif hasattr(result, "nnz"):
        result = result.data
    if isinstance(result, dict | list | tuple | np.ndarray):
        for part in result.values() if isinstance(result, dict) else result:
            yield from numbers_in(part)
    elif isinstance(result, int | float | np.number):
        yield result


def check(call, refusals=None):
    """Finite numbers, or an error that matches ``refusals``; and the input is left alone."""
    for case, (B, nodes) in CASES.items():
        before = copy.deepcopy(B.copy())
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "no link is significant|every edge leaves")
            try:
                numbers, message = list(numbers_in(call(B, nodes))), None
            except (ValueError, nx.NetworkXException) as error:
                numbers, message = [], str(error)
        assert message is None or (refusals and re.search(refusals, message)), (case, message)
        assert all(map(math.isfinite, numbers)), case
        assert nx.utils.graphs_equal(B.copy(), before), case


def matrix_of(B, nodes):
    return brw.Biadjacency.from_graph(B, nodes).matrix
