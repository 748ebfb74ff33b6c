"""The map for print, judged by what Matplotlib draws."""

import io
import pickle
from itertools import combinations
from xml.etree import ElementTree

import matplotlib.pyplot
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.text import Text
from scipy.spatial.distance import pdist

import nx_bipartite_rw as brw
from nx_bipartite_rw.plot.scene import compose

draw = brw.plot.network_map


def drawn(ax):
    FigureCanvasAgg(ax.figure).draw()
    return ax


def label_boxes(ax):
    shown = [text for text in drawn(ax).texts if text.get_visible()]
    return {text.get_text(): Text.get_window_extent(text) for text in shown}


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.fixture(scope="module")
def tree():
    G = nx.barabasi_albert_graph(300, 1, seed=0)
    G = nx.relabel_nodes(G, lambda node: f"occupation {node}")
    return G, brw.plot.layout(G)


def test_every_edge_and_node_is_at_its_position(ax):
    G = nx.karate_club_graph()
    pos = brw.plot.layout(G, seed=3)
    assert draw(G, groups="club", seed=3, ax=ax) is ax
    segments = {frozenset(map(tuple, ends)) for ends in ax.collections[0].get_segments()}
    assert segments == {frozenset([pos[u], pos[v]]) for u, v in G.edges}
    for club, dots in zip(legend(ax), ax.collections[1:], strict=True):
        members = [list(pos[node]) for node in G if G.nodes[node]["club"] == club]
        assert dots.get_offsets().tolist() == members


@pytest.mark.parametrize("G", [nx.star_graph(150), nx.barbell_graph(25, 30), nx.empty_graph(90)])
def test_nodes_do_not_overlap_or_leave_the_frame(ax, G):
    dots = drawn(draw(G, labels=False, ax=ax)).collections[1]
    xy, radii = ax.transData.transform(dots.get_offsets()), np.sqrt(dots.get_sizes()) / 2
    assert (pdist(xy) >= pdist(radii[:, None], lambda a, b: a[0] + b[0])).all()
    assert (xy - radii[:, None] > ax.bbox.min).all()
    assert (xy + radii[:, None] < ax.bbox.max).all()


def test_labels_never_overlap_at_any_size_of_the_figure(ax, tree):
    G, pos = tree
    draw(G, pos=pos, ax=ax)
    counts = []
    for inches in (9, 7), (3.5, 2.5), (9, 7):
        ax.figure.set_size_inches(inches)
        boxes = label_boxes(ax)
        assert max(G, key=G.degree) in boxes
        assert not any(a.overlaps(b) for a, b in combinations(boxes.values(), 2))
        assert all(ax.bbox.contains(*xy) for box in boxes.values() for xy in box.corners())
        counts.append(len(boxes))
    assert counts[0] == counts[2] == 30 > counts[1]


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({}, ["a", "b", "c", "d"]),
        ({"labels": True, "label_count": 1}, ["a", "b", "c", "d"]),
        ({"labels": False}, []),
        ({"labels": []}, []),
        ({"labels": {}}, []),
        ({"labels": ["c"]}, ["c"]),
        ({"labels": {"c": "sea", "elsewhere": "x"}}, ["sea"]),
        ({"labels": pd.Series({"c": "sea"})}, ["sea"]),
        ({"labels": "title"}, ["Bee", "a", "c", "d"]),
        ({"labels": "title", "label_count": 1}, ["Bee"]),
        ({"label_count": 1, "size": {"d": 1}}, ["d"]),
    ],
)
def test_labels_can_be_chosen(ax, options, shown):
    G = nx.Graph(["ab", "bc", "bd"])
    G.nodes["b"]["title"] = "Bee"
    assert sorted(label_boxes(draw(G, **options, ax=ax))) == shown


def test_all_labels_show_when_asked_for(ax):
    boxes = label_boxes(draw(nx.les_miserables_graph(), labels=True, ax=ax))
    assert len(boxes) == 77
    assert not any(a.overlaps(b) for a, b in combinations(boxes.values(), 2))


def test_each_group_has_its_own_colour_and_the_legend_is_outside(ax, tree):
    G, pos = tree
    groups = {node: f"group {at % 22}" for at, node in enumerate(G) if at}
    drawn(
        draw(
            G, groups=groups, colors={"group 3": "black", "x": "red"}, labels=False, pos=pos, ax=ax
        )
    )
    assert legend(ax) == [*(f"group {at}" for at in range(22)), "other"]
    colours = np.array([dots.get_facecolor()[0, :3] for dots in ax.collections[1:]])
    assert to_hex(colours[3]) == "#000000"
    assert pdist(colours).min() > 0.1
    box = ax.get_legend().get_window_extent()
    assert not box.overlaps(ax.bbox)
    assert all(ax.figure.bbox.contains(*xy) for xy in box.corners())


