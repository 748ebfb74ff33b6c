"""Write a result as a picture."""

import warnings
from argparse import ArgumentParser
from typing import BinaryIO

import networkx as nx

from ..backbone.graphs.maps import network_map, split_by_sign
from ..data import provenance
from ..plot import interactive, printed
from ..plot.scene import COMMUNITIES, Scene, compose
from ..support.extras import require
from ..support.notices import warn

SUFFIXES = ".svg", ".png", ".pdf", ".html"
# Text stays text, which journals ask for, and the same input gives the same file.
STYLE = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "map"}
UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def add_arguments(sub: ArgumentParser) -> None:
    colours = f"colour a picture by this column of --nodes, or by {COMMUNITIES}"
    sub.add_argument("--color", metavar="COL", help=colours)
    sub.add_argument("--label", metavar="COL", help="label a picture from this column of --nodes")


def check(suffix: str, color: str | None, label: str | None = None) -> None:
    """Refuse before the work, not after it. ``suffix`` is that of the output, if there is one."""
    if suffix in SUFFIXES:
        require("matplotlib", "plot")  # a page takes its colours from it too
        if suffix == ".html":
            require("plotly", "plot")
    elif color is not None or label is not None:
        flag = "--label" if color is None else "--color"
        raise ValueError(f"{flag} is for pictures. Add -o with a name in {', '.join(SUFFIXES)}")


def write(
    G: nx.Graph, file: BinaryIO, suffix: str, color: str | None, label: str | None = None
) -> str:
    """Returns the note for the summary."""
    _check_column(G, "--color", None if color == COMMUNITIES else color)
    _check_column(G, "--label", label)
    G, notes = _readable(G)
    scene = compose(G, groups=color, labels=label)
    if suffix == ".html":
        file.write(interactive.page(interactive.plotly_figure(scene, G)))
    else:
        _print(scene, file, suffix)
    edges = len(scene.links.weights) + len(scene.avoided.weights)
    return "; ".join([*notes, f"drew {len(G):,} nodes and {edges:,} edges"])


def _check_column(G: nx.Graph, flag: str, column: str | None) -> None:
    known = dict.fromkeys(name for own in G.nodes.values() for name in own)
    if column is not None and column not in known:
        remedy = f"Choose from {list(known)}" if known else "Give a table of them with --nodes"
        raise ValueError(f"{flag} {column!r} is no attribute of the nodes. {remedy}")


def _readable(G: nx.Graph) -> tuple[nx.Graph, list[str]]:
    """G without what would bury its shape, and a note for each cut."""
    notes = []
    if loops := nx.number_of_selfloops(G):
        notes.append(f"{loops:,} loops are not drawn")
        G = G.copy()
        G.remove_edges_from(list(nx.selfloop_edges(G)))
    if _is_dense(G):
        edges, (G, kept) = G.number_of_edges(), _thinned(G)
        notes.append(f"{edges:,} edges are too dense to read, so the picture keeps {kept}")
    alone = list(nx.isolates(G))
    if len(G) / 2 < len(alone) < len(G):
        notes.append(f"{len(alone):,} nodes without an edge are not drawn")
        G = G.copy()
        G.remove_nodes_from(alone)
    return G, notes


def _is_dense(G: nx.Graph) -> bool:
    linked = len(G) - nx.number_of_isolates(G)
    # The average degree that can still be read is highest for some hundreds of nodes.
    most = min(max(3, linked / 8) * linked, max(10_000, 2 * linked), 10 * linked)
    return bool(G.size() > 2 * most or G.to_undirected(as_view=True).size() > most)


def _thinned(G: nx.Graph) -> tuple[nx.Graph, str]:
    """A readable part of G, and what it keeps."""
    links, avoided = split_by_sign(G)
    forest = "a maximum spanning forest and the {}, up to an average degree of 3"
    if not avoided:
        return network_map(G), forest.format("strongest others")
    if nx.is_empty(links):  # their weights are often all 0
        links.add_weighted_edges_from((*pair, -G.edges[pair]["log_p_value"]) for pair in avoided)
        surest = network_map(provenance.forget(links))
        nx.set_edge_attributes(surest, -1, "sign")
        return surest, forest.format("other pairs of smallest p-value")
    if _is_dense(links):
        return network_map(links), forest.format("strongest others of sign +1")
    return links, "only those of sign +1"


def _print(scene: Scene, file: BinaryIO, suffix: str) -> None:
    with (
        require("matplotlib", "plot").rc_context(STYLE),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always", UserWarning)
        figure = require("matplotlib.figure", "plot").Figure(printed.PAGE, layout="constrained")
        printed.draw(scene, figure.subplots(), own_figure=True)
        figure.savefig(file, format=suffix[1:], dpi=300, metadata=UNDATED.get(suffix))
    # Matplotlib warns of each letter, each time that it measures it.
    messages = dict.fromkeys(str(note.message) for note in caught if note.category is UserWarning)
    lacking = [text for text in messages if text.startswith(("Glyph ", "Matplotlib currently"))]
    if lacking and suffix != ".svg":
        warn("the font lacks some letters of the labels. Write .svg or .html, which show them")
    for text in messages:
        if text not in lacking:
            warn(text)
