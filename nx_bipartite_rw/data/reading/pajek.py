"""Pajek's .net files, whose two-mode form NetworkX does not read."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...support.sparse import Edges
from ..cells import Cells
from .graph_files import numbered, refuse_columns
from .options import Options

VERTEX = re.compile(r'(\d+)(?:\s+(?:"([^"]*)"|([^"\s]\S*)))?(\s.*)?')
LINKS = "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix"


@dataclass
class _Network:
    labels: list[Hashable] = field(default_factory=list)
    first_side: int = 0  # of a two-mode network
    section: str = ""
    link_sections: set[str] = field(default_factory=set)
    links: list[tuple[int, int, float]] = field(default_factory=list)
    matrix: list[float] = field(default_factory=list)

    def read(self, line: str) -> None:
        words = line.split()
        if line.startswith("*"):
            self._begin(words[0].lower(), words[1:])
        elif self.section == "*vertices" and (vertex := VERTEX.fullmatch(line)):
            self.labels[self._position(vertex[1])] = vertex[2] or vertex[3] or vertex[1]
        elif self.section == "*matrix":
            self.matrix += map(_weight, words)
        elif self.section in ("*edgeslist", "*arcslist"):
            for other in words[1:]:
                self._link(words[0], other, 1)
        elif self.section in ("*edges", "*arcs") and len(words) > 1:
            valued = len(words) > 2 and not words[2].isalpha()  # a word starts drawing options
            self._link(words[0], words[1], _weight(words[2]) if valued else 1)
        else:
            raise ValueError("it is neither a vertex nor a link")

    def _begin(self, section: str, words: list[str]) -> None:
        if section == "*vertices" and not self.labels and words:
            self.labels = numbered(int(words[0]))
            self.first_side = int(words[1]) if words[1:] else 0
            if not 0 <= self.first_side < len(self.labels):
                raise ValueError("the first side must be smaller than the whole")
        elif section in LINKS and self.labels:
            if words and self.link_sections:
                raise ValueError("a second relation starts. Save each as a file of its own")
        elif section != "*network" or self.labels:
            raise ValueError("only one network's vertices and links can be read")
        self.section = section

    def _position(self, number: str) -> int:
        if not 1 <= int(number) <= len(self.labels):
            raise ValueError(f"there is no vertex {number}")
        return int(number) - 1

    def _link(self, source: str, target: str, weight: float) -> None:
        u, v = self._position(source), self._position(target)
        self.link_sections.add(self.section.removesuffix("list"))
        if self.first_side and (u < self.first_side) == (v < self.first_side):
            raise ValueError("both ends are on one side")
        self.links.append(
            (min(u, v), max(u, v) - self.first_side, weight) if self.first_side else (u, v, weight)
        )


def _weight(word: str) -> float:
    if not 0 <= float(word) < math.inf:
        raise ValueError("weights must be finite and not negative")
    return float(word)


def read_pajek(lines: Iterable[str], options: Options) -> Cells:
    refuse_columns(options, "Pajek")
    net = _Network()
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith("%") and number > (options.skip or 0):
            try:
                net.read(line)
            except ValueError as error:
                raise ValueError(f"line {number} ({line[:60]!r}) is not Pajek: {error}") from None
    rows, columns = net.labels[: net.first_side or None], net.labels[net.first_side :]
    for label, times in Counter(rows).most_common(1) + Counter(columns).most_common(1):
        if times > 1:
            raise ValueError(f"{times} vertices are named {label!r}. Give them distinct names")
    u, v, weights = np.array(net.links, float).reshape(-1, 3).T
    edges = Edges(u.astype(int), v.astype(int), weights)
    if net.matrix or net.section == "*matrix":
        if len(net.matrix) != len(rows) * len(columns) or net.links:
            raise ValueError(
                f"the *Matrix has {len(net.matrix):,} cells. It needs {len(rows):,} x "
                f"{len(columns):,}, and no links beside it"
            )
        cells = np.reshape(net.matrix, (len(rows), len(columns)))
        edges = Edges(*cells.nonzero(), cells[cells != 0])  # type: ignore[call-arg]
    declared: Any = "two-mode"
    if not net.first_side:
        if len(net.link_sections) > 1:
            raise ValueError("the network has both arcs and edges. In Pajek, convert one kind")
        declared = (
            None if net.matrix else "directed" if "*arcs" in net.link_sections else "undirected"
        )
    weighted = bool((edges.weights != 1).any())
    return Cells(
        edges,
        rows,
        columns,
        ("Pajek",),
        weighted=weighted,
        is_matrix=bool(net.matrix),
        declared=declared,
    )
