"""Node attributes from a table."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeAlias

from . import tables
from .adjacency import plain

Attributes: TypeAlias = Mapping[Hashable, Mapping[str, Any]]


def joined(known: Attributes, labels: Sequence[Hashable], table: Any, key: Hashable) -> Attributes:
    """``known`` and the table's other columns, for those ``labels`` that have any."""
    names = [name for name in tables.column_names(table) if name != key]
    ids = tables.as_list(tables.column(table, key))
    columns = [tables.as_list(tables.column(table, name)) for name in names]
    found: dict[Hashable, dict[str, Any]] = {}
    for label, *cells in zip(ids, *columns, strict=True):
        own = {k: plain(v) for k, v in zip(names, cells, strict=True) if not tables.is_missing(v)}
        if found.setdefault(label, own) != own:
            raise ValueError(f"{label!r} has two different rows of attributes. Keep one")
    matched = {x: {**known.get(x, {}), **found[x]} for x in labels if x in found}
    if labels and not matched:
        raise ValueError(f"no id in column {key!r} is a node, such as {labels[0]!r}")
    return {**known, **matched}
