"""A map to explore in a browser or a notebook, with Plotly."""

import html
import os
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from ..support.docstrings import documented
from ..support.extras import require
from ..support.seeds import Seed
from ..support.sparse import Edges
from .coloring import Colors, short
from .groups import Groups
from .measures import Positions, Sizes, degrees_of
from .palette import GREY
from .placing.labels import place_labels
from .scene import (
    AVOIDED_COLOR,
    AVOIDED_NAME,
    EDGE_COLOR,
    LEGEND_LINE,
    Labels,
    Scene,
    compose,
    printable,
)
from .texts import DRAWING

FRAME = 960 + 720j  # pixels, for which sizes and labels are chosen
FONT_SIZE = 11
MOST_WITHOUT_WEBGL = 5000
WIDTH_STEP = 0.25  # a trace has one width
CONFIG = {
    "scrollZoom": True,
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d"],
}


@documented(DRAWING)
def interactive_map(
    G: nx.Graph,
    path: str | os.PathLike[str] | None = None,
    *,
    groups: Groups = None,
    colors: Colors = None,
    labels: Labels = None,
    label_count: int | None = None,
    size: Sizes = None,
    weight: str | None = "weight",
    pos: Positions = None,
    seed: Seed = 0,
) -> Any:
    """The picture of :func:`network_map`, with zoom, and each node's attributes on hover.

    A click in the legend hides a group. Names and attributes stay text, whatever markup they
    hold. The cost is that of :func:`layout`. Beyond 5,000 nodes the browser needs WebGL.

    Parameters
    ----------
    $map
    path : str or path-like, optional
        An HTML file to write. It holds Plotly's script, about 5 MB, so it needs no network. It
        also holds every attribute of every node.
    $groups
    $labels
    $size
    $pos
    $seed

    Returns
    -------
    plotly.graph_objects.Figure
        A notebook shows it.

    See Also
    --------
    network_map, layout

    Examples
    --------
    >>> figure = brw.plot.interactive_map(nx.karate_club_graph(), groups="club")
    >>> figure.data[-1].hovertext[-1]
    '<b>33</b><br>club: Officer<br>17 links'
    """
    require("plotly", "plot")
    if path is not None and Path(path).suffix.lower() in (".svg", ".png", ".pdf"):
        raise ValueError(f"{str(path)!r} would hold HTML. End it in .html, or use plot.network_map")
    scene = compose(G, groups, colors, labels, label_count, size, weight, pos, seed)
    figure = plotly_figure(scene, G)
    if path is not None:
        Path(path).write_bytes(page(figure))
    return figure


def page(figure: Any) -> bytes:
    text: str = figure.to_html(CONFIG, include_plotlyjs=True, div_id="map")
    return text.encode()


def plotly_figure(scene: Scene, G: nx.Graph) -> Any:
    unit = scene.unit(FRAME * 0.75) / 0.75  # a pixel is three quarters of a point
    low, high = scene.limits(FRAME.real / FRAME.imag)
    labels = dict(_labels(scene, unit, low, high))
    outlined = list(labels) if len(scene.labelled) < len(G) else []
    traces = [
        *_lines(scene, scene.avoided, unit, AVOIDED_COLOR, AVOIDED_NAME),
        *_lines(scene, scene.links, unit, EDGE_COLOR, ""),
        *_dots(scene, unit, list(_descriptions(scene, G)), outlined),
    ]
    kind = "scatter" if len(G) <= MOST_WITHOUT_WEBGL else "scattergl"
    layout = {
        "template": "none",
        "xaxis": {"visible": False, "range": [low.real, high.real]},
        "yaxis": {"visible": False, "range": [low.imag, high.imag]},
        "annotations": list(labels.values()),
        "legend": {"itemsizing": "constant", "y": 0.5, "font": {"size": FONT_SIZE + 1}},
        "margin": dict.fromkeys("lrtb", 10),
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "align": "left"},
        "dragmode": "pan",
    }
    data = [{"type": kind, "showlegend": bool(trace["name"]), **trace} for trace in traces]
    return require("plotly.graph_objects", "plot").Figure(data, layout)


