"""The ensemble against R's ghypernet, given the same Ξ and Ω, and against exact values."""

import json

import networkx as nx
import numpy as np
import pytest
from helpers import REFERENCE, reference

import nx_bipartite_rw as brw

CASES = sorted(path.stem[3:] for path in REFERENCE.glob("gh_*.json"))


def load(case):
    """The graph, the options that give ghypernet's urn, and a function from columns to tables."""
    about = json.loads((REFERENCE / f"gh_{case}.json").read_text())
    pairs, (rows, columns) = reference(f"gh_{case}.pairs.csv"), about["shape"]
    shift = rows if about["bipartite"] else 0
    directed = about["directed"] and not about["bipartite"]
    G = nx.empty_graph(shift + columns, nx.DiGraph if directed else nx.Graph)
    G.add_weighted_edges_from(
        (i, shift + j, n) for i, j, n in pairs[["i", "j", "count"]].tolist() if n
    )

    def table(source, column):
        values = np.zeros((rows, columns))
        if not (directed or shift):
            values[source["j"], source["i"]] = source[column]
        values[source["i"], source["j"]] = source[column]
        return values

    options = {"xi": table(pairs, "xi"), "self_loops": about["selfloops"]}
    return about, pairs, G, options | {"nodes": range(rows) if shift else None}, table


@pytest.mark.parametrize("case", CASES)
def test_p_values(case):
    about, pairs, G, options, table = load(case)
    over, under = pairs["p_over"], pairs["p_under"]
    if about["p_value_branch"] != "hypergeometric":
        exact = reference(f"exact_{case}.pairs.csv")
        over, under = exact["two_colour_over"], exact["two_colour_under"]
    # ghypernet keeps the balls of pairs with propensity 0 in the urn, as we do for a tiny one.
    model = brw.GHypE(G, propensity=np.maximum(table(pairs, "omega"), 1e-30), **options)
    order = np.lexsort((pairs["j"], pairs["i"]))
    linked = order[pairs["count"][order] > 0]
    for alternative, expected in [
        ("greater", over[linked]),
        ("less", under[order]),
        ("two-sided", np.minimum(2 * np.minimum(over, under), 1)[order]),
    ]:
        found = model.significance(alternative=alternative).to_pandas()
        np.testing.assert_allclose(found["p_value"], expected, rtol=1e-9)
    if about["p_value_branch"] == "hypergeometric":
        strict = model.significance(inclusive=False).to_pandas()["p_value"]
        np.testing.assert_allclose(strict, pairs["p_over_strict"][linked], rtol=1e-9)
        assert model.log_likelihood == pytest.approx(about["loglik"], rel=1e-10)


@pytest.mark.parametrize("case", ["directed_loops_uniform", "bipartite_uniform"])
def test_the_published_urn_is_ghypernets(case):
    _, pairs, G, options, _ = load(case)
    found = brw.ghype_significance(G, **options | {"xi": None}, alternative="less").to_pandas()
    np.testing.assert_allclose(
        found["p_value"], np.sort(pairs, order=["i", "j"])["p_under"], rtol=1e-9
    )


@pytest.mark.parametrize("case", ["karate_bccm", "directed_loops_bccm", "bipartite_bccm"])
def test_block_propensities(case):
    about, _, G, options, _ = load(case)
    blocks = dict(enumerate(map(str, reference(f"{about['input']}.nodes.csv")["block"])))
    model = brw.fit_block_model(G, blocks, **options)
    for name, expected in about["block_omega"].items():
        assert model.block_propensity[name[0], name[-1]] == pytest.approx(expected, rel=1e-9)
    test = brw.likelihood_ratio_test(brw.GHypE(G, **options), model, trials=1)
    assert test.df == about["lr_chisq_df"]
    plain = brw.GHypE(G, **options | {"xi": None})
    assert brw.fit_block_model(plain, blocks, xi=plain).df == about["df"]


@pytest.mark.parametrize("case", ["karate_nrm", "directed_loops_nrm"])
def test_regression(case):
    about, _, G, options, table = load(case)
    covariates = reference(f"{about['input']}.covariates.csv")
    model = brw.fit_regression(
        G, {name: table(covariates, name) for name in about["coef"]}, errors="model", **options
    )
    assert model.coef == pytest.approx(about["coef"], rel=1e-4)  # R stops early
    assert model.std_err == pytest.approx(about["std_err"], rel=1e-7)
    assert all(name in str(model) for name in about["coef"])