def test_a_wide_legend_does_not_squeeze_a_new_figure():
    groups = {node: f"the group of number {node}" for node in range(22)}
    ax = drawn(draw(nx.path_graph(22), groups=groups, labels=False))
    matplotlib.pyplot.close(ax.figure)
    assert ax.get_position().width > 0.95
    assert all(ax.figure.bbox.contains(*xy) for xy in ax.get_legend().get_window_extent().corners())


def test_a_long_legend_says_what_it_leaves_out(ax):
    groups = {node: min(node, 44) for node in range(50)}
    draw(nx.empty_graph(50), groups=groups, labels=False, ax=ax)
    assert legend(ax)[-2:] == ["44", "and 5 more groups"]
    assert len({to_hex(dots.get_facecolor()[0]) for dots in ax.collections[1:]}) == 45


@pytest.mark.parametrize(
    ("groups", "names"),
    [
        ("communities", ["1: 4", "2: 5", "other"]),
        ([{0, 1, 2, 3, 4}, {5, 6, 7, 8, 9}], ["1", "2", "other"]),
        (pd.Series(["other"] * 5 + ["_x"] * 5 + [None]), ["\u200b_x", "other", "no group"]),
    ],
)
def test_kinds_of_groups(ax, groups, names):
    G = nx.barbell_graph(5, 0)
    G.add_node(10)
    assert legend(draw(G, groups=groups, ax=ax)) == names
    assert sorted(len(dots.get_offsets()) for dots in ax.collections[1:]) == [1, 5, 5]


def test_communities_follow_the_weights(ax):
    G = nx.complete_graph(8)
    nx.set_edge_attributes(G, {(u, v): 1 + 9 * (u % 2 == v % 2) for u, v in G.edges}, "weight")
    draw(G, groups="communities", pos={node: (node, 0) for node in G}, labels=False, ax=ax)
    found = sorted(dots.get_offsets()[:, 0].tolist() for dots in ax.collections[1:])
    assert found == [[0, 2, 4, 6], [1, 3, 5, 7]]


def test_measurements_get_a_colour_scale(ax):
    draw(nx.path_graph(15), groups={node: node / 4 for node in range(14)}, ax=ax)
    assert ax.collections[1].get_array().tolist() == [node / 4 for node in range(14)]
    assert ax.collections[1].colorbar is not None
    assert legend(ax) == ["no value"]


@pytest.mark.parametrize(
    ("values", "colors", "is_scale"),
    [
        (range(1950, 2000), None, True),
        ([x**2 for x in range(50)], None, True),
        (range(1950, 2000), {}, False),
        (range(1950, 1990), None, False),
        (np.arange(50.0), None, False),
    ],
)
def test_many_whole_numbers_are_measurements_unless_they_number_groups(values, colors, is_scale):
    G, groups = nx.empty_graph(len(values)), dict(enumerate(values))
    assert (compose(G, groups, colors).scale is not None) == is_scale


def test_infinity_does_not_undo_a_scale(ax):
    draw(nx.path_graph(15), groups={node: node / 4 or np.inf for node in range(15)}, ax=ax)
    assert ax.collections[1].get_clim() == (0.25, 3.5)
    assert legend(ax) == ["∞"]


def test_a_colour_map_puts_whole_numbers_on_a_scale(ax):
    dots = drawn(draw(nx.path_graph(2), groups={0: 1990, 1: 2020}, colors="gray", ax=ax))
    assert list(map(to_hex, dots.collections[1].get_facecolor())) == ["#000000", "#ffffff"]


@pytest.mark.parametrize("given", ["#0072b2", "tab:blue", (0.1, 0.45, 0.7)])
def test_no_other_group_gets_a_colour_like_a_given_one(ax, given):
    draw(nx.path_graph(8), groups={node: node for node in range(8)}, colors={7: given}, ax=ax)
    colours = np.array([dots.get_facecolor()[0, :3] for dots in ax.collections[1:]])
    assert to_hex(colours[7]) == to_hex(given)
    assert pdist(colours).min() > 0.2


def test_the_legend_tells_all_groups_apart(ax):
    long = "word " * 30
    names = [1 / 3, 1, 2.0, 2101.00001, "1", f"{long}a", f"{long}b"]
    draw(nx.path_graph(7), groups=dict(enumerate(names)), ax=ax)
    shown = [name.replace("\n", " ") for name in legend(ax)]
    assert shown == ["0.333333", "1", "2", "2101.00001", "'1'", *names[-2:]]


@pytest.mark.parametrize("dpi", [72, 90, 300])
def test_the_legend_stays_on_the_page(dpi):
    ax = draw(nx.path_graph(34), groups={n: str(n / 3) for n in range(34)}, labels=False)
    matplotlib.pyplot.close(ax.figure)
    ax.figure.set_dpi(dpi)
    box = drawn(ax).get_legend().get_window_extent()
    assert all(ax.figure.bbox.contains(*xy) for xy in box.corners())


