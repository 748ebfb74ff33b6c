"""The bipartite configuration model, p_uj = x_u y_j / (1 + x_u y_j), on classes of equal degree.

Degrees can force cells: full and empty rows and columns, and any nested core. There x and y would
be infinite. So the rows, by falling degree, are cut into layers wherever the Gale–Ryser inequality
is tight. A layer's rows all hold some columns, all lack others, and are free in the rest (B1).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ..support.arrays import offsets
from ..support.iteration import capped
from ..support.types import Array
from .class_laws import degree_classes


class Layer(NamedTuple):
    first: int  # its first class
    rows: int
    held: int  # columns that all its rows hold
    sizes: Array  # of each class
    degrees: Array  # of each class, in the free columns
    sums: Array  # of each kind of free column, over these rows
    repeats: Array  # of each kind of free column
    log_x: Array
    log_y: Array


class ConfigurationModel:
    def __init__(self, A: csr_array) -> None:
        self.degrees, self.classes, sizes = degree_classes(A)
        self.columns = A.shape[1]
        sums, repeats = np.unique(np.bincount(A.indices, minlength=A.shape[1]), return_counts=True)
        above = offsets(sizes)
        tight = offsets(self.degrees * sizes) == np.minimum(above[:, None], sums) @ repeats
        cuts = np.flatnonzero(tight)
        self.layer_of = np.cumsum(tight)[:-1] - 1
        self.layers = []
        for start, stop in zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True):
            held = int(repeats[sums >= above[stop]].sum())
            free = (sums > above[start]) & (sums < above[stop])
            margins = self.degrees[start:stop] - held, sums[free] - above[start], repeats[free]
            rows = int(above[stop] - above[start])
            self.layers.append(
                Layer(
                    start,
                    rows,
                    held,
                    sizes[start:stop],
                    *margins,
                    *_fit(sizes[start:stop], *margins),
                )
            )

    def free_layers(self, v: Array) -> Iterator[tuple[int, Array]]:
        """The number of each layer with free columns, and the positions of the v that lie in it."""
        layer_of = self.layer_of[v]
        for number in np.unique(layer_of).tolist():
            if len(self.layers[number].sums):
                yield number, np.flatnonzero(layer_of == number)


def _fit(sizes: Array, degrees: Array, sums: Array, repeats: Array) -> tuple[Array, Array]:
    """Newton's method on the convex likelihood."""
    if not len(sums):
        return np.zeros(len(sizes)), np.zeros(0)
    log_x, log_y = np.log(degrees / (sizes @ degrees)), np.log(sums.astype(float))
    for _ in capped(10_000, "the configuration model"):
        logits = log_x[:, None] + log_y
        p = expit(logits)
        gaps = sizes * (degrees - p @ repeats), repeats * (sums - sizes @ p)
        x_step, y_step = newton_steps(sizes[:, None] * p * expit(-logits) * repeats, *gaps)
        size = np.abs(x_step[:, None] + y_step).max()
        if size < 1e-7:
            break
        damping = np.log1p(size) / size  # sure to go downhill
        log_x, log_y = log_x + damping * x_step, log_y + damping * y_step
    return log_x + x_step, log_y + y_step


def newton_steps(curvature: Array, row_gap: Array, column_gap: Array) -> tuple[Array, Array]:
    """The changes of log x and log y that close both gaps, with the longer side eliminated."""
    if len(row_gap) > len(column_gap):
        return newton_steps(curvature.T, column_gap, row_gap)[::-1]
    by_row, by_column = curvature.sum(axis=1), curvature.sum(axis=0)
    # The last term pins down the factor that x and y could trade.
    system = np.diag(by_row) - curvature / by_column @ curvature.T
    system += np.outer(by_row, by_row) / by_row.sum()
    x_step = np.linalg.solve(system, row_gap - curvature @ (column_gap / by_column))
    return x_step, (column_gap - x_step @ curvature) / by_column
