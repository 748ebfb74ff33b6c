"""What the package promises as a whole."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from contract import numbers_in
from helpers import davis

import nx_bipartite_rw as brw


def test_every_public_function_is_under_contract_and_in_the_manual():
    manual = (Path(__file__).parents[1] / "docs/api.md").read_text()
    results = {name for name in brw.__all__ if name[0].isupper()} - {"Biadjacency", "GHypE"}
    assert set(brw.__all__) - results == {
        name.split()[0]
        for file in Path(__file__).parent.glob("*/test_odd_input.py")
        for name in runpy.run_path(file)["CALLS"]
    }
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
