"""Columns of pandas, Polars and PyArrow tables, or of a dict, without importing any of them."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from ..support.extras import require
from ..support.types import Array
from .adjacency import as_weights, growing_positions


def column_names(table: Any) -> list[Any]:
    if isinstance(table, Mapping):
        return list(table)
    for attribute in "column_names", "columns":
        if hasattr(table, attribute):
            return list(getattr(table, attribute))
    raise TypeError(
        f"expected a pandas, Polars or PyArrow table, or a dict of columns, not "
        f"{type(table).__name__}"
    )


def column(table: Any, name: Hashable) -> Any:
    names = column_names(table)
    if names.count(name) != 1:
        problem = "several columns" if name in names else "no column"
        raise ValueError(f"the table has {problem} named {name!r}; its columns are {names}")
    return table[name]


def as_list(values: Any) -> list[Any]:
    for method in "to_pylist", "to_list", "tolist":
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def encode_ids(values: Any, name: str) -> tuple[Array, list[Hashable]]:
    """A code for each row, and the distinct ids in order of first appearance."""
    if hasattr(values, "factorize"):  # pandas does this without Python objects
        codes, distinct = values.factorize(use_na_sentinel=False)
        labels = as_list(distinct)
    else:
        position = growing_positions()
        codes = np.fromiter(map(position.__getitem__, as_list(values)), np.int64)
        labels = list(position)
    for code, label in enumerate(labels):
        if is_missing(label):
            raise ValueError(
                f"row {np.argmax(codes == code)} (counting from 0) has no id in {name}. Fill it "
                "in or drop the row"
            )
    return codes, [
        label.item() if isinstance(label, np.number | np.str_) else label for label in labels
    ]


def is_missing(label: Any) -> bool:
    if isinstance(label, str):
        return not label
    same = label == label  # False for NaN and NaT, and not a truth value for pandas.NA
    return label is None or not (same is True or same is np.True_)


def column_weights(table: Any, name: Hashable) -> Array:
    values = column(table, name)
    if isinstance(values, list | tuple) or (array := np.asarray(values)).dtype.kind not in "biuf":
        array = np.fromiter(as_list(values), object)
    return as_weights(array, lambda row: f"row {row} (counting from 0), column {name!r},")


def label_array(labels: list[Hashable]) -> Any:
    """Labels as a pandas index of their own type, from which positions can be taken quickly."""
    pandas = require("pandas", "pandas")
    uniform = len(set(map(type, labels))) == 1  # else 1 and 2.5 would both become floats
    return pandas.Index(labels, dtype=None if uniform else object, tupleize_cols=False)


def edge_frame(labels: Any, sources: Array, targets: Array, **columns: Array) -> Any:
    """A DataFrame of edges. ``labels`` comes from ``label_array``."""
    ends = {"source": labels.take(sources), "target": labels.take(targets)}
    return require("pandas", "pandas").DataFrame(ends | columns, copy=False)
