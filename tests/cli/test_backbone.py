"""The backbone command."""

import igraph
import networkx as nx
import pandas as pd
import pytest
from helpers import davis, weights

import nx_bipartite_rw as brw


def test_a_backbone_reads_back_with_numbers(run):
    B, women = davis()
    content = "woman,event\n" + "".join(f"{u},{x}\n" for u, x in B.edges(women))
    expected = brw.projection_backbone(B, women, alpha=0.05, correction=None, method="bpr")
    for name in "out.gexf", "out.graphml", "out.csv":
        options = "--alpha", "0.05", "--correction", "none", "--method", "bpr", "-o", name
        assert run(content, *options, command="backbone")[0] == 0
    from_igraph = igraph.Graph.Read_GraphML("out.graphml").to_networkx(vertex_attr_hashable="label")
    from_csv = nx.from_pandas_edgelist(pd.read_csv("out.csv"), edge_attr=True)
    for G in nx.read_gexf("out.gexf"), nx.read_graphml("out.graphml"), from_igraph, from_csv:
        for attribute in "weight", "p_value":
            assert weights(G, attribute) == pytest.approx(weights(expected, attribute))
