"""Any number of colours that can be told apart on white paper."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ..support.types import Array

# Okabe and Ito's, which colour-blind readers tell apart; their yellow is darkened for the paper.
FIRST = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#e3d534"
GREY = "#c4c4c4"
MOST_COLORS = 500
ALIKE = 0.11  # about as near as any two of the first are
# Small dots are told apart by hue, and least along the axis from blue to yellow.
SALIENCE = 0.7, 1.1, 0.9
# From linear sRGB to the eye's cones, and from their cube roots to Ottosson's Oklab.
TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


def distinct_colors(count: int, used: Sequence[str] = ()) -> list[str]:
    """After the first, each is the farthest from all before it, as Glasbey et al. choose them.

    None is close to one of the ``used`` ones.
    """
    rgb = np.array(list(product(range(0, 256, 15), repeat=3)))
    lab = _perceived(rgb)
    lightness, chroma = lab[:, 0], np.hypot(lab[:, 1], lab[:, 2])
    printable = (lightness > 0.42) & (lightness < 0.87) & (chroma > 0.06) & (chroma < 0.19)
    printable &= lightness + 2 * chroma < 1.1  # or it glows
    rgb, lab = rgb[printable], lab[printable] * SALIENCE
    colors = [x for x in FIRST if all(np.linalg.norm(_place(x) - _place(y)) > ALIKE for y in used)]
    nearest = np.min([np.linalg.norm(lab - _place(x), axis=1) for x in (*colors, *used, GREY)], 0)
    while len(colors) < count:
        best = nearest.argmax()
        colors.append("#" + bytes(rgb[best].tolist()).hex())
        nearest = np.minimum(nearest, np.linalg.norm(lab - lab[best], axis=1))
    return colors[:count]


def _place(color: str) -> Array:
    place: Array = _perceived(np.array(list(bytes.fromhex(color[1:7])))) * SALIENCE
    return place


def _perceived(rgb: Array) -> Array:
    linear = np.where(rgb > 10, ((rgb / 255 + 0.055) / 1.055) ** 2.4, rgb / 255 / 12.92)
    lab: Array = np.cbrt(linear @ np.transpose(TO_CONES)) @ np.transpose(TO_OKLAB)
    return lab
