"""A filter as three matrices."""

from collections.abc import Hashable, Mapping
from typing import Any

import networkx as nx
import numpy as np

from ..data import tables
from ..data.adjacency import positions
from ..data.biadjacency import Biadjacency, Nodes, graph_of_rows
from ..data.count_graph import Counts, as_counts
from ..support.docstrings import documented
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array
from .axes import axes_or_new, literal
from .coloring import short
from .groups import Groups, group_of_nodes, members_by_name
from .texts import DRAWING

MOST_PIXELS = 600


@documented(DRAWING)
def filter_matrices(
    G: nx.Graph | Biadjacency,
    filtered: Any,
    *,
    nodes: Nodes = None,
    groups: Groups = None,
    weight: str | None = "weight",
    ax: Any = None,
) -> Any:
    """Three matrices: the counts of G as log(1 + count), the filter, and what it leaves.

    In the filter, white cells are significant. Beyond 600 rows or columns, a pixel adds up
    neighbouring cells, so time and memory are linear in the edges.

    Parameters
    ----------
    G : NetworkX graph or Biadjacency
        The counts. Two-mode data has one side in the rows and the other in the columns.
    filtered : NetworkX graph or table
        The links that a filter kept. A table has the columns ``source`` and ``target``, and can
        hold two sides that share labels.
    nodes : iterable, optional
        The side of a two-mode graph that goes in the rows.
    groups : str, dict or list of sets, optional
        What orders the nodes: a node attribute's name, ``{node: group}``, or sets of nodes.
    weight : str or None, default "weight"
        The edge attribute that holds counts. An edge without it counts 1; None makes all 1.
    ax : matplotlib.axes.Axes or three of them, optional
        One wide Axes is divided in three. The default is a new figure.

    Returns
    -------
    $axes

    See Also
    --------
    nx_bipartite_rw.ghype_filter, network_map

    Examples
    --------
    >>> B = nx.davis_southern_women_graph()
    >>> kept = nx.Graph([("Flora Price", "E11")])
    >>> ax = brw.plot.filter_matrices(B, kept, nodes=B.graph["top"])
    >>> [(panel.get_title(), panel.images[0].get_array().shape) for panel in ax.child_axes]
    [('observed', (18, 14)), ('filter', (18, 14)), ('filtered', (18, 14))]
    """
    counts = as_counts(G, weight, nodes, loops=True)
    rows, columns = _sides(G, counts, groups)
    mirrored = not (counts.two_mode or counts.directed)
    observed = _pixels(counts.edges, rows, columns, mirrored)
    links = _links(filtered, rows, columns)
    kept = _pixels(links, rows, columns, mirrored) > 0
    # Cell by cell, since a pixel may also hold counts that were not kept.
    cells = PairSpace((len(rows.place), len(columns.place)), ordered=not mirrored, loops=True)
    left = counts.edges.take(np.isin(cells.keys(*counts.edges[:2]), cells.keys(*links[:2])))
    panels = ax = axes_or_new(ax, size=(11, 3.8))
    if not np.iterable(ax):
        ax.set_axis_off()
        panels = [ax.inset_axes([0.34 * column, 0, 0.32, 1]) for column in range(3)]
    top = np.log1p(observed.max(initial=1))
    pictures = [
        ("observed", np.log1p(observed), "Blues", top),
        ("filter", kept, "gray", 1),
        ("filtered", np.log1p(_pixels(left, rows, columns, mirrored)), "Blues", top),
    ]
    extent = 0, max(len(columns.place), 1), max(len(rows.place), 1), 0
    style = {"extent": extent, "interpolation": "nearest"}
    for panel, (title, image, colours, highest) in zip(panels, pictures, strict=True):
        aspect = "auto" if counts.two_mode else "equal"
        panel.imshow(image, colours, vmin=0, vmax=highest, aspect=aspect, **style)
        for side, line in (rows, panel.axhline), (columns, panel.axvline):
            for border in side.borders[1:-1]:
                line(border, color="tab:orange", linewidth=0.4)
        panel.set(title=title, xticks=[], yticks=[])
        if counts.two_mode:
            panel.set_xticks(*columns.ticks(), size=7, rotation=90)
    panels[0].set_yticks(*rows.ticks(), size=7)
    return ax


class _Side:
    """The rows or the columns, in the order of their groups."""

    def __init__(self, labels: list[Hashable], of: Mapping[Hashable, Any]) -> None:
        self.position, self.members = positions(labels), members_by_name(labels, of)
        self.place = np.argsort([at for group in self.members.values() for at in group])
        self.borders = np.cumsum([0, *map(len, self.members.values())])
        self.pixels = int(np.clip(len(labels), 1, MOST_PIXELS))

    def ticks(self) -> tuple[Any, list[str]]:
        if set(self.members) <= {None}:
            return [], []
        names = [literal("other" if name is None else short(name)) for name in self.members]
        return (self.borders[1:] + self.borders[:-1]) / 2, names

    def pixel(self, nodes: Array) -> Array:
        return self.place[nodes] * self.pixels // max(len(self.place), 1)


def _sides(G: nx.Graph | Biadjacency, counts: Counts, groups: Groups) -> list[_Side]:
    if isinstance(G, Biadjacency):  # whose sides may share labels, and keep attributes apart
        found = group_of_nodes(groups, *(graph_of_rows(side, nx.Graph) for side in (G, G.T)))
    else:
        found = group_of_nodes(groups, G) * 2
    sides = zip((counts.row_nodes, counts.column_nodes), found, strict=True)
    return [_Side([counts.labels[at] for at in nodes], of) for nodes, of in sides]


def _links(filtered: Any, rows: _Side, columns: _Side) -> Edges:
    if isinstance(filtered, nx.Graph):
        pairs = list(filtered.edges())
    else:
        ends = (tables.as_list(tables.column(filtered, end)) for end in ("source", "target"))
        pairs = list(zip(*ends, strict=True))
    cells = np.zeros((2, len(pairs)), int)
    for at, pair in enumerate(pairs):
        u, v = pair if pair[0] in rows.position and pair[1] in columns.position else pair[::-1]
        if u not in rows.position or v not in columns.position:
            raise ValueError(f"filtered has the link {pair!r}, but G has no such pair. Filter G")
        cells[:, at] = rows.position[u], columns.position[v]
    return Edges(cells[0], cells[1], np.ones(len(pairs)))


def _pixels(edges: Edges, rows: _Side, columns: _Side, mirrored: bool) -> Array:
    image = np.zeros((rows.pixels, columns.pixels))
    np.add.at(image, (rows.pixel(edges.sources), columns.pixel(edges.targets)), edges.weights)
    return image + image.T - np.diag(image.diagonal()) if mirrored else image
