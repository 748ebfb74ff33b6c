"""What has been worked out from a Biadjacency, kept for its next question about a few nodes."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from ..support.types import Array
from .adjacency import positions
from .biadjacency import Biadjacency, Nodes, TwoMode, as_biadjacency
from .subsets import chosen_positions

Value = TypeVar("Value")

# For each kind of value, the last one made: what it was made from, its settings, and itself.
_KEPT: WeakKeyDictionary[Biadjacency, dict[str, tuple[Any, ...]]] = WeakKeyDictionary()


def kept(data: Biadjacency, kind: str, make: Callable[[], Value], settings: Any = None) -> Value:
    """``make()``, or its last result. The matrix turns read-only, since an edit would go unseen."""
    matrix = data.matrix
    parts = data.rows, matrix.data, matrix.indices, matrix.indptr
    old_parts, old_settings, value = _KEPT.setdefault(data, {}).get(kind, ((), None, None))
    if list(map(id, old_parts)) != list(map(id, parts)) or old_settings != settings:
        for array in parts[1:]:
            array.flags.writeable = False
        _KEPT[data][kind] = parts, settings, (value := make())
    return value  # type: ignore[no-any-return]


def kept_biadjacency(B: TwoMode, nodes: Nodes, weight: str | None) -> Biadjacency:
    """``as_biadjacency``, which gives the same object again wherever it can."""
    if isinstance(B, Biadjacency) and weight is None:
        return kept(as_biadjacency(B, nodes), "binary", lambda: as_biadjacency(B, None, None))
    return as_biadjacency(B, nodes, weight)


def named_rows(data: Biadjacency, name: str, chosen: Iterable[Hashable] | None) -> Array | None:
    """The sorted positions of the rows that the option ``name`` chooses."""
    if chosen is None:
        return None
    return chosen_positions(name, chosen, _positions(data))


def named_row(data: Biadjacency, name: str, label: Hashable) -> int:
    return int(chosen_positions(name, [label], _positions(data))[0])


def _positions(data: Biadjacency) -> dict[Hashable, int]:
    return kept(data, "positions", lambda: positions(data.rows))