def _lines(scene: Scene, edges: Edges, unit: float, color: str, name: str) -> Iterator[Any]:
    steps = np.round(edges.weights / WIDTH_STEP)
    for step in np.unique(steps):
        u, v, _ = edges.take(steps == step)
        gaps = np.full(len(u), complex(np.nan, np.nan))
        z = np.column_stack([scene.z[u], scene.z[v], gaps]).ravel()
        line = {"color": color, "width": step * WIDTH_STEP * scene.line_width(unit)}
        style = {"mode": "lines", "line": line, "opacity": scene.opacity(edges)}
        yield {"x": z.real, "y": z.imag, "name": name, "hoverinfo": "skip", **style}


def _dots(scene: Scene, unit: float, descriptions: list[str], outlined: list[int]) -> Iterator[Any]:
    for name, members, color in scene.groups:
        marker: dict[str, Any] = {"size": 2 * unit * scene.radii[members], "opacity": 1}
        rims = np.where(np.isin(members, outlined), "black", "white")
        marker["line"] = {"color": rims.tolist(), "width": 0.035 * unit}
        if scene.scale and not name:
            values, colormap, title = scene.scale
            bar = {"len": 0.4, "y": 0.75, "thickness": 15, "title": _literal(title)}
            steps = list(map(_css, colormap(np.linspace(0, 1, 64))))
            marker |= {"color": values[members], "colorscale": steps, "colorbar": bar}
        else:
            marker["color"] = _css(color)
        z, texts = scene.z[members], [descriptions[at] for at in members]
        style = {"mode": "markers", "marker": marker, "hoverinfo": "text", "hovertext": texts}
        yield {"x": z.real, "y": z.imag, "name": _wrapped(name, LEGEND_LINE), **style}


def _labels(scene: Scene, unit: float, low: complex, high: complex) -> Iterator[Any]:
    texts, span = [scene.label(node).split("\n") for node in scene.labelled], high - low
    z = (scene.z - low).real / span.real * FRAME.real
    z = z + 1j * (scene.z - low).imag / span.imag * FRAME.imag
    # Only the browser knows its font, so sizes are estimates.
    sizes = [complex(0.58 * max(map(len, lines)) + 0.5, 1.3 * len(lines) + 0.3) for lines in texts]
    extents = FONT_SIZE * np.array(sizes, complex)
    radii = unit * scene.radii
    offsets = place_labels(z, radii, scene.links, scene.labelled, extents, FRAME, scene.required)
    font = {"size": FONT_SIZE, "color": "black", "family": "Arial, sans-serif"}
    style = {"font": font, "bgcolor": "rgba(255,255,255,0.8)", "borderpad": 0}
    style |= {"arrowhead": 0, "arrowwidth": 1, "arrowcolor": "black"}
    for node, lines, offset in zip(scene.labelled, texts, offsets, strict=True):
        if not np.isnan(offset):
            point = scene.z[node]
            place = {"x": point.real, "y": point.imag, "ax": offset.real, "ay": -offset.imag}
            yield node, {"text": "<br>".join(map(_literal, lines)), **place, **style}


def _descriptions(scene: Scene, G: nx.Graph) -> Iterator[str]:
    degrees = degrees_of(scene.links, len(G))
    group = {at: name for name, members, color in scene.groups if color != GREY for at in members}
    for at, (node, data) in enumerate(G.nodes(data=True)):
        name, degree = scene.names[at], degrees[at]
        facts = [f"{key}: {short(value)}" for key, value in data.items()]
        color = short(scene.scale.values[at]) if scene.scale and at in group else group.get(at)
        if color and color not in map(printable, map(short, data.values())):
            facts.append(f"colour: {color}")
        if name != printable(node):
            facts.insert(0, str(node))
        facts.append(f"{degree:,} link{'s' * int(degree != 1)}")
        lines = (line for fact in facts for line in textwrap.wrap(fact, 60, max_lines=4))
        yield "<br>".join([f"<b>{_literal(name)}</b>", *map(_literal, lines)])


def _css(color: Any) -> str:
    *rgb, alpha = require("matplotlib.colors", "plot").to_rgba(color)
    return f"rgba({','.join(str(round(255 * share)) for share in rgb)},{alpha:.3f})"


def _wrapped(text: str, width: int) -> str:
    return "<br>".join(map(_literal, textwrap.wrap(text, width)))


def _literal(text: str) -> str:
    """Plotly reads tags and entities, and in a notebook a formula between dollars."""
    return html.escape(printable(text), quote=False).replace("$", "&#36;")
