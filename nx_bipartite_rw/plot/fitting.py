"""Fit a map's nodes, edges and labels to its Axes, whose size is only known when it is drawn."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.text import Text

from ..support.types import Array
from .placing.labels import place_labels
from .scene import ALL_LABELLED, Scene

BLACK, WHITE = (0, 0, 0, 1), (1, 1, 1, 1)


class Fitter(Artist):
    """It shows nothing, and is drawn first. It only scales sizes, so a user's changes last."""

    axes: Any

    def __init__(self, scene: Scene, dots: list[Any], lines: list[Any], texts: list[Any]) -> None:
        super().__init__()
        self.set(zorder=-np.inf, in_layout=False)
        self.scene, self.dots, self.lines, self.texts = scene, dots, lines, texts
        self.unit = self.width = 1.0
        self.crowded_out: list[Any] = []

    def draw(self, renderer: Any) -> None:
        self.scale()
        self._place_labels(renderer)

    def scale(self) -> None:
        unit = self.scene.unit(self._points(self.axes.bbox.size)[0])
        width = self.scene.line_width(unit)
        for dots in self.dots:
            dots.set_sizes(dots.get_sizes() * (unit / self.unit) ** 2)
            dots.set_linewidth(np.multiply(dots.get_linewidth(), unit / self.unit))
        for lines in self.lines:
            lines.set_linewidth(np.multiply(lines.get_linewidth(), width / self.width))
        self.unit, self.width = unit, width

    def _place_labels(self, renderer: Any) -> None:
        ax, scene = self.axes, self.scene
        for text in self.crowded_out:
            text.set_visible(True)
        pixels = ax.transData.transform(np.column_stack([scene.z.real, scene.z.imag]))
        z, frame = self._points(pixels - ax.bbox.min), self._points(ax.bbox.size)[0]
        shown = [
            at
            for at, (node, text) in enumerate(zip(scene.labelled, self.texts, strict=True))
            if text.axes and text.get_visible() and ax.bbox.contains(*pixels[node])
        ]
        texts, nodes = [self.texts[at] for at in shown], scene.labelled[shown]
        radii = scene.radii * self.unit
        extents = self._points([Text.get_window_extent(text, renderer).size for text in texts])
        offsets = place_labels(
            z, radii, scene.links, nodes, extents + 1 + 1j, frame, scene.required
        )
        self.crowded_out = []
        for text, node, offset, extent in zip(texts, nodes, offsets, extents, strict=True):
            if np.isnan(offset):
                text.set_visible(False)
                self.crowded_out.append(text)
                continue
            text.xyann = offset.real, offset.imag
            gap = np.hypot(*np.maximum(np.abs(text.xyann) - np.array([extent]).view(float) / 2, 0))
            text.arrow_patch.set_visible(len(z) > ALL_LABELLED or gap > radii[node] + 3)
            text.arrow_patch.shrinkB = radii[node]
        if len(scene.labelled) < len(z):
            self._outline(nodes[~np.isnan(offsets)])

    def _outline(self, nodes: Array) -> None:
        """A black rim tells a labelled node from its neighbours."""
        for dots, (_, members, _) in zip(self.dots, self.scene.groups, strict=True):
            rims = np.resize(dots.get_edgecolor(), (len(members), 4))
            rims[np.isin(members, self.scene.labelled)] = WHITE
            rims[np.isin(members, nodes)] = BLACK
            dots.set_edgecolor(rims)

    def _points(self, pixels: Any) -> Any:
        """Pairs of pixels as x + iy in points."""
        return np.reshape(pixels, (-1, 2)) @ [1, 1j] * 72 / self.axes.figure.dpi
