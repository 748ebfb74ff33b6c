"""The bipartite configuration model, p_uj = x_u y_j / (1 + x_u y_j), on classes of equal degree.

Degrees can force cells: full and empty rows and columns, and any nested core. There x and y would
be infinite. So the rows, by falling degree, are cut into layers wherever the Gale–Ryser inequality
is tight. A layer's rows all hold some columns, all lack others, and are free in the rest.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ..support.arrays import offsets
from ..support.types import Array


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
        negated, self.classes, sizes = np.unique(
            -np.diff(A.indptr), return_inverse=True, return_counts=True
        )
        self.degrees = -negated.astype(np.int64)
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

    def free_layers(self, v: Array) -> Iterator[tuple[Layer, Array]]:
        """Each layer with free columns, and the positions of the classes v that lie in it."""
        layer_of = self.layer_of[v]
        for number, layer in enumerate(self.layers):
            if len(layer.sums) and len(at := np.flatnonzero(layer_of == number)):
                yield layer, at


def _fit(sizes: Array, degrees: Array, sums: Array, repeats: Array) -> tuple[Array, Array]:
    """Newton's method on the convex likelihood, with the columns eliminated."""
    if not len(sums):
        return np.zeros(len(sizes)), np.zeros(0)
    log_x, log_y = np.log(degrees / (sizes @ degrees)), np.log(sums.astype(float))
    while True:
        logits = log_x[:, None] + log_y
        p = expit(logits)
        row_gap, column_gap = sizes * (degrees - p @ repeats), repeats * (sums - sizes @ p)
        curvature = sizes[:, None] * p * expit(-logits) * repeats
        by_row, by_column = curvature.sum(axis=1), curvature.sum(axis=0)
        # The last term pins down the factor that x and y could trade.
        system = np.diag(by_row) - curvature / by_column @ curvature.T
        system += np.outer(by_row, by_row) / by_row.sum()
        x_step = np.linalg.solve(system, row_gap - curvature @ (column_gap / by_column))
        y_step = (column_gap - x_step @ curvature) / by_column
        size = np.abs(x_step[:, None] + y_step).max()
        if size < 1e-7:
            return log_x + x_step, log_y + y_step
        damping = np.log1p(size) / size  # sure to go downhill
        log_x, log_y = log_x + damping * x_step, log_y + damping * y_step
