"""From a table with a row for each edge, or for each list of edges, to cells."""

from collections.abc import Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any, Literal, TypeAlias

import numpy as np

from ..support.arrays import offsets, ranges
from ..support.memory import require_room
from ..support.sparse import Edges
from ..support.types import Array
from .cells import Cells
from .guesses import PRINTED_LIST, SAMPLE, list_mark
from .option_names import option
from .tables import Ids, Several, Table, encode, is_missing

Key: TypeAlias = Hashable | list[Hashable]
Split: TypeAlias = str | Mapping[Hashable, str] | Literal[False] | None
BYTES_PER_PAIR = 64
ROWS_WORTH_A_THREAD = 100_000


def key_columns(table: Table, key: Key) -> list[int]:
    return [table.find(name) for name in (key if isinstance(key, list) else [key])]


def weight_column(table: Table, weight: Hashable, taken: Sequence[int]) -> int | None:
    if weight != "auto":
        return None if weight is None else table.find(weight)
    free = [name for at, name in enumerate(table.names) if at not in taken]
    named = [name for name in free if str(name).casefold() == "weight"]
    if len(named) > 1:
        raise ValueError(f"the columns {named} could hold the weights. Set {option('weight')}")
    return table.find(named[0]) if named else None


def edge_list_cells(
    table: Table,
    ends: tuple[list[int], list[int]],
    weight: int | None,
    split: Split,
    drop_missing: bool,
) -> Cells:
    """Each end is a key of one or more columns, given by position."""
    used = [*ends[0], *ends[1]]
    if len(set(used)) < len(used) or not all(ends):
        raise ValueError(f"two different columns of ids are needed; they are {table.names[:50]}")
    if len(table) > ROWS_WORTH_A_THREAD:
        with ThreadPoolExecutor(2) as pool:
            ids = dict(zip(used, pool.map(table.ids, used), strict=True))
    else:
        ids = {at: table.ids(at) for at in used}
    marks = _marks(table, ids, split)
    lists = [at for at in used if at in marks or Several in map(type, ids[at].labels)]
    notes = [f"{table.names[at]!r} split at {mark!r}" for at, mark in marks.items()]

    rows = _complete_rows(table, {at: ids[at] for at in used if at not in lists}, drop_missing)
    if rows is not None:
        ids = {at: own.take(rows) for at, own in ids.items()}
        notes.append(f"{len(table) - len(rows):,} row(s) without an id left out")
    size = len(ids[used[0]].codes)
    weights = np.broadcast_to(1.0, size) if weight is None else table.weights([weight], rows)[0]
    for at in lists:
        source, own = _spread(table, ids[at], marks.get(at))
        ids = {other: Ids(codes[source], labels) for other, (codes, labels) in ids.items()}
        ids[at], weights = own, weights[source]

    first, second = (joined_ids([ids[at] for at in end]) for end in ends)
    a, b = ("+".join(str(table.names[at]) for at in end) for end in ends)
    weighed = "no weight column" if weight is None else f"weights {table.names[weight]!r}"
    return Cells(
        Edges(first.codes, second.codes, weights),
        first.labels,
        second.labels,
        (f"columns {a!r} and {b!r}", weighed, *notes),
        sides=(a, b),
        weighted=weight is not None,
    )


