"""What has been worked out from a Biadjacency, kept for its next question about a few nodes."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from ..support.sparse import binary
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
    parts = matrix.data, matrix.indices, matrix.indptr
    old_parts, old_settings, value = _KEPT.setdefault(data, {}).get(kind, ((), None, None))
    if list(map(id, old_parts)) != list(map(id, parts)) or old_settings != settings:
        for array in parts:
            array.flags.writeable = False
        _KEPT[data][kind] = parts, settings, (value := make())
    return value  # type: ignore[no-any-return]


class Prepared:
    """Two-mode data for questions about a few nodes."""

    def __init__(self, B: TwoMode, nodes: Nodes, weight: str | None) -> None:
        self._binary = isinstance(B, Biadjacency) and weight is None
        self.data = data = as_biadjacency(B, nodes, "weight" if self._binary else weight)
        self.matrix = (
            kept(data, "ones", lambda: binary(data.matrix)) if self._binary else data.matrix
        )

    def product(self, make: Callable[[], Value], settings: Any) -> Value:
        return kept(self.data, "product", make, (settings, self._binary))

    def rows(self, name: str, chosen: Nodes) -> Array | None:
        """The sorted positions of the rows that the option ``name`` chooses."""
        return None if chosen is None else chosen_positions(name, chosen, self._positions())

    def row(self, name: str, label: Hashable) -> int:
        return int(chosen_positions(name, [label], self._positions())[0])

    def _positions(self) -> "_Positions":
        return _Positions(self.data.rows, kept(self.data, "positions", dict))


class _Positions(Mapping[Hashable, int]):
    """Checks each answer against the labels, since their list can be edited at any time."""

    def __init__(self, labels: list[Hashable], known: dict[Hashable, int]) -> None:
        self._labels, self._known = labels, known

    def __getitem__(self, label: Hashable) -> int:
        at = self._known.get(label, len(self))
        if self._labels[at : at + 1] != [label]:
            self._known.clear()
            self._known.update(positions(self._labels))
        return self._known[label]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._labels)

    def __len__(self) -> int:
        return len(self._labels)
