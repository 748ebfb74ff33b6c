"""Columns of pandas, Polars and PyArrow tables, or of a dict, without importing any of them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..support.extras import require
from ..support.types import Array
from .adjacency import as_weights, growing_positions


class Ids(NamedTuple):
    """A code for each row, and the distinct ids in order of first appearance."""

    codes: Array
    labels: list[Any]

    def renamed(self, labels: Sequence[Hashable]) -> Ids:
        """With new labels, of which equal ones become one."""
        merged = _encode_objects(labels)
        return Ids(merged.codes[self.codes], merged.labels)

    def take(self, rows: Array) -> Ids:
        """Some rows, without the labels that only the others have."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.labels)) > 0
        return Ids((used.cumsum() - 1)[codes], [self.labels[at] for at in np.flatnonzero(used)])


class Several(tuple[Any, ...]):
    """A cell that holds a list of ids. A plain tuple is one id."""


@dataclass
class Table:
    """Named columns. A pandas index comes first, under the name "" if it has none."""

    names: list[Any]
    columns: list[Any]
    index_columns: int = 0

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def find(self, name: Hashable) -> int:
        found = [at for at, own in enumerate(self.names) if own == name]
        found = [at for at in found if at >= self.index_columns] or found
        if len(found) != 1:
            problem = "several columns" if found else "no column"
            raise ValueError(
                f"the table has {problem} named {name!r}; its columns are {self.names[:50]}"
            )
        return found[0]

    def place(self, row: int) -> str:
        return f"row {row} (counting from 0)"

    def ids(self, at: int) -> Ids:
        return encode(self.columns[at])

    def same_ids(self, ids: Ids) -> Ids:
        """With one label for those that stand for one node."""
        return ids

    def weights(self, columns: Sequence[int], rows: Array | None, blank: bool = False) -> Array:
        """An array with a row for each column. ``blank`` lets a file leave out a zero."""
        found = [self._numbers(self.columns[at], at, rows) for at in columns]
        return np.array(found).reshape(len(columns), len(self) if rows is None else len(rows))

    def _numbers(self, values: Any, at: int, rows: Array | None) -> Array:
        # NumPy would read what lies under a mask or a null.
        nulls = getattr(values, "null_count", 0)  # a method in Polars, which gives NaN
        hidden = np.ma.is_masked(values) or (not callable(nulls) and nulls)
        if (
            hidden
            or isinstance(values, list | tuple)
            or hasattr(getattr(values, "type", None), "index_type")
            or (array := np.asarray(values)).dtype.kind not in "biuf"
        ):
            array = np.fromiter(as_list(values), object)

        def describe(row: int) -> str:
            return f"{self.place(row if rows is None else rows[row])}, column {self.names[at]!r},"

        return as_weights(array if rows is None else array[rows], describe)


def as_table(table: Any) -> Table:
    if isinstance(table, Mapping):
        lengths = {name: len(values) for name, values in table.items()}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"the columns differ in length, {lengths}. Give each row every value")
        return Table(list(table), list(table.values()))
    if hasattr(table, "column_names"):
        return _arrow_table(table)
    if hasattr(table, "iloc") and hasattr(table, "columns"):
        index = table.index
        levels = [index.get_level_values(at) for at in range(index.nlevels)]
        if index.name is None and hasattr(index, "step") and (index.start, index.step) == (0, 1):
            levels = []
        names = ["" if level.name is None else level.name for level in levels]
        columns = [values for _, values in table.items()]
        return Table([*names, *table.columns], levels + columns, len(levels))
    if hasattr(table, "columns"):
        return Table(list(table.columns), [table[name] for name in table.columns])
    raise TypeError(
        f"expected a pandas, Polars or PyArrow table, or a dict of columns, not "
        f"{type(table).__name__}. For a file see nx_bipartite_rw.read_biadjacency"
    )


def column(table: Any, name: Hashable) -> Any:
    own = as_table(table)
    return own.columns[own.find(name)]


def _arrow_table(table: Any) -> Table:
    """pandas stores its index last, or, if it is a range, only in the metadata."""
    names, columns = list(table.column_names), list(table.columns)
    index: list[tuple[Any, Any]] = []
    for level in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(level, dict):
            numbers = range(level["start"], level["stop"], level["step"])
            if len(numbers) == len(table) and (level["name"] or numbers != range(len(table))):
                index.append((level["name"] or "", list(numbers)))
        elif level in names:
            values = columns.pop(names.index(level))
            names.remove(level)
            index.append(("" if level.startswith("__index_level_") else level, values))
    return Table([x for x, _ in index] + names, [x for _, x in index] + columns, len(index))


def as_list(values: Any) -> list[Any]:
    for method in "to_pylist", "to_list", "tolist":
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def encode(values: Any) -> Ids:
    """Blank cells get a label too. Whole floats, which a blank makes of integers, become these."""
    ids = _encode_natively(values) or _encode_objects(as_list(values))
    kinds = set(map(type, ids.labels))
    if kinds <= {str, int}:
        return ids
    labels = [x.item() if isinstance(x, np.number | np.str_) else x for x in ids.labels]
    if all(x.is_integer() or x != x for x in labels if isinstance(x, float)):
        labels = [int(x) if isinstance(x, float) and x == x else x for x in labels]
    return Ids(ids.codes, labels)


def _encode_natively(values: Any) -> Ids | None:
    """Without a Python object for each row, where pandas or PyArrow can."""
    with suppress(TypeError, NotImplementedError):  # neither can for lists
        if hasattr(values, "factorize"):
            codes, distinct = values.factorize(use_na_sentinel=False)
            return Ids(codes, as_list(distinct))
        if hasattr(values, "dictionary_encode") and len(values):
            if hasattr(values.type, "index_type"):
                values = values.cast(values.type.value_type)
            encoded = values.dictionary_encode(null_encoding="encode")
            chunks = getattr(encoded, "chunks", [encoded])
            codes = np.concatenate([chunk.indices.to_numpy() for chunk in chunks])
            return Ids(codes, chunks[-1].dictionary.to_pylist())
    return None


def _encode_objects(cells: Sequence[Any]) -> Ids:
    lists = list, set, np.ndarray
    if any(issubclass(kind, lists) for kind in set(map(type, cells))):
        cells = [_several(cell) if isinstance(cell, lists) else cell for cell in cells]
    position = growing_positions()
    return Ids(np.fromiter(map(position.__getitem__, cells), np.int32), list(position))


def _several(cell: Any) -> Several:
    return Several(sorted(cell, key=repr) if isinstance(cell, set) else as_list(cell))


def is_missing(label: Any) -> bool:
    if isinstance(label, str):
        return not label
    same = label == label  # False for NaN and NaT, and not a truth value for pandas.NA
    return label is None or not (same is True or same is np.True_)


def label_array(labels: list[Hashable]) -> Any:
    """Labels as a pandas index of their own type, from which positions can be taken quickly."""
    pandas = require("pandas", "pandas")
    uniform = len(set(map(type, labels))) == 1  # else 1 and 2.5 would both become floats
    return pandas.Index(labels, dtype=None if uniform else object, tupleize_cols=False)


def edge_frame(labels: Any, sources: Array, targets: Array, **columns: Array) -> Any:
    """A DataFrame of edges. ``labels`` comes from ``label_array``."""
    ends = {"source": labels.take(sources), "target": labels.take(targets)}
    return require("pandas", "pandas").DataFrame(ends | columns, copy=False)
