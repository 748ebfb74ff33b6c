"""Rows of text as a file has them, before it is known where the table is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

# A stretch of rows of one length: its Arrow columns, and the numbers of its lines.
Block: TypeAlias = tuple[list[Any], Sequence[int]]


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed, and not all blank

    @property
    def extent(self) -> int:
        return next(at for at in range(len(self.cells), 0, -1) if self.cells[at - 1])


@dataclass
class Sheet:
    """The first rows, and a way to the others once the number of cells in a row is known."""

    head: list[Row]
    rest: Callable[[int], Iterable[list[Row] | Block]]
    note: str
    unit: str = "line"
    separator: str | None = None
    last_comment: list[str] = field(default_factory=list)  # above the table, as cells
    declared: Literal["two-mode", "directed", "undirected"] | None = None
    # A workbook's cells that are numbers, and those that have no value, by line and column.
    numbers: Any = None
    faults: dict[tuple[int, int], str] = field(default_factory=dict)
