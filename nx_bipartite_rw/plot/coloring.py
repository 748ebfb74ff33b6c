"""The colours of nodes: one for each group, or a scale for measurements."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..data.adjacency import NUMBER_TYPES, plain
from ..support.extras import require
from ..support.types import Array
from .groups import members_by_name
from .palette import GREY, MOST_COLORS, distinct_colors

Colors: TypeAlias = Mapping[Any, Any] | str | None

MOST_NUMBERED_GROUPS, MOST_IN_LEGEND = 12, 40


class Group(NamedTuple):
    name: str
    members: Array
    color: str


class Scale(NamedTuple):
    """It paints the group that has no name."""

    values: Array  # of every node
    colormap: Any  # Matplotlib's
    name: str


def paint(
    nodes: Sequence[Hashable], of: Mapping[Hashable, Any], colors: Colors, title: str
) -> tuple[list[Group], Scale | None]:
    if not (colors is None or isinstance(colors, str) or hasattr(colors, "keys")):
        raise TypeError("colors must be a dict by group, or the name of a colour map")
    if isinstance(colors, str) or (colors is None and _are_measurements(of.values())):
        return _by_scale(nodes, of, colors or "viridis", title)
    return _by_group(members_by_name(nodes, of), {} if colors is None else dict(colors)), None


def short(value: Any) -> str:
    """A float without an endless tail, or the .0 that a gap gives a column of whole numbers."""
    if not isinstance(value, float | np.floating):
        return str(value)
    text = str(value).removesuffix(".0")
    return text if len(text.partition(".")[2]) < 10 else f"{value:.6g}"


def _are_measurements(values: Collection[Any]) -> bool:
    if not all(isinstance(value, NUMBER_TYPES) for value in values):
        return False
    distinct = np.unique(np.array(list(values), float))
    if (distinct != distinct.round()).any():
        return len(distinct) > MOST_NUMBERED_GROUPS
    # Too many to list, and no mere numbering, such as that of communities.
    return len(distinct) > MOST_IN_LEGEND and not (
        -1 <= distinct[0] <= 1 and distinct[-1] < 2 * len(distinct)
    )


def _by_scale(
    nodes: Sequence[Hashable], of: Mapping[Hashable, Any], name: str, title: str
) -> tuple[list[Group], Scale]:
    colormaps = require("matplotlib", "plot").colormaps
    if name not in colormaps:
        raise ValueError(
            f"colors={name!r} is no colour map of Matplotlib. Name one, such as 'viridis', or pass "
            "a dict by group"
        )
    if not of or not all(isinstance(value, NUMBER_TYPES) for value in of.values()):
        raise ValueError(f"colors={name!r} is a scale, so groups must give the nodes numbers")
    values = np.array([of.get(node, np.nan) for node in nodes], float)
    # No scale reaches infinity, so its nodes stand apart.
    kinds = {
        "": (np.isfinite(values), ""),
        "−∞": (values == -np.inf, "#000000"),
        "∞": (values == np.inf, "#ff00ff"),
        "no value": (np.isnan(values), GREY),
    }
    groups = [
        Group(kind, np.flatnonzero(x), color) for kind, (x, color) in kinds.items() if x.any()
    ]
    return groups, Scale(values, colormaps[name], title)


def _by_group(members: Mapping[Any, Array], colors: Mapping[Any, Any]) -> list[Group]:
    """Each group in a colour of its own. If those run out, the smallest groups count as none."""
    names = [name for name in members if name is not None]
    if colors and not any(name in colors for name in names):  # one dict may serve several maps
        raise ValueError(f"colors names none of the groups, which are {names[:20]}")
    if not names:
        return [Group("", nodes, distinct_colors(1)[0]) for nodes in members.values()]
    color = {name: _as_hex(name, colors[name]) for name in names if name in colors}
    free = [name for name in names if name not in color]
    largest = set(sorted(free, key=lambda name: -len(members[name]))[:MOST_COLORS])
    palette = distinct_colors(len(largest), tuple(color.values()))
    color.update(zip(filter(largest.__contains__, free), palette, strict=True))
    uses = Counter(map(short, names))  # 1 and "1" are two groups
    groups = [
        Group(
            short(name) if uses[short(name)] == 1 else repr(plain(name)), members[name], color[name]
        )
        for name in names
        if name in color
    ]
    rest = [nodes for name, nodes in members.items() if name not in color]
    name = "no group" if "other" in map(str.lower, uses) else "other"
    return groups + ([Group(name, np.concatenate(rest), GREY)] if rest else [])


def _as_hex(name: Any, color: Any) -> str:
    """Plotly knows other names than Matplotlib, and reads a tuple as a colour for each node."""
    try:
        return str(require("matplotlib.colors", "plot").to_hex(color, keep_alpha=True))
    except ValueError:
        raise ValueError(
            f"colors gives the group {name!r} the colour {color!r}. Give it one that Matplotlib "
            "knows, such as 'teal' or '#008080'"
        ) from None
