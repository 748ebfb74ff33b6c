"""Node attributes from a table."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeAlias

from .adjacency import plain
from .tables import Table, as_list, is_missing

Attributes: TypeAlias = Mapping[Hashable, Mapping[str, Any]]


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
