"""This folder's public functions under the contract."""

import contract
import networkx as nx
import numpy as np
import pytest
from contract import matrix_of

import nx_bipartite_rw as brw


def blocks_of(G):
    return {node: at % 2 for at, node in enumerate(G)}


def everything_of(model, G):
    means = [model.expected(u, v) for u in G for v in G]
    arrays = model.xi, model.propensity, model.expected_counts, model.dispersion
    return model.filter(1), model.sample(0), model.aic, means, str(model), arrays


def covariate(G):
    return {"x": 1 + np.add.outer(np.arange(len(G)), np.arange(len(G))) % 3}


def fitted(G, covariate):
    model = brw.fit_regression(G, {"x": covariate}, trials=39)
    return model.coef, model.p_value


CALLS = {
    "matrix ghype": lambda B, n: brw.matrix.ghype_log_pvalues(
        matrix_of(B, n), directed=True, self_loops=True
    ),
    "ghype_filter": lambda G, _: brw.ghype_filter(
        G, 0.5, alternative="two-sided", correction="holm"
    ),
    "ghype_significance": lambda G, n: brw.ghype_significance(
        G, nodes=n, alternative="less"
    ).to_pandas(),
    "GHypE": lambda G, _: everything_of(brw.GHypE(G), G),
    "GHypE two-mode": lambda G, n: everything_of(brw.GHypE(G, nodes=n), G),
    "fit_block_model": lambda G, _: everything_of(brw.fit_block_model(G, blocks_of(G)), G),
    "fit_regression": lambda G, _: everything_of(brw.fit_regression(G, covariate(G), trials=39), G),
    "likelihood_ratio_test": lambda G, _: brw.likelihood_ratio_test(
        brw.GHypE(G), brw.fit_block_model(G, blocks_of(G)), trials=9
    ),
    "likelihood_ratio_test regular": lambda G, _: brw.likelihood_ratio_test(
        brw.GHypE(G, xi="regular"), brw.GHypE(G), trials=9
    ),
    "goodness_of_fit": lambda G, _: brw.goodness_of_fit(brw.GHypE(G), trials=9),
    "covariates same": lambda G, _: fitted(G, brw.covariates.same(blocks_of(G))),
    "covariates distance": lambda G, _: fitted(G, brw.covariates.distance(blocks_of(G))),
    "covariates linked": lambda G, _: fitted(G, brw.covariates.linked(nx.path_graph(list(G)))),
    "covariates reciprocity": lambda G, _: fitted(nx.DiGraph(G), brw.covariates.reciprocity()),
    "covariates shared_partners": lambda G, _: fitted(G, brw.covariates.shared_partners()),
}
REFUSALS = (
    "model of counts|add up to more|no edges, so|collinear|separate the pairs|simpler model first"
    "|different sides|run both ways"
)


@pytest.mark.parametrize("name", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(name):
    contract.check(CALLS[name], REFUSALS)


@pytest.mark.parametrize("label", [["a", "b"], {"a"}, ("a", []), np.arange(2)])
def test_a_label_that_cannot_name_a_group_is_refused_with_its_node(label):
    G, blocks = nx.cycle_graph("wxyz"), {"w": 0, "x": 0, "y": label, "z": 1}
    with pytest.raises(TypeError, match=r"blocks gives node 'y' the label .* or a tuple"):
        brw.fit_block_model(G, blocks)
    with pytest.raises(TypeError, match=r"same\(\) gives node 'y' the label .* or a tuple"):
        brw.fit_regression(G, {"x": brw.covariates.same(blocks)})
