"""The commands of the page of recipes. Its Python runs as doctests."""

import re
import shlex
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

from nx_bipartite_rw.cli import main

PAGE = (Path(__file__).parents[1] / "docs/recipes.md").read_text(encoding="utf-8")
COMMANDS = {line.split()[-1]: line for line in re.findall("^nx-bipartite-rw (.*)", PAGE, re.M)}
pytestmark = pytest.mark.usefixtures("recipe_data")


def run(output, instead=None):
    assert main([*shlex.split(COMMANDS[output])[:-1], instead or output]) == 0
    return instead or output


def test_no_recipe_takes_more_than_five_lines_after_its_imports():
    recipes = re.findall("```pycon\n(.*?)```", PAGE, re.S)
    assert len(recipes) == 11
    assert max(len(re.findall(r"^(>>>|\.\.\.) (?!import)", code, re.M)) for code in recipes) <= 5
    assert list(COMMANDS) == ["coauthors.gexf", "keywords.gexf", "space.svg", "friends.csv"]


def test_a_coauthorship_backbone_for_gephi_with_node_attributes():
    G = nx.read_gexf(run("coauthors.gexf"))
    assert dict(G.nodes(data="institute")) == {node: node[0].upper() for node in G}
    assert [{node[0] for node in part} for part in nx.connected_components(G)] in (
        [{"a"}, {"b"}],
        [{"b"}, {"a"}],
    )
    papers = pd.read_csv("papers.csv")["Authors"]
    for u, v, link in G.edges(data=True):
        together = (papers.str.contains(u) & papers.str.contains(v)).sum()
        assert (link["shared"], link["weight"]) == (together, together / 2)


def test_keywords():
    assert nx.number_connected_components(nx.read_gexf(run("keywords.gexf"))) == 2


def test_the_product_space():
    assert "a-good0" in Path(run("space.svg")).read_text(encoding="utf-8")
    trade = pd.read_csv("trade.csv").pivot(index="product", columns="country", values="value")
    exports = 1 * (trade.div(trade.sum(axis=1), axis=0) >= trade.sum() / trade.sum().sum())
    given = (exports @ exports.T) / exports.sum(axis=1)
    P = nx.from_pandas_adjacency(given.where(given < given.T, given.T))
    P.remove_edges_from(nx.selfloop_edges(P))
    G = nx.from_pandas_edgelist(pd.read_csv(run("space.svg", "space.csv")), edge_attr=True)
    assert all(G.has_edge(u, v) for u, v, weight in P.edges(data="weight") if weight >= 0.55)
    assert all(
        weight == pytest.approx(P[u][v]["weight"]) for u, v, weight in G.edges(data="weight")
    )
    trees = [nx.maximum_spanning_tree(graph).size("weight") for graph in (G, P)]
    assert trees[0] == pytest.approx(trees[1])
    assert sum(weight < 0.55 for *_, weight in G.edges(data="weight")) < len(G)


def test_contacts_beyond_class():
    kept = pd.read_csv(run("friends.csv"))
    assert kept[["source", "target"]].values.tolist() == [["a-pupil0", "b-pupil0"]]
