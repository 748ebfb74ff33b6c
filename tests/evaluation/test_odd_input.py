"""This folder's public functions under the contract."""

from functools import partial

import contract
import networkx as nx
import pytest

import nx_bipartite_rw as brw

CALLS = {
    **{
        f"recommend {method}": partial(brw.recommend, method=method)
        for method in ("hybrid", "cosine", "pearson", "popularity")
    },
    "recommend by density": partial(brw.recommend, method="proximity", aggregate="density"),
    "recommend to one": lambda B, n: brw.recommend(B, n, targets=[x for x in B if x not in n][:1]),
    "evaluate_recommendations test": lambda B, n: brw.evaluate_recommendations(
        B, n, test=list(B.edges)[:1]
    ),
    "evaluate_recommendations": partial(brw.evaluate_recommendations, probe=0.3, seed=0),
    "evaluate_projection": lambda B, n: brw.evaluate_projection(
        B, n, observed=nx.path_graph(list(n)[:2])
    ),
    "compare_projections": partial(
        brw.compare_projections, probe=0.3, seed=0, methods=["bpr", "euclidean"]
    ),
}
REFUSALS = "hides|no ROC curve|test has no edge"


@pytest.mark.usefixtures("both_paths")
@pytest.mark.parametrize("name", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(name):
    contract.check(CALLS[name], REFUSALS)
