"""Node attributes from a table, and back into tables of edges."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias

from ..support.extras import require
from ..support.memory import require_room
from ..support.types import Array
from .adjacency import plain
from .tables import Table, as_list, edge_frame, is_missing, label_array

Attributes: TypeAlias = Mapping[Hashable, Mapping[str, Any]]
BYTES_PER_CELL = 8  # a number or a pointer


class Attached(dict[Hashable, Mapping[str, Any]]):
    """Attributes that remember which of them came from a table, not from a graph."""

    of_ends: tuple[Attributes, Attributes]  # those of an edge's source, and of its target


def attributes_in(table: Table, key: int) -> Attributes:
    """Each id's cells in the other columns that have a name, but for blank ones."""
    others = [at for at, name in enumerate(table.names) if at != key and name != ""]
    names = [table.names[at] for at in others]
    if len(set(names)) < len(names):
        raise ValueError(f"the attributes {names} need distinct names. Rename one")
    codes, labels = table.ids(key)
    columns = (as_list(table.columns[at]) for at in others)
    found: dict[Hashable, dict[str, Any]] = {}
    for code, *cells in zip(codes.tolist(), *columns, strict=True):
        own = {k: plain(v) for k, v in zip(names, cells, strict=True) if not is_missing(v)}
        if not is_missing(labels[code]) and found.setdefault(labels[code], own) != own:
            raise ValueError(f"{labels[code]!r} has two different rows of attributes. Keep one")
    return found


def matched(
    found: Attributes, labels: Sequence[Hashable], text: Callable[[Any], str] = str
) -> Attributes:
    """Those of ``labels``. If none is there, ids match as text: 7 in a table is "7" in a file."""
    exact = {label: found[label] for label in labels if label in found}
    if exact and text is str:
        return exact
    by_text = {text(label): own for label, own in found.items()}
    loose = {label: by_text[text(label)] for label in labels if text(label) in by_text}
    if labels and not loose:
        raise ValueError(
            f"the ids with attributes, such as {list(found)[:3]}, are not those of the nodes, "
            f"such as {list(labels[:3])}. Check the column of ids and the side"
        )
    return {**loose, **exact}


def merged(old: Attributes, new: Attributes) -> Attributes:
    return {**old, **{label: {**old.get(label, {}), **own} for label, own in new.items()}}


def attach(old: Attributes, new: Attributes) -> Attributes:
    """``merged``, where ``new`` came from a table."""
    if not new:
        return old
    both, own = Attached(merged(old, new)), merged(_from_tables(old)[0], new)
    both.of_ends = own, own
    return both


def _from_tables(known: Attributes) -> tuple[Attributes, Attributes]:
    return known.of_ends if isinstance(known, Attached) else ({}, {})


def of_both_sides(
    rows: list[Hashable], of_rows: Attributes, columns: list[Hashable], of_columns: Attributes
) -> Attributes:
    """An entry for every node, or none at all. A label on both sides gets its row's."""
    if not (of_rows or of_columns):
        return {}
    sides = (columns, of_columns), (rows, of_rows)
    both = Attached({label: known.get(label, {}) for labels, known in sides for label in labels})
    both.of_ends = _from_tables(of_rows)[0], _from_tables(of_columns)[0]
    return both


def by_name(known: Attributes, labels: Sequence[Hashable]) -> dict[str, list[Any]]:
    """Each attribute in the order of the labels, with None where a node lacks it."""
    rows = [known.get(label, {}) for label in labels] if known else []
    return {name: [own.get(name) for own in rows] for name in dict.fromkeys(chain(*rows))}


def edge_table(
    known: Attributes, labels: list[Hashable], sources: Array, targets: Array, **columns: Array
) -> Any:
    """A DataFrame of edges, with ``source_NAME`` and ``target_NAME`` for attached attributes."""
    first, second = (by_name(own, labels) for own in _from_tables(known))
    if needed := BYTES_PER_CELL * len(sources) * (len(first) + len(second)):
        require_room(needed, "the attributes of each edge's ends", "Attach fewer, or prune")
    pandas = require("pandas", "pandas")
    for name in first | second:
        for end, own, at in ("source", first, sources), ("target", second, targets):
            if name in own:
                columns[f"{end}_{name}"] = pandas.Series(own[name]).array.take(at)
    return edge_frame(label_array(labels), sources, targets, **columns)
