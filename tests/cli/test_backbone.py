"""The backbone command."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from designs import planted
from helpers import davis, weights

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone import case_scores
from nx_bipartite_rw.significance.graphs import link_significance


def test_a_backbone_reads_back_with_numbers(run):
    B, women = davis()
    content = "woman,event\n" + "".join(f"{u},{x}\n" for u, x in B.edges(women))
    expected = brw.projection_backbone(B, women, alpha=0.05, correction=None, method="bpr")
    assert expected.size()
    for name in "out.gexf", "out.graphml", "out.csv":
        options = "--alpha", "0.05", "--correction", "none", "--method", "bpr", "-o", name
        assert run(content, *options, command="backbone")[0] == 0
    from_igraph = igraph.Graph.Read_GraphML("out.graphml").to_networkx(vertex_attr_hashable="label")
    from_csv = nx.from_pandas_edgelist(pd.read_csv("out.csv"), edge_attr=True)
    for G in nx.read_gexf("out.gexf"), nx.read_graphml("out.graphml"), from_igraph, from_csv:
        for attribute in "weight", "shared", "p_value":
            assert weights(G, attribute) == pytest.approx(weights(expected, attribute))


def test_the_default_streams_links_that_could_not_be_held(run, monkeypatch):
    A = planted()[30:70]
    content = "person,item\n" + "".join(f"p{u},i{x}\n" for u, x in np.argwhere(A))
    data = brw.Biadjacency(A, [f"p{u}" for u in range(40)])
    among = [u for u, degree in zip(data.rows, A.sum(axis=1), strict=True) if degree >= 29]
    expected = brw.projection_backbone(data, among=among)
    assert expected.size() > 50
    assert len(among) < 40
    monkeypatch.setattr(case_scores, "BLOCK_LINKS", 20)
    monkeypatch.setattr(link_significance, "BYTES_PER_TABLE_ROW", 1e15)
    assert run(content, "--min-degree", "29", "-o", "out.csv", command="backbone")[0] == 0
    found = nx.from_pandas_edgelist(pd.read_csv("out.csv"), edge_attr=True)
    assert weights(found, "p_adjusted") == pytest.approx(
        weights(expected, "p_adjusted"), rel=1e-9, abs=0
    )
