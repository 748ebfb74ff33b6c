"""Pictures from the command."""

import io
import re
import sys
from xml.etree import ElementTree

import networkx as nx
import pytest

from nx_bipartite_rw.cli import pictures


def written(G, suffix=".svg", color=None, label=None):
    file = io.BytesIO()
    return pictures.write(G, file, suffix, color, label), file.getvalue()


def texts(svg):
    return {text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")}


@pytest.mark.parametrize(
    ("suffix", "mark"),
    [(".svg", b"<svg"), (".png", b"PNG"), (".pdf", b"%PDF"), (".html", b"<html")],
)
def test_each_format_is_the_same_every_time(suffix, mark):
    note, content = written(nx.path_graph(3), suffix)
    assert note == "drew 3 nodes and 2 edges"
    assert mark in content[:400]
    assert written(nx.path_graph(3), suffix)[1] == content


def test_colours_and_labels_come_from_attributes():
    G = nx.Graph([("a", "b")])
    G.add_node("a", kind="<b>x</b>", name="Ada & $5$")
    assert texts(written(G, color="kind", label="name")[1]) == {
        "<b>x</b>",
        "other",
        "Ada & $5$",
        "b",
    }
    assert "1: a" in texts(written(G, color="communities")[1])
    with pytest.raises(ValueError, match=r"--color 'kin'.*\['kind', 'name'\]"):
        written(G, color="kin")
    with pytest.raises(ValueError, match=r"--label 'name'.*--nodes"):
        written(nx.path_graph(2), label="name")


@pytest.mark.parametrize(
    ("G", "note"),
    [
        (nx.complete_graph(6).to_directed(), "^drew 6 nodes and 15 edges"),
        (nx.complete_graph(20), "^190 edges are too dense.*; drew 20 nodes and 30 edges"),
        (nx.disjoint_union(nx.path_graph(2), nx.empty_graph(3)), "^3 nodes without.*drew 2 nodes"),
        (nx.empty_graph(3), "^drew 3 nodes and 0 edges"),
    ],
)
def test_the_note_says_what_was_left_out(G, note):
    before = G.copy()
    assert re.search(note, written(G)[0])
    assert nx.utils.graphs_equal(G, before)


def test_missing_letters_get_one_warning():
    with pytest.warns(UserWarning, match="font lacks") as caught:
        written(nx.path_graph(["東京", "大阪"]), ".pdf")
    assert len(caught) == 1
    assert texts(written(nx.path_graph(["東京", "大阪"]))[1]) == {"東京", "大阪"}


def test_what_cannot_work_is_refused_first(monkeypatch):
    with pytest.raises(ValueError, match="--color is for pictures"):
        pictures.check(".csv", "kind")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"\[plot\]"):
        pictures.check(".png", None)
