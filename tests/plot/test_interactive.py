"""The map for a browser, judged by what Plotly is given."""

import html
import re
from html.parser import HTMLParser

import networkx as nx
import numpy as np
import pytest

import nx_bipartite_rw as brw

pytest.importorskip("plotly")


def test_it_shows_the_same_map():
    G = nx.karate_club_graph()
    G.add_edge(16, 26, sign=-1)
    pos = brw.plot.layout(G)
    figure = brw.plot.interactive_map(G, groups="club", labels=[0])
    segments, hovered = set(), {}
    for trace in figure.data:
        xy = list(zip(trace.x, trace.y, strict=True))
        if trace.mode == "lines":
            segments |= set(map(frozenset, zip(xy[::3], xy[1::3], strict=True)))
            assert np.isnan(xy[2::3]).all()
        else:
            hovered |= dict(zip(xy, trace.hovertext, strict=True))
    assert segments == {frozenset([pos[u], pos[v]]) for u, v in G.edges}
    for node, club in G.nodes(data="club"):
        assert hovered[pos[node]].startswith(f"<b>{node}</b><br>club: {club}<br>")
    named = [trace.name for trace in figure.data if trace.showlegend]
    assert named == ["less than by chance", "Mr. Hi", "Officer"]
    assert [(x.text, (x.x, x.y)) for x in figure.layout.annotations] == [("0", pos[0])]


@pytest.mark.parametrize("text", ["<b>x</b>", "</script><i>", "<!--<script>", "$a$ &amp; é"])
def test_markup_stays_text(text, tmp_path):
    G = nx.Graph([(text, "plain")])
    G.nodes[text][text + "k"] = text + "v"
    figure = brw.plot.interactive_map(G, tmp_path / "map.html", groups=text + "k")
    dots, label = figure.data[1], figure.layout.annotations[0].text
    name, fact, _ = dots.hovertext[0].split("<br>")
    given = [label, dots.name, name.removeprefix("<b>").removesuffix("</b>"), fact]
    assert not re.search("[<>$]", "".join(given))
    assert list(map(html.unescape, given)) == [text, text + "v", text, f"{text}k: {text}v"]


def test_the_page_is_whole_and_labels_add_no_tag(tmp_path):
    def tags(name):
        brw.plot.interactive_map(nx.Graph([(name, "b")]), tmp_path / "map.html")
        found, parser = [], HTMLParser()
        parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
        parser.feed((tmp_path / "map.html").read_text(encoding="utf-8"))
        return found

    plain = tags("a")
    assert tags("</script><i>") == plain
    assert not any({"src", "href"} & set(attributes) for _, attributes in plain)
    assert (tmp_path / "map.html").stat().st_size > 1e6


def test_measurements_get_a_colour_scale():
    values = {node: node / 4 for node in range(15)}
    figure = brw.plot.interactive_map(nx.path_graph(15), groups=values)
    assert list(figure.data[-1].marker.color) == list(values.values())


@pytest.mark.parametrize("red", ["r", "#f00", (1, 0, 0)])
def test_colours_are_those_of_matplotlib(red):
    figure = brw.plot.interactive_map(nx.path_graph(3), groups=[{0, 1, 2}], colors={1: red})
    assert figure.data[-1].marker.color == "rgba(255,0,0,1.000)"


def test_hover_shows_every_attribute():
    G = nx.Graph([(1, 2)])
    G.add_node(1, title="Sales", sector="Sales")
    assert "sector: Sales" in brw.plot.interactive_map(G, labels="title").data[-1].hovertext[0]


def test_a_picture_is_not_overwritten_by_a_page(tmp_path):
    with pytest.raises(ValueError, match="would hold HTML"):
        brw.plot.interactive_map(nx.path_graph(2), tmp_path / "map.png")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("colors", [None, "viridis"])
def test_hover_tells_what_a_colour_stands_for(colors):
    figure = brw.plot.interactive_map(nx.path_graph(2), groups={0: 7}, colors=colors)
    assert [trace.hovertext[0] for trace in figure.data[1:]] == [
        "<b>0</b><br>colour: 7<br>1 link",
        "<b>1</b><br>1 link",
    ]
