"""The table of node attributes that goes with a file."""

import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from ..attributes import Attributes, attributes_in, matched
from ..cells import Cells
from ..tables import as_list, encode, is_missing
from .file_table import FileTable, spelling
from .options import Options
from .sources import read_source

WHOLE = re.compile(r"-?(0|[1-9][0-9]{0,14})")
REAL = re.compile(rf"{WHOLE.pattern}(\.[0-9]+)?([eE][+-]?[0-9]{{1,2}})?")


def read_attributes(options: Options, labels: Sequence[Hashable]) -> Attributes:
    """The attributes of those ``labels`` that the file ``options.nodes`` lists."""
    if options.nodes is None:
        return {}
    try:
        table = read_source(Options(options.nodes, encoding=options.encoding, of_nodes=True))
        if isinstance(table, Cells):
            raise ValueError("it holds a network. Give a table with the ids in its first column")
        nodes = set(map(spelling, labels))
        if not table.has_header or spelling(table.names[0]) in nodes:
            raise ValueError("it has no header. Add a first row that names the attributes")
        key = _key(table, nodes)
        table.check_faults(range(len(table.names)), None)
        columns = [x if at == key else _values(table, x) for at, x in enumerate(table.columns)]
        return matched(attributes_in(replace(table, columns=columns), key), labels, spelling)
    except ValueError as error:
        raise ValueError(f"in the table of nodes, {options.nodes}: {error}") from None


def _key(table: FileTable, nodes: set[str]) -> int:
    """The first column, unless that holds the row numbers that R and pandas write."""
    if table.names[0] != "":
        return 0
    found = [len(nodes.intersection(map(spelling, table.ids(at).labels))) for at in (0, 1)]
    return int(found[1] >= found[0])


def _values(table: FileTable, column: Any) -> list[Any]:
    """Numbers where all the column's cells are, and would be written so again; else text."""
    if table.sheet is None:
        cells = as_list(column)
        return [x if is_missing(x) or isinstance(x, int | float) else str(x) for x in cells]
    codes, written = encode(column)
    values: list[Any] = [cell.strip() for cell in written]
    known = [cell for cell in values if cell not in ("", "NA", "NaN")]
    if known and all(map(REAL.fullmatch, known)):
        kind = int if all(map(WHOLE.fullmatch, known)) else float
        # Codes such as 1.1 and 1.10 must stay apart.
        if len(set(map(kind, known))) == len(set(known)):
            values = [kind(cell) if REAL.fullmatch(cell) else math.nan for cell in values]
    return [values[code] for code in codes.tolist()]
