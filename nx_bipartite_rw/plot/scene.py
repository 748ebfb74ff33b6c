"""What a map shows, whichever library draws it."""

import re
import textwrap
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import networkx as nx
import numpy as np
from scipy.spatial import KDTree

from ..data.adjacency import check_graph, positions
from ..data.subsets import chosen_positions
from ..support.checks import check_whole
from ..support.memory import require_room
from ..support.seeds import Seed, generator, whole_seed
from ..support.sparse import Edges
from ..support.types import Array
from . import groups as grouping
from . import measures
from .coloring import Colors, Group, Scale, paint, short
from .groups import Groups
from .measures import Positions, Sizes
from .palette import GREY
from .placing.components import place_nodes
from .placing.labels import MOST_SEARCHED, prominent

Labels: TypeAlias = bool | str | Mapping[Any, Any] | Iterable[Hashable] | None

MOST_NODES = 200_000
BYTES_PER_NODE, BYTES_PER_EDGE = 8000, 900
ALL_LABELLED, USUAL_LABELS = 40, 30
LINE, LEGEND_LINE = 22, 48  # characters
COMMUNITIES = "communities"
RADIUS, CLEARANCE = 0.19, 0.11  # of an average node, in units: see Scene.unit
WIDEST_UNIT = 28  # in points; beyond it, a few nodes would be blots
EDGE_COLOR, AVOIDED_COLOR, AVOIDED_NAME = "#505050", "#d62728", "less than by chance"
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Scene:
    z: Array  # x + iy of each node
    radii: Array  # in units: see ``unit``
    links: Edges  # weakest first; its weights are relative widths, about 1
    avoided: Edges
    groups: list[Group]
    scale: Scale | None
    names: list[str]
    labelled: Array  # most prominent first
    required: bool  # whether the labels must all show

    def unit(self, frame: complex) -> float:
        """The side of a node's share of a frame of width + i height, in points.

        It is less where the nodes would touch, but given positions may coincide.
        """
        share = np.sqrt(frame.real * frame.imag / max(len(self.z), 1))
        low, high = self.limits(frame.real / frame.imag)
        scale = min(frame.real / (high - low).real, frame.imag / (high - low).imag)
        return float(min(np.clip(scale * self._spacing, share / 3, share), WIDEST_UNIT))

    @cached_property
    def _spacing(self) -> float:
        """The unit, in the measure of ``z``, at which nearly all nodes keep their clearance."""
        if len(self.z) < 2:
            return np.inf
        points = np.column_stack([self.z.real, self.z.imag])
        apart, nearest = (x[:, 0] for x in KDTree(points).query(points, [2]))
        return float(np.quantile(apart / (self.radii + self.radii[nearest] + 1.5 * CLEARANCE), 0.1))

    @staticmethod
    def line_width(unit: float) -> float:
        return 0.05 * unit + 0.05

    def opacity(self, edges: Edges) -> float:
        """Edges fade as they fill the page, so that they never hide the nodes."""
        low, high = self.limits(1)
        length = np.abs(self.z[edges.sources] - self.z[edges.targets]).sum() / abs(high - low)
        return float(np.clip(0.7 * (np.sqrt(len(self.z)) / (length + 1e-9)) ** 0.6, 0.05, 0.65))

    def limits(self, aspect: float) -> tuple[complex, complex]:
        """Opposite corners of what to show in a frame, which may stretch the map by a half."""
        points = np.array([self.z.real, self.z.imag]) if len(self.z) else np.zeros((2, 1))
        middle, (wide, tall) = (points.min(axis=1) + points.max(axis=1)) / 2, np.ptp(points, axis=1)
        half = complex(max(wide, tall * aspect / 1.5), max(tall, wide / aspect / 1.5)) / 2 or 1 + 1j
        half *= 1.03 + 0.5 / np.sqrt(len(self.z) + 1)
        return complex(*middle) - half, complex(*middle) + half

    def label(self, node: int) -> str:
        """The node's name on up to four short lines."""
        return "\n".join(textwrap.wrap(self.names[node], LINE, max_lines=4, placeholder="…"))


