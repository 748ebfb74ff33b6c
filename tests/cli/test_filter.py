"""The filter command."""

import igraph
import networkx as nx
import pytest
from helpers import weights

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone.real_weights import WEIGHT_FILTERS


def test_p_values_at_the_end_of_the_double_range_read_back_in_igraph(run):
    content = "a,b,weight\n" + "".join(f"u{n},v{n},{n}\n" for n in range(100, 220))
    assert run(content, "-o", "out.graphml", command="filter")[0] == 0
    edges = igraph.Graph.Read_GraphML("out.graphml").es
    assert {edge["p_value"] for edge in edges if -744 < edge["log_p_value"] < -709} == {0}


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_filter(run, kind):
    G = nx.relabel_nodes(kind(nx.karate_club_graph().edges(data=True)), str)
    expected, flags = (
        weights(brw.ghype_filter(G, 0.5), "p_value"),
        ["--directed"] * G.is_directed(),
    )
    edges = nx.to_pandas_edgelist(G).rename(columns={"weight": "count"})
    repeated = edges.loc[edges.index.repeat(edges["count"]), ["source", "target"]]
    for content, options in [
        (edges.to_csv(index=False), ["--weight", "count"]),
        (repeated.to_csv(index=False), []),
        (nx.to_pandas_adjacency(G).to_csv(), ["--incidence"]),
    ]:
        _, rows, _ = run(content, "--alpha", "0.5", *options, *flags, command="filter")
        found = kind((u, v, {"p_value": float(p)}) for u, v, _, p, *_ in rows[1:])
        assert weights(found, "p_value") == pytest.approx(expected)
    assert "['count'] hold numbers" in run(edges.to_csv(index=False), command="filter")[2]
    status, rows, said = run("a,b\nx,y\ny,z\n", command="filter")
    assert (status, len(rows), "smallest p-value" in said) == (0, 1, True)


def test_blocks_come_from_the_table_of_nodes(run, tmp_path):
    G = nx.relabel_nodes(nx.karate_club_graph(), str)
    G.add_edge("0", "9", weight=9)
    content = nx.to_pandas_edgelist(G).to_csv(index=False)
    table = "id,club\n" + "".join(f"{u},{club}\n" for u, club in G.nodes(data="club"))
    (tmp_path / "nodes.csv").write_text(table)
    options = "--nodes", "nodes.csv", "--blocks"
    _, rows, _ = run(content, *options, "club", command="filter")
    found = nx.Graph((u, v, {"p_value": float(p)}) for u, v, _, p, *_ in rows[1:])
    expected = weights(brw.fit_block_model(G, "club").filter(), "p_value")
    assert ("0", "9") in expected
    assert weights(found, "p_value") == pytest.approx(expected)
    assert "Choose from ['club']" in run(content, *options, "age", command="filter")[2]
    assert "--nodes FILE" in run(content, "--blocks", "club", command="filter")[2]
    (tmp_path / "nodes.csv").write_text(table.replace("\n5,", "\n55,"))
    assert "'5' has no attribute 'club'" in run(content, *options, "club", command="filter")[2]


@pytest.mark.parametrize("null", WEIGHT_FILTERS)
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_filters_for_real_weights(run, null, kind):
    G = kind(
        (u, v, {"weight": w * 1.1}) for u, v, w in nx.les_miserables_graph().edges(data="weight")
    )
    content = nx.to_pandas_edgelist(G).to_csv(index=False)
    flags = "--null", null, "--alpha", "0.1", *["--directed"] * G.is_directed()
    _, rows, _ = run(content, *flags, command="filter")
    found = kind((u, v, {"p_value": float(p)}) for u, v, _, p, *_ in rows[1:])
    expected = weights(getattr(brw, f"{null}_filter")(G, 0.1), "p_value")
    assert 0 < found.size() < G.size()
    assert weights(found, "p_value") == pytest.approx(expected)
    assert "no --alternative" in run(content, *flags, "--alternative", "less", command="filter")[2]
    status, corrected, _ = run(content, *flags, "--correction", "holm", command="filter")
    assert (status, len(corrected) < len(rows)) == (int(null == "lans"), True)
