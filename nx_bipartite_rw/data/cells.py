"""What every table and file is read into, on its way to a Biadjacency or to counts."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np

from ..support.sparse import Edges
from ..support.types import Array
from .attributes import Attributes
from .option_names import option
from .tables import as_list


@dataclass(frozen=True)
class Cells:
    """Weighted pairs of a row and a column, which may repeat, and notes on how they were read."""

    edges: Edges
    rows: list[Hashable]
    columns: list[Hashable]
    notes: tuple[str, ...] = ()
    sides: tuple[str, str] = ("row", "column")
    weighted: bool = True
    is_matrix: bool = False
    declared: Literal["two-mode", "directed", "undirected"] | None = None
    row_attributes: Attributes = field(default_factory=dict)
    column_attributes: Attributes = field(default_factory=dict)
    graph_attributes: Mapping[str, Any] = field(default_factory=dict)

    def matrix(self) -> Any:
        edges = self.edges
        if not self.weighted and (edges.weights == 1).all():  # half the bytes to move
            edges = edges._replace(weights=np.ones(len(edges.weights), np.int32))
        return edges.to_csr((len(self.rows), len(self.columns)))

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def swapped(self) -> Self:
        return replace(
            self,
            edges=Edges(self.edges.targets, self.edges.sources, self.edges.weights),
            rows=self.columns,
            columns=self.rows,
            sides=self.sides[::-1],
            row_attributes=self.column_attributes,
            column_attributes=self.row_attributes,
        ).noting("swapped")

    def without(self, drop: Collection[Hashable]) -> Self:
        """Without the nodes, of either side, that have these labels."""
        if not drop:
            return self
        rows, columns = kept_labels(drop, self.rows, self.columns)
        u, v, weights = self.edges.take(rows[self.edges.sources] & columns[self.edges.targets])
        return replace(
            self,
            edges=Edges((rows.cumsum() - 1)[u], (columns.cumsum() - 1)[v], weights),
            rows=[x for x, kept in zip(self.rows, rows, strict=True) if kept],
            columns=[x for x, kept in zip(self.columns, columns, strict=True) if kept],
        ).noting(dropped(rows, columns))


def labels_to_drop(drop: Iterable[Hashable] | Hashable) -> list[Hashable]:
    return as_list(drop) if isinstance(drop, Iterable) and not isinstance(drop, str) else [drop]


def kept_labels(drop: Collection[Hashable], *sides: list[Any]) -> list[Array]:
    """For each side, which labels stay. They match as text, since a file's ids are text."""
    unwanted = set(map(str, drop))
    texts = [list(map(str, side)) for side in sides]
    if unknown := unwanted.difference(*texts):
        raise ValueError(f"{option('drop')} names {min(unknown)!r}, which is no node. Check it")
    return [np.array([x not in unwanted for x in side], bool) for side in texts]


def dropped(rows: Array, columns: Array) -> str:
    return f"dropped {(~rows).sum():,} + {(~columns).sum():,} nodes"