def compose(
    G: nx.Graph,
    groups: Groups = None,
    colors: Colors = None,
    labels: Labels = None,
    label_count: int | None = None,
    size: Sizes = None,
    weight: str | None = "weight",
    pos: Positions = None,
    seed: Seed = 0,
) -> Scene:
    """Every option is checked before the layout starts."""
    _check_size(G)
    if label_count is None:
        label_count = len(G) if len(G) <= ALL_LABELLED else USUAL_LABELS
    label_count, seed = check_whole("label_count", label_count, 0), whole_seed(seed)
    weighted, avoided = measures.signed_edges(G, weight)
    links = weighted._replace(weights=measures.widths(weighted.weights))
    # Without links, nodes would stand in rows, and a red edge would run through many of them.
    shaping = links if len(links.weights) else avoided
    areas = measures.areas(G, shaping, size)
    strengths = np.bincount(np.concatenate(shaping[:2]), np.tile(shaping.weights, 2), len(G))
    ranking = np.lexsort((-strengths, -areas))
    names, chosen = _labels(G, labels)
    if isinstance(groups, str) and groups == COMMUNITIES and not nx.get_node_attributes(G, groups):
        of: dict[Hashable, Any] = grouping.communities(weighted, list(G), names, ranking, seed)
    else:
        of = grouping.group_of_nodes(groups, G)[0]
    colored, scale = paint(
        list(G), of, colors, printable(groups) if isinstance(groups, str) else ""
    )
    colored = [group._replace(name=printable(group.name)) for group in colored]
    radii = RADIUS * np.sqrt(areas)
    if pos is None:
        z = place_nodes(shaping, radii + CLEARANCE, generator(seed))
    else:
        z = measures.places(G, pos)
    required = chosen is not None or label_count >= len(G)
    if required:
        labelled = ranking if chosen is None else ranking[np.isin(ranking, chosen)]
    else:
        named = [group.members for group in colored if group.color != GREY]
        lengths = np.maximum(np.fromiter(map(len, names), float) / LINE, 1)
        handy = np.lexsort((-strengths, -areas / lengths))
        labelled = prominent(z, ranking, handy, named, min(label_count, MOST_SEARCHED))
    return Scene(z, radii, links, avoided, colored, scale, names, labelled, required)


def printable(value: object) -> str:
    """Control characters have no glyph, and would break an SVG file."""
    return UNPRINTABLE.sub(" ", str(value))


def _check_size(G: nx.Graph) -> None:
    check_graph("G", G)
    if len(G) > MOST_NODES:
        raise ValueError(
            f"a map can show {MOST_NODES:,} nodes, not {len(G):,}. Draw a part, such as the "
            "largest component or the nodes of highest degree"
        )
    edges = G.number_of_edges()
    needed = BYTES_PER_NODE * len(G) + BYTES_PER_EDGE * edges
    require_room(needed, f"drawing {edges:,} edges", "Thin it with nx_bipartite_rw.network_map")


def _labels(G: nx.Graph, labels: Any) -> tuple[list[str], Array | None]:
    """The text of every node, and the positions of those that were asked for, if any were."""
    texts: Mapping[Hashable, Any] = {}
    chosen = None
    if (by_node := grouping.as_dict(labels)) is not None:
        labels = by_node or []
    if isinstance(labels, str | dict):
        texts = grouping.node_values("labels", labels, G)[0]
        labels = None if isinstance(labels, str) else list(texts)
    if isinstance(labels, bool | np.bool_):
        chosen = np.arange(len(G) * bool(labels))
    elif isinstance(labels, int):
        raise TypeError(f"labels={labels} is unclear. Pass label_count={labels}, or [{labels}]")
    elif labels is not None:
        chosen = chosen_positions("labels", labels, positions(G), "G")
    return [printable(short(texts[node]) if node in texts else node) for node in G], chosen
