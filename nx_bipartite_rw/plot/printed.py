"""A map for print, with Matplotlib."""

import textwrap
from typing import Any

import networkx as nx
import numpy as np

from ..support.docstrings import documented
from ..support.extras import require
from ..support.seeds import Seed
from ..support.sparse import Edges
from .axes import axes_or_new, literal
from .coloring import MOST_IN_LEGEND, Colors
from .groups import Groups
from .measures import Positions, Sizes
from .palette import GREY
from .scene import (
    ALL_LABELLED,
    AVOIDED_COLOR,
    AVOIDED_NAME,
    EDGE_COLOR,
    LEGEND_LINE,
    Labels,
    Scene,
    compose,
)
from .texts import DRAWING

PAGE = 7.2, 5.4  # inches: the width of a journal's page
FONT_SIZE = 7


@documented(DRAWING)
def network_map(
    G: nx.Graph,
    *,
    groups: Groups = None,
    colors: Colors = None,
    labels: Labels = None,
    label_count: int | None = None,
    size: Sizes = None,
    weight: str | None = "weight",
    pos: Positions = None,
    seed: Seed = 0,
    ax: Any = None,
) -> Any:
    """Draw a map or a backbone, with its legend below.

    Nodes, edges and labels are fitted each time that the figure is drawn, so a title or another
    size makes no labels overlap. Only labels that were asked for, and find no room, can. The
    cost is that of :func:`layout`. The legend names the 40 largest groups.

    Parameters
    ----------
    $map
    $groups
    $labels
    $size
    $pos
    $seed
    $ax

    Returns
    -------
    $axes

    See Also
    --------
    nx_bipartite_rw.network_map : Thin a projection first.
    interactive_map, layout

    Examples
    --------
    >>> ax = brw.plot.network_map(nx.karate_club_graph(), groups="club", labels=[0, 33])
    >>> [text.get_text() for text in ax.get_legend().get_texts() + list(ax.texts)]
    ['Mr. Hi', 'Officer', '33', '0']
    """
    require("matplotlib", "plot")
    scene = compose(G, groups, colors, labels, label_count, size, weight, pos, seed)
    new, ax = ax is None, axes_or_new(ax, PAGE)
    draw(scene, ax, new)
    return ax


def draw(scene: Scene, ax: Any, own_figure: bool) -> None:
    from .fitting import Fitter  # it needs Matplotlib

    ax.set_axis_off()
    if own_figure:  # about where its layout will put it, so that the legend can be fitted
        _move(ax, [0.02, 0.02, 0.96, 0.96])
    lines = [_lines(scene, scene.links, ax, color=EDGE_COLOR, zorder=1.1)]
    dots = []
    for name, members, color in scene.groups:
        z = scene.z[members]
        style: dict[str, Any] = {"edgecolors": "white", "linewidths": 0.035, "zorder": 2}
        areas, scale = (2 * scene.radii[members]) ** 2, None if name else scene.scale
        style |= {"c": scale.values[members], "cmap": scale.colormap} if scale else {"color": color}
        dots.append(ax.scatter(z.real, z.imag, areas, label=literal(name), **style))
        if scale:
            bar = ax.figure.colorbar(dots[-1], ax=ax, shrink=0.5, fraction=0.04, pad=0.01)
            bar.set_label(literal(scale.name), size=FONT_SIZE + 1)
            bar.ax.tick_params(labelsize=FONT_SIZE)
    if len(scene.avoided.weights):
        lines.append(_lines(scene, scene.avoided, ax, color=AVOIDED_COLOR, label=AVOIDED_NAME))
    _legend(scene, ax, dots, lines[1:], own_figure)
    corners = scene.limits(ax.bbox.width / ax.bbox.height)
    ax.update_datalim([(corner.real, corner.imag) for corner in corners])
    ax.margins(0)
    texts = [_label(scene, node, ax) for node in scene.labelled]
    ax.add_artist(Fitter(scene, dots, lines, texts)).scale()


def _lines(scene: Scene, edges: Edges, ax: Any, **style: Any) -> Any:
    ends = np.column_stack([scene.z[edges.sources], scene.z[edges.targets]])
    lines = require("matplotlib.collections", "plot").LineCollection(
        ends.view(float).reshape(-1, 2, 2),
        linewidths=edges.weights if len(ends) else 1,
        alpha=scene.opacity(edges),
        **{"zorder": 1} | style,
    )
    return ax.add_collection(lines)


def _label(scene: Scene, node: int, ax: Any) -> Any:
    leader = {"arrowstyle": "-", "linewidth": 0.5, "color": "black", "shrinkA": 0, "shrinkB": 0}
    return ax.annotate(
        literal(scene.label(node)),
        (scene.z[node].real, scene.z[node].imag),
        (0, 0),
        textcoords="offset points",
        ha="center",
        va="center",
        size=FONT_SIZE + (1 if len(scene.z) <= ALL_LABELLED else -1),
        color="black",
        linespacing=1,
        bbox={"boxstyle": "round,pad=0.12", "facecolor": "white", "linewidth": 0, "alpha": 0.75},
        arrowprops=leader,
        in_layout=False,
    )


def _legend(scene: Scene, ax: Any, dots: list[Any], lines: list[Any], own_figure: bool) -> None:
    """In as many columns as fit below the map."""
    named = [at for at, group in enumerate(scene.groups) if group.name]
    named.sort(key=lambda at: (scene.groups[at].color != GREY, -len(scene.groups[at].members)))
    listed = sorted(named[:MOST_IN_LEGEND])
    handles = [dots[at] for at in listed] + lines
    if not handles:
        return
    names = ["\n".join(textwrap.wrap(scene.groups[at].name, LEGEND_LINE)) for at in listed]
    names = [*map(literal, names), *[AVOIDED_NAME] * len(lines)]
    if len(named) > len(listed):
        handles.append(require("matplotlib.lines", "plot").Line2D([], [], linestyle=""))
        names.append(f"and {len(named) - len(listed):,} more groups")
    style = {"frameon": False, "fontsize": FONT_SIZE, "handletextpad": 0.2}
    style |= {"columnspacing": 1.2, "labelspacing": 0.35, "borderaxespad": 0.2}

    def legend(columns: int) -> Any:
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": columns}
        return ax.legend(handles, names, scatteryoffsets=[0.5], **place, **style)

    widths = np.array([text.get_window_extent().width for text in legend(1).get_texts()])
    widths *= 1.06  # text is wider at some resolutions
    widths += 3.4 * FONT_SIZE * ax.figure.dpi / 72  # the handle and the gaps
    for rows in range(1, len(handles) + 1):
        columns = np.array_split(widths, -(-len(handles) // rows))
        if sum(map(max, columns)) <= ax.bbox.width:
            break
    made = legend(len(columns))
    for handle in made.legend_handles[: len(listed)]:
        handle.set(sizes=[32], linewidth=0)
    for handle in made.legend_handles[len(listed) :]:
        handle.set(linewidth=1, alpha=1)
    height = made.get_window_extent().height
    if own_figure:
        ax.figure.set_figheight(PAGE[1] + height / ax.figure.dpi)
    elif ax.figure.figure.get_layout_engine() is None:  # nothing else would make room
        left, bottom, wide, tall = ax.get_position().bounds
        taken = tall * min(height / ax.bbox.height, 0.5)
        _move(ax, [left, bottom + taken, wide, tall - taken])


def _move(ax: Any, bounds: list[float]) -> None:
    ax.set_position(bounds)
    ax.set_in_layout(True)  # which set_position turns off
