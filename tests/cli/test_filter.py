"""The filter command."""

import igraph
import networkx as nx
import pytest
from helpers import weights

import nx_bipartite_rw as brw


def test_p_values_at_the_end_of_the_double_range_read_back_in_igraph(run):
    content = "a,b,weight\n" + "".join(f"u{n},v{n},{n}\n" for n in range(100, 220))
    assert run(content, "-o", "out.graphml", command="filter")[0] == 0
    edges = igraph.Graph.Read_GraphML("out.graphml").es
    assert {edge["p_value"] for edge in edges if -744 < edge["log_p_value"] < -709} == {0}


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_filter(run, kind):
    G = nx.relabel_nodes(kind(nx.karate_club_graph().edges(data=True)), str)
    expected, flags = (
        weights(brw.ghype_filter(G, 0.05), "p_value"),
        ["--directed"] * G.is_directed(),
    )
    edges = nx.to_pandas_edgelist(G).rename(columns={"weight": "count"})
    repeated = edges.loc[edges.index.repeat(edges["count"]), ["source", "target"]]
    for content, options in [
        (edges.to_csv(index=False), ["--weight", "count"]),
        (repeated.to_csv(index=False), []),
        (nx.to_pandas_adjacency(G).to_csv(), ["--incidence"]),
    ]:
        _, rows, _ = run(content, "--alpha", "0.05", *options, *flags, command="filter")
        found = kind((u, v, {"p_value": float(p)}) for u, v, _, p, *_ in rows[1:])
        assert weights(found, "p_value") == pytest.approx(expected)
    assert "['count'] hold numbers" in run(edges.to_csv(index=False), command="filter")[2]
    status, rows, said = run("a,b\nx,y\ny,z\n", command="filter")
    assert (status, len(rows), "smallest p-value" in said) == (0, 1, True)
