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
        (
            nx.Graph(["ab", "cc", "dd", "ee"]),
            "^3 loops are not drawn; 3 nodes without.*drew 2 nodes",
        ),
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


@pytest.mark.parametrize(
    ("package", "suffix"), [("matplotlib", ".png"), ("matplotlib", ".html"), ("plotly", ".html")]
)
def test_what_cannot_work_is_refused_first(monkeypatch, package, suffix):
    with pytest.raises(ValueError, match="--color is for pictures"):
        pictures.check(".csv", "kind")
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ImportError, match=r"\[plot\]"):
        pictures.check(suffix, None)


VISITS = "who,where\n" + "".join(f"p{u},e{x}\n" for u in range(20) for x in (0, 1 + u % 2))


@pytest.mark.parametrize("suffix", pictures.SUFFIXES)
def test_the_command_thins_and_draws(run, tmp_path, suffix):
    status, rows, message = run(VISITS, "-o", f"map{suffix.upper()}", "--color", "communities")
    assert (status, rows) == (0, [])
    assert re.search("190 edges are too dense.*drew 20 nodes and 30 edges", message)
    assert (tmp_path / f"map{suffix.upper()}").stat().st_size > 1000


@pytest.mark.parametrize("command", ["project", "backbone", "filter"])
def test_each_command_colours_by_a_table_of_nodes(run, tmp_path, command):
    (tmp_path / "people.csv").write_text("id,team,name\np0,<red>,Ada\np1,blue,Bo\n")
    options = "--nodes", "people.csv", "--color", "team", "--label", "name", "-o", "map.svg"
    rows = "source,target,weight\np0,p1,3\np1,p2,1\n" if command == "filter" else VISITS
    assert run(rows, *options, command=command)[0] == 0
    assert {"<red>", "blue", "Ada", "Bo"} <= texts((tmp_path / "map.svg").read_bytes())


@pytest.mark.parametrize(
    ("options", "cause"), [(["-o", "map.png"], "no attribute"), ([], "is for pictures")]
)
def test_a_colour_that_cannot_work_leaves_no_file(run, tmp_path, options, cause):
    status, _, message = run(VISITS, "--color", "team", *options)
    assert status == 1
    assert cause in message
    assert [file.name for file in tmp_path.iterdir()] == ["in.csv"]


def camps(count, size):
    return "who,where\n" + "".join(
        f"p{u},e{u % count}-{x}\n" for u in range(count * size) for x in range(40)
    )


@pytest.mark.parametrize(
    ("rows", "alternative", "note", "red"),
    [
        (camps(2, 3), "less", "240 edges; drew 6 nodes and 9 edges", True),
        (camps(2, 10), "less", "100 edges are too.*smallest p-value.*20 nodes and 30 edges", True),
        (camps(3, 5), "two-sided", r"keeps only those of sign \+1; drew 15 nodes and 30", False),
        (camps(2, 10), "two-sided", r"others of sign \+1.*drew 20 nodes and 30 edges", False),
    ],
    ids=range(4),
)
def test_absent_pairs_are_never_drawn_as_links(run, tmp_path, rows, alternative, note, red):
    options = "--null", "fixedrow", "--alternative", alternative, "-o", "map.svg"
    assert re.search(note, run(rows, *options, command="backbone")[2])
    svg = (tmp_path / "map.svg").read_bytes()
    assert ("less than by chance" in texts(svg), b"stroke: #505050" in svg) == (red, not red)
