"""What every public function promises on odd input."""

import copy
import dataclasses
import io
import math
import os
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import E, davis
from matplotlib.figure import Figure

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone.null_models import NULLS
from nx_bipartite_rw.projection.methods import METHODS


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


def matrix_of(B, nodes):
    return brw.Biadjacency.from_graph(B, nodes).matrix


def blocks_of(G):
    return {node: at % 2 for at, node in enumerate(G)}


def everything_of(model, G):
    means = [model.expected(u, v) for u in G for v in G]
    return model.filter(1), model.sample(0), model.aic, means, str(model)


def covariate(G):
    return {"x": 1 + np.add.outer(np.arange(len(G)), np.arange(len(G))) % 3}


def drawn(function, *graphs):
    function(*graphs, ax=Figure().subplots()).figure.savefig(io.BytesIO(), format="svg")


CALLS = {
    **{name: getattr(brw, name) for name in brw.__all__ if name.endswith("projected_graph")},
    **{f"project {m}": partial(brw.project, method=m, top_k=1, self_loops=True) for m in METHODS},
    **{
        f"project all {m}": partial(brw.project, method=m, all_pairs=True)
        for m in ("pearson", "euclidean")
    },
    **{f"recommend {m}": partial(brw.recommend, method=m) for m in ("hybrid", "cosine", "pearson")},
    **{
        f"projection_backbone {null} {side}": partial(
            brw.projection_backbone,
            null=null,
            alpha=alpha,
            correction=None,
            alternative=side,
            method="bpr",
            seed=0,
        )
        for null in NULLS
        for side, alpha in [("greater", 1), ("two-sided", 0.5), ("less", 1)]
    },
    "projection_significance": lambda B, n: brw.projection_significance(B, n).to_pandas(),
    "projection_size": brw.projection_size,
    "projection_table": brw.projection_table,
    "Biadjacency": lambda B, n: brw.Biadjacency.from_graph(B, n).T.matrix,
    "matrix project": lambda B, n: brw.matrix.project(matrix_of(B, n)),
    "matrix ghype": lambda B, n: brw.matrix.ghype_log_pvalues(
        matrix_of(B, n), directed=True, self_loops=True
    ),
    "distributed": lambda B, n: brw.distributed.project(B, nodes=n, top_k=1).compute(
        scheduler="sync"
    ),
    "ghype_filter": lambda G, _: brw.ghype_filter(
        G, 0.5, alternative="two-sided", correction="holm"
    ),
    "ghype_significance": lambda G, n: brw.ghype_significance(
        G, nodes=n, alternative="less"
    ).to_pandas(),
    "disparity_filter": lambda G, _: brw.disparity_filter(G, 1),
    "GHypE": lambda G, _: everything_of(brw.GHypE(G), G),
    "GHypE two-mode": lambda G, n: everything_of(brw.GHypE(G, nodes=n), G),
    "fit_block_model": lambda G, _: everything_of(brw.fit_block_model(G, blocks_of(G)), G),
    "fit_regression": lambda G, _: everything_of(brw.fit_regression(G, covariate(G)), G),
    "likelihood_ratio_test": lambda G, _: brw.likelihood_ratio_test(
        brw.GHypE(G), brw.fit_block_model(G, blocks_of(G))
    ),
    "network_map": lambda G, _: brw.network_map(G),
    "evaluate_recommendations": partial(brw.evaluate_recommendations, probe=0.3, seed=0),
    "evaluate_projection": lambda B, n: brw.evaluate_projection(
        B, n, observed=nx.path_graph(list(n)[:2])
    ),
    "compare_projections": partial(
        brw.compare_projections, probe=0.3, seed=0, methods=["bpr", "euclidean"]
    ),
    "plot map": lambda G, _: drawn(brw.plot.network_map, G),
    "plot paths": lambda G, _: drawn(brw.plot.path_lengths, G),
    "plot degrees": lambda G, _: drawn(brw.plot.degree_distributions, G),
    "plot matrices": lambda G, _: drawn(brw.plot.filter_matrices, G, G),
}
# The only errors that these inputs may meet.
REFUSALS = (
    "holds all|do not fit in double|model of counts|add up to more|no edges, so|collinear|"
    "separate the pairs|simpler model first|hides|no ROC curve"
)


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


@pytest.mark.usefixtures("both_paths")
@pytest.mark.parametrize("call", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(call):
    for case, (B, nodes) in CASES.items():
        before = copy.deepcopy(B.copy())
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "no link is significant|every edge leaves")
            try:
                numbers, message = list(numbers_in(CALLS[call](B, nodes))), None
            except (ValueError, nx.NetworkXException) as error:
                numbers, message = [], str(error)
        assert message is None or any(text in message for text in REFUSALS.split("|")), (
            case,
            message,
        )
        assert all(map(math.isfinite, numbers)), case
        assert nx.utils.graphs_equal(B.copy(), before), case


def test_every_public_function_is_under_contract_and_in_the_manual():
    manual = (Path(__file__).parents[1] / "docs/api.md").read_text()
    results = {name for name in brw.__all__ if name[0].isupper()} - {"Biadjacency", "GHypE"}
    assert set(brw.__all__) - results == {name.split()[0] for name in CALLS}
    assert all(f"nx_bipartite_rw.{name}\n" in manual for name in brw.__all__)


@pytest.mark.parametrize(
    ("write", "read"), [(nx.write_graphml, nx.read_graphml), (nx.write_gexf, nx.read_gexf)]
)
def test_results_hold_python_scalars_and_can_be_exported(write, read, tmp_path):
    B, women = davis()
    counts = brw.project(B, women, method="count")
    for G in [
        brw.network_map(brw.probs_projected_graph(B, women)),
        brw.disparity_filter(counts, 1),
        brw.ghype_filter(
            brw.GHypE(counts).sample(0), 1, correction="holm", alternative="two-sided"
        ),
        brw.projection_backbone(B, women, alpha=np.float64(1), null="fdsm", trials=50, seed=0),
    ]:
        assert {type(x) for x in [*numbers_in(G), *G.graph.values()]} <= {int, float, str}
        write(G, tmp_path / "graph")
        assert sorted(numbers_in(read(tmp_path / "graph"))) == sorted(numbers_in(G))
    assert (
        'name="p_value" attr.type="double"' in (text := (tmp_path / "graph").read_text())
        or 'title="p_value" type="double"' in text
    )


def test_results_do_not_depend_on_the_hash_seed():
    code = """
import networkx as nx, nx_bipartite_rw as brw
B = nx.davis_southern_women_graph()
women = set(B.graph["top"])
P = brw.project(B, women, method="count", top_k=2)
blocks = {u: u[0] for u in P}
graphs = [P, brw.network_map(P), brw.fit_block_model(P, blocks).sample(0),
          brw.ghype_filter(B, 1, nodes=women),
          brw.projection_backbone(B, women, null="fdsm", alpha=1, trials=50, seed=0),
          brw.collaboration_weighted_projected_graph(B, B.graph["top"][:9])]
print([list(G.edges(data=True)) for G in graphs], brw.recommend(B, women))
print(brw.compare_projections(B, women, seed=0))
"""
    environments = [os.environ | {"PYTHONHASHSEED": seed} for seed in "12"]
    first, second = (
        subprocess.check_output([sys.executable, "-c", code], env=env) for env in environments
    )
    assert first == second
