"""Pictures, with Matplotlib (the ``plot`` extra). Each takes ``ax=`` and returns it.

Curves take one result or a dict of them, whose keys go in the legend.
"""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path

from ..data.adjacency import positions, read_edges
from ..evaluation.graphs.observed_links import ProjectionScore
from ..evaluation.graphs.recommendation import RecommendationScore
from ..support.arrays import slices
from ..support.extras import require
from ..support.seeds import Seed, generator
from ..support.types import Array

__all__ = [
    "degree_distributions",
    "filter_matrices",
    "hit_rate_curves",
    "network_map",
    "path_lengths",
    "ranking_curves",
    "roc_curves",
]

Groups = str | Mapping[Hashable, Hashable] | None
MOST_PIXELS = 600


def roc_curves(scores: ProjectionScore | Mapping[str, ProjectionScore], *, ax: Any = None) -> Any:
    """ROC curves from :func:`~nx_bipartite_rw.evaluate_projection`, with their areas."""
    ax = _axes(ax)
    ax.plot([0, 1], [0, 1], color="0.75", linestyle=":", linewidth=1)
    for style, score in _styled(scores):
        style["label"] = f"{style['label']} AUC {score.auc:.3f}".strip()
        ax.plot(score.fpr, score.tpr, **style)
    return _finish(ax, "false positive rate", "true positive rate")


def ranking_curves(
    scores: RecommendationScore | Mapping[str, RecommendationScore], *, ax: Any = None
) -> Any:
    """The position r of each hidden edge, in rising order. Lower is better."""
    ax = _axes(ax)
    for style, score in _styled(scores):
        ax.plot(np.arange(len(score.positions)) + 1, np.sort(score.positions), **style)
    return _finish(ax, "hidden edges, best ranked first", "position r")


def hit_rate_curves(
    scores: RecommendationScore | Mapping[str, RecommendationScore],
    *,
    longest: int | None = None,
    ax: Any = None,
) -> Any:
    """The hit rate against the length of the list, up to ``longest``. Higher is better."""
    ax = _axes(ax)
    for style, score in _styled(scores):
        lengths = np.unique(np.linspace(0, longest or np.ceil(score.ranks.max()), 500).astype(int))
        ax.plot(lengths, [score.hit_rate[length] for length in lengths], **style)
    return _finish(ax, "length of the list", "hit rate")