def _marks(table: Table, ids: Mapping[int, Ids], split: Split) -> dict[int, str]:
    """Which columns to split, and where."""
    for at, own in ids.items() if split is not False else ():
        for cell in own.labels[:SAMPLE]:
            if isinstance(cell, str) and PRINTED_LIST.fullmatch(cell):
                raise ValueError(
                    f"column {table.names[at]!r} has {cell[:80]!r}, a list as Python or R prints "
                    f"it. Join its ids with ';' or save it as Parquet, or pass "
                    f"{option('split', False)} if each cell is one id"
                )
    if split is None:
        for at, own in ids.items():
            if mark := list_mark(own.labels):
                raise ValueError(
                    f"the cells of column {table.names[at]!r} seem to hold several ids, such as "
                    f"{_holding(own, mark)[:80]!r}. Pass {option('split', mark)}, or "
                    f"{option('split', False)} if each is one id"
                )
    if split is None or split is False:
        return {}
    given = list(split.values()) if isinstance(split, Mapping) else [split]
    if not all(isinstance(mark, str) and mark for mark in given):
        raise ValueError(f"{option('split')} needs the mark between the ids, such as ';'")
    if isinstance(split, Mapping):
        marks = {table.find(name): mark for name, mark in split.items()}
        if unused := marks.keys() - ids.keys():
            raise ValueError(f"{table.names[min(unused)]!r} is no column of ids. Do not split it")
        return marks
    holding = [at for at, own in ids.items() if _holding(own, split)]
    # A title or a DOI may hold the mark too, and its halves would count as two papers.
    doubtful = [at for at in holding if not list_mark(ids[at].labels, [split])]
    if len(holding) > 1 and doubtful:
        likely = next((at for at in holding if at not in doubtful), holding[0])
        raise ValueError(
            f"{split!r} occurs in the columns {[table.names[at] for at in holding]}, as in "
            f"{_holding(ids[doubtful[0]], split)[:80]!r}. Say which to split, such as "
            f"{option('split', {table.names[likely]: split})}"
        )
    return dict.fromkeys(holding, split)


def _holding(ids: Ids, mark: str) -> str:
    return next((cell for cell in ids.labels if isinstance(cell, str) and mark in cell), "")


def blank_rows(ids: Ids) -> Array | None:
    if set(map(type, ids.labels)) <= {str, int} and "" not in ids.labels:
        return None
    blank: Array = np.fromiter(map(is_missing, ids.labels), bool)[ids.codes]
    return blank if blank.any() else None


def _complete_rows(table: Table, ids: Mapping[int, Ids], drop_missing: bool) -> Array | None:
    """The rows that have all their ids, or None for all rows."""
    blanks = {at: blank for at, own in ids.items() if (blank := blank_rows(own)) is not None}
    if not blanks:
        return None
    if not drop_missing:
        row, at = min((int(blank.argmax()), at) for at, blank in blanks.items())
        raise ValueError(
            f"{table.place(row)} has no id in column {table.names[at]!r}. Fill it in, or leave "
            f"such rows out with {option('drop_missing', True)}"
        )
    return np.flatnonzero(~np.any(list(blanks.values()), axis=0))


def _spread(table: Table, cells: Ids, mark: str | None) -> tuple[Array, Ids]:
    """A row for each id in each cell, and the row that it came from."""

    def members(cell: Any) -> list[Any]:
        if mark and isinstance(cell, str):
            cell = Several(map(str.strip, cell.split(mark)))
        return [x for x in (cell if isinstance(cell, Several) else [cell]) if not is_missing(x)]

    lists = list(map(members, cells.labels))
    sizes = np.fromiter(map(len, lists), np.int64, len(lists))
    lengths = sizes[cells.codes]
    needed = BYTES_PER_PAIR * int(lengths.sum())
    require_room(needed, "a row for each id in the lists", "Split fewer columns")
    codes, labels = table.same_ids(encode(list(chain.from_iterable(lists))))
    entries = ranges(offsets(sizes)[cells.codes], lengths)
    return np.arange(len(lengths)).repeat(lengths), Ids(codes[entries], labels)


def joined_ids(parts: Sequence[Ids]) -> Ids:
    """One id, a tuple, for each combination that occurs."""
    if len(parts) == 1:
        return parts[0]
    key = parts[0].codes.astype(np.int64)
    for part in parts[1:]:
        pairs = key * len(part.labels) + part.codes
        _, first, key = np.unique(pairs, return_index=True, return_inverse=True)
    rows = np.sort(first)
    labels = zip(*([p.labels[at] for at in p.codes[rows].tolist()] for p in parts), strict=True)
    return Ids(rows.searchsorted(first)[key], list(labels))