def test_the_views_of_networkx_give_values_by_node(ax):
    G = nx.Graph(["ab", "bc"])
    nx.set_node_attributes(G, {"a": "x", "b": "y", "c": "x"}, "kind")
    draw(G, groups=G.nodes(data="kind"), size=G.degree, labels=G.nodes, ax=ax)
    assert legend(ax) == ["x", "y"]
    assert sorted(label_boxes(ax)) == ["a", "b", "c"]
    assert ax.collections[1].get_sizes().max() < ax.collections[2].get_sizes()[0]


def test_area_follows_size_and_width_follows_weight(ax):
    G = nx.MultiDiGraph()
    G.add_weighted_edges_from([(0, 1, 5), (1, 0, 1), (1, 2, 2), (2, 3, 4), (2, 3, 4), (3, 3, 99)])
    G.add_edge(0, 3, sign=-1)
    pos = {node: (node, node % 2) for node in G}
    links, dots, avoided = drawn(draw(G, size={0: 10, 1: 20, 2: 40}, pos=pos, ax=ax)).collections
    order = np.argsort(links.get_linewidth())
    assert [links.get_segments()[at][:, 0].min() for at in order] == [1, 0, 2]
    areas = dots.get_sizes() - dots.get_sizes()[3]
    np.testing.assert_allclose(areas / areas[0], [1, 2, 4, 0])
    assert avoided.get_segments()[0].tolist() == [[0, 0], [3, 1]]
    assert legend(ax) == ["less than by chance"]


def test_a_lower_tail_is_red_and_takes_its_shape_from_those_pairs(ax):
    G = brw.ghype_filter(nx.les_miserables_graph(), 0.2, alternative="less", correction=None)
    links, dots, avoided = draw(G, ax=ax).collections
    assert (len(links.get_segments()), len(avoided.get_segments())) == (0, G.size())
    assert legend(ax) == ["less than by chance"]
    assert list(G)[dots.get_sizes().argmax()] == max(G, key=G.degree)


def test_text_stays_text(ax):
    names = ["$5 or $^", r"a\$b", "<b>x</b>"]
    draw(nx.path_graph([*names, "bell\a"]), groups=dict(zip(names, names, strict=True)), ax=ax)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(file := io.BytesIO(), format="svg")
    texts = [x.text for x in ElementTree.fromstring(file.getvalue()).iterfind(".//{*}text")]
    assert sorted(texts) == sorted([*names, *names, "bell", "other"])


def test_changes_by_the_user_last(ax):
    drawn(draw(nx.path_graph(3), ax=ax))
    ax.collections[1].set_sizes([5, 6, 7])
    ax.texts[0].remove()
    ax.texts[0].set_visible(False)
    copy = pickle.loads(pickle.dumps(ax.figure)).axes[0]
    assert len(label_boxes(copy)) == 1
    assert copy.collections[1].get_sizes().tolist() == [5, 6, 7]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": "clubs"}, "groups='clubs' gives no node a value.*'club'"),
        ({"groups": ["a", "b"]}, "a dict or a list of sets"),
        ({"groups": "club", "colors": {"officer": "red"}}, "none of the groups.*Officer"),
        ({"groups": {0: ["a", "b"]}}, "node 0 has the groups"),
        ({"groups": [{0, 1}, {1, 2}]}, "node 1 is in the groups 1 and 2"),
        ({"groups": 3}, "a dict or a list of sets"),
        ({"groups": "club", "colors": {"Officer": "bleu"}}, "'Officer' the colour 'bleu'"),
        ({"groups": "club", "colors": ["red", "blue"]}, "a dict by group"),
        ({"groups": "club", "colors": "viridis"}, "must give the nodes numbers"),
        ({"colors": "red"}, "no colour map"),
        ({"size": list(range(34))[::-1]}, "size must be .* a dict by node, not list"),
        ({"pos": np.zeros((34, 2))}, "pos must be a dict"),
        ({"labels": "name"}, "labels='name' gives no node a value"),
        ({"labels": [99]}, "99 is in labels but not in G"),
        ({"labels": 10}, "label_count=10"),
        ({"label_count": -1}, "label_count=-1"),
        ({"size": "club"}, "node 0 has the size 'Mr. Hi'"),
        ({"size": {3: -1}}, "node 3 has the size -1"),
        ({"pos": {0: (0, 0)}}, "nothing for node 1"),
        ({"pos": {0: (0, np.nan)}}, "for node 0"),
        ({"weight": "count"}, "no edge has the attribute 'count'"),
    ],
)
def test_bad_options_are_named_and_nothing_is_drawn(ax, options, message):
    with pytest.raises((ValueError, TypeError, nx.NodeNotFound), match=message):
        draw(nx.karate_club_graph(), **options, ax=ax)
    assert not ax.collections