def path_lengths(graphs: nx.Graph | Mapping[str, nx.Graph], *, ax: Any = None) -> Any:
    """How many pairs of nodes lie at each distance, in steps. It takes time nodes × edges."""
    ax = _axes(ax)
    for style, G in _styled(graphs):
        edges, _ = read_edges(G, positions(G), None)
        A, counts = edges.to_csr((len(G), len(G))), np.zeros(len(G) + 1)
        for part in slices(len(G), max(1, (1 << 22) // max(len(G), 1))):
            steps = shortest_path(
                A, directed=False, unweighted=True, indices=np.arange(len(G))[part]
            )
            counts += np.bincount(steps[np.isfinite(steps)].astype(int), minlength=len(counts))
        pairs = np.trim_zeros(counts[1:] / 2, "b")
        ax.plot(np.arange(len(pairs)) + 1, pairs, marker=".", **style)
    return _finish(ax, "length of the shortest path", "pairs of nodes")


def degree_distributions(graphs: nx.Graph | Mapping[str, nx.Graph], *, ax: Any = None) -> Any:
    """The share of nodes with at least each degree, on logarithmic axes."""
    ax = _axes(ax)
    for style, G in _styled(graphs):
        degrees = np.sort([degree for _, degree in G.degree])
        distinct = np.unique(degrees[degrees > 0])
        if len(distinct):
            ax.loglog(distinct, 1 - degrees.searchsorted(distinct) / len(G), marker=".", **style)
    return _finish(ax, "degree k", "share of nodes with degree ≥ k")


def network_map(
    G: nx.Graph,
    *,
    groups: Groups = None,
    pos: Mapping[Hashable, Any] | None = None,
    labels: bool | None = None,
    seed: Seed = 0,
    ax: Any = None,
) -> Any:
    """Draw a map or a backbone, with nodes sized by degree and coloured by ``groups``.

    ``groups`` is a node attribute's name or ``{node: label}``. Without ``pos`` a spring layout is
    drawn from ``seed``. Up to 40 nodes are labelled by default. Edges of ``sign`` −1 are red.
    """
    ax = _axes(ax)
    edges = [(u, v, data.get("sign", 1)) for u, v, data in G.edges(data=True)]
    if pos is None:
        pulling = nx.empty_graph(G)
        pulling.add_edges_from((u, v) for u, v, sign in edges if sign != -1)
        pos = _layout(pulling, generator(seed))
    lines = require("matplotlib.collections", "plot").LineCollection(
        [(pos[u], pos[v]) for u, v, _ in edges],
        colors=["tab:red" if sign == -1 else "0.45" for *_, sign in edges],
        linewidths=0.7,
        alpha=float(np.clip(12 / np.sqrt(len(edges) + 1), 0.08, 0.8)),
        zorder=1,
    )
    ax.add_collection(lines)
    degree = dict(G.degree)
    largest, unit = max([1, *degree.values()]), min(120, 4000 / (len(G) + 1) + 6)
    for name, members in _members(G, groups).items():
        sizes = [unit * (0.4 + degree[node] / largest) for node in members]
        points = np.transpose([pos[node] for node in members])
        ax.scatter(
            *points, s=sizes, label=_text(name), edgecolors="white", linewidths=0.5, zorder=2
        )
    for node in G if (len(G) <= 40 if labels is None else labels) else ():
        ax.annotate(_text(node), pos[node], (0, 7), textcoords="offset points", ha="center", size=7)
    ax.set_axis_off()
    return _finish(ax, "", "")


def filter_matrices(
    G: nx.Graph,
    filtered: nx.Graph,
    *,
    groups: Groups = None,
    weight: str | None = "weight",
    ax: Any = None,
) -> Any:
    """Three matrices, ordered by ``groups``: the counts of G, the filter, and what it leaves.

    In the filter, white cells are significant. ``ax`` is one wide Axes to divide, or three.
    Beyond 600 nodes, a pixel adds up neighbouring cells.
    """
    ax = _axes(ax, size=(11, 3.8))
    panels = ax
    if not np.iterable(ax):
        ax.set_axis_off()
        panels = [ax.inset_axes([0.34 * column, 0, 0.32, 1]) for column in range(3)]
    members = _members(G, groups)
    position = positions(node for nodes in members.values() for node in nodes)
    observed, kept = _pixels(G, position, weight), _pixels(filtered, position, None) > 0
    top = np.log1p(observed.max(initial=1))
    pictures = [
        ("observed", np.log1p(observed), "Blues", top),
        ("filter", kept, "gray", 1),
        ("filtered", np.log1p(observed * kept), "Blues", top),
    ]
    ends = np.cumsum([0, *map(len, members.values())])
    for panel, (title, image, colours, highest) in zip(panels, pictures, strict=True):
        extent = 0, max(len(G), 1), max(len(G), 1), 0
        panel.imshow(image, colours, vmin=0, vmax=highest, extent=extent, interpolation="nearest")
        for end in ends[1:-1]:
            panel.axhline(end, color="tab:orange", linewidth=0.4)
            panel.axvline(end, color="tab:orange", linewidth=0.4)
        panel.set(title=title, xticks=[], yticks=[])
    if groups is not None:
        panels[0].set_yticks((ends[1:] + ends[:-1]) / 2, list(map(_text, members)), size=7)
    return ax


def _layout(G: nx.Graph, rng: np.random.Generator) -> dict[Hashable, Array]:
    """A spring layout for each component, shelved by size: one for all would fling them apart."""
    position = positions(G)
    parts = sorted(nx.connected_components(G), key=len, reverse=True)
    width = 1.25 * np.sqrt(len(G))
    pos: dict[Hashable, Array] = {}
    x = y = height = 0.0
    for nodes in parts:
        side = np.sqrt(len(nodes))
        if x + side > width:
            x, y, height = 0, y - height, 0
        part = nx.empty_graph(sorted(nodes, key=position.__getitem__))
        part.add_edges_from(G.edges(part))
        place = {"center": (x + side / 2, y - side / 2), "scale": 0.45 * side}
        pos |= nx.spring_layout(part, iterations=200, seed=int(rng.integers(2**31)), **place)
        x, height = x + side, max(height, side)
    return pos


def _pixels(G: nx.Graph, position: Mapping[Hashable, int], weight: str | None) -> Array:
    (u, v, weights), _ = read_edges(G, position, weight)
    side = int(np.clip(len(position), 1, MOST_PIXELS))
    image = np.zeros((side, side))
    np.add.at(image, tuple(np.array([u, v], int) * side // max(len(position), 1)), weights)
    return image if G.is_directed() else image + image.T - np.diag(image.diagonal())


def _members(G: nx.Graph, groups: Groups) -> dict[Hashable, list[Hashable]]:
    of = nx.get_node_attributes(G, groups) if isinstance(groups, str) else groups
    if of is not None and len(G) and not any(node in of for node in G):
        raise ValueError("groups gives no node a label. Name a node attribute, or pass a dict")
    members: dict[Hashable, list[Hashable]] = {}
    for node in G:
        members.setdefault("" if of is None else of.get(node, "other"), []).append(node)
    return dict(sorted(members.items(), key=lambda group: str(group[0])))


def _axes(ax: Any, size: tuple[float, float] = (5.5, 4.2)) -> Any:
    if ax is not None:
        return ax
    return require("matplotlib.pyplot", "plot").subplots(figsize=size, layout="constrained")[1]


def _styled(results: Any) -> Iterator[tuple[dict[str, Any], Any]]:
    named = results if isinstance(results, Mapping) else {"": results}
    for number, (name, result) in enumerate(named.items()):
        yield {"label": _text(name), "linestyle": "--" if number >= 10 else "-"}, result


def _text(label: object) -> str:
    return str(label).replace("$", r"\$")  # or Matplotlib reads it as a formula


def _finish(ax: Any, x: str, y: str) -> Any:
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    if ax.get_legend_handles_labels()[1]:
        ax.legend(frameon=False, fontsize="small")
    return ax
