"""A value for each pair: Ξ, a propensity or a covariate."""

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from ..support.arrays import find_sorted
from ..support.memory import require_room
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from ..support.types import Array
from .urn import Grouping

Describe = Callable[[int, int], str]

# Propensities further apart than this would overflow in the tails.
WIDEST_RATIO = 1e100
BYTES_PER_LISTED_PAIR = 50


class PairValues(NamedTuple):
    """Values at the sorted ``keys``, and ``default`` elsewhere."""

    keys: Array
    values: Array
    default: float = 1.0
    echoes: int = 1  # if the values come from the counts: in how many pairs one pattern shows

    def at(self, space: PairSpace, u: Array, v: Array) -> Array:
        at = find_sorted(self.keys, space.keys(u, v))
        values: Array = np.append(self.values, self.default)[at]
        return values

    def table(self, space: PairSpace) -> Array:
        table, (u, v) = np.full(space.shape, float(self.default)), space.ends(self.keys)
        table[u, v] = self.values
        if not space.ordered:
            table[v, u] = self.values
        return table

    def relabelled(self, space: PairSpace, rows: Array, columns: Array) -> "PairValues":
        """Each node u takes what ``rows[u]`` or ``columns[u]`` had."""
        u, v = space.ends(self.keys)
        keys = space.keys(rows.argsort()[u], columns.argsort()[v])
        order = keys.argsort()
        return PairValues(keys[order], self.values[order], self.default)

    def log(self) -> "PairValues":
        """The logarithm where there is one, and 0 for a value of 0."""
        logs = np.log(np.where(self.values > 0, self.values, 1))
        return PairValues(self.keys, logs, float(np.log(self.default)))


# A term of log Ω, which a coefficient multiplies.
Term = PairValues | Grouping


def describe_cell(u: int, v: int) -> str:
    return f"cell ({u}, {v})"


def require_pairs(space: PairSpace, bytes_per_cell: float, what: str) -> None:
    """Guard work on the whole matrix."""
    rows, columns = space.shape
    remedy = "Blocks, covariates.same and values given as a graph need no such array"
    require_room(
        rows * columns * bytes_per_cell, f"{what} for {rows:,} x {columns:,} pairs", remedy
    )


def as_table(name: str, values: Any) -> Array:
    table = np.asarray(values.toarray() if issparse(values) else values)
    if table.dtype == object and all(isinstance(cell, Real) for cell in table.flat):
        table = table.astype(float)  # integers beyond int64
    if table.ndim != 2 or table.dtype.kind not in "biuf":
        raise ValueError(
            f"{name} must be a two-dimensional table of numbers, but has {table.ndim} dimensions "
            f"of {table.dtype}. Pass an array or a DataFrame with a cell for each pair"
        )
    return table.astype(float, copy=False)


def from_table(name: str, values: Any, space: PairSpace, describe: Describe) -> PairValues:
    """Cells that stand for no admissible pair, such as a diagonal without loops, are not read."""
    table = as_table(name, values)
    if table.shape != space.shape:
        raise ValueError(f"{name} has the shape {table.shape}. Give it the shape {space.shape}")
    require_pairs(space, BYTES_PER_LISTED_PAIR, f"reading {name}")
    keys = space.all_keys()
    u, v = space.ends(keys)
    listed = checked(name, space, Edges(u, v, table[u, v]), describe)
    if not space.ordered:
        check_symmetric(name, Edges(u, v, listed.values), table[v, u], describe)
    return listed


def checked(name: str, space: PairSpace, pairs: Edges, describe: Describe) -> PairValues:
    """From sorted, admissible pairs."""
    values = pairs.weights
    refuse_any(
        ~((values >= 0) & (values < np.inf)),
        pairs,
        describe,
        f"has {name} VALUE. It must be finite and not negative",
    )
    return PairValues(space.keys(pairs.sources, pairs.targets), values)


def check_symmetric(name: str, pairs: Edges, mirrored: Array, describe: Describe) -> None:
    refuse_any(
        ~np.isclose(mirrored, pairs.weights, rtol=1e-10, atol=0),
        pairs,
        describe,
        f"has {name} VALUE one way and not the other, in an undirected model. Make it symmetric",
    )


def refuse_any(wrong: Array, pairs: Edges, describe: Describe, complaint: str) -> None:
    """Name the first wrong pair. VALUE in the complaint stands for its weight."""
    if wrong.any():
        u, v, value = pairs.take(np.argmax(wrong))
        raise ValueError(
            f"{describe(int(u), int(v))} {complaint.replace('VALUE', f'{value:.15g}', 1)}"
        )
