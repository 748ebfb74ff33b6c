"""How to read a file, as ``read_biadjacency`` documents it."""

from collections.abc import Hashable
from dataclasses import dataclass, fields
from os import PathLike
from typing import Any, TypeAlias

from ...support.checks import check_choice, check_whole
from ..edge_lists import Key, Split
from ..option_names import option

Location: TypeAlias = str | PathLike[str]


@dataclass(frozen=True)
class Options:
    path: Location
    first: Key = None
    second: Key = None
    weight: Hashable = "auto"
    split: Split = None
    incidence: bool = False
    lists: bool = False
    labels: bool | None = None
    transpose: bool = False
    drop: Any = ()
    drop_missing: bool = False
    nodes: Location | None = None
    header: bool | None = None
    skip: int | None = None
    sep: str | None = None
    quotes: bool | None = None
    decimal: str | None = None
    comment: str | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    # What the caller makes of the cells.
    ends: tuple[str, str] = ("onto", "via")
    for_rca: bool = False
    ignores_weights: bool = False
    text_ids: bool = False
    of_nodes: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.path, str | PathLike):
            raise TypeError(
                f"expected a path, not {type(self.path).__name__}. For a table in memory see "
                "nx_bipartite_rw.Biadjacency.from_edgelist"
            )
        if self.skip is not None:
            check_whole(option("skip").rstrip("="), self.skip, minimum=0)
        check_choice("decimal", self.decimal, [".", ",", None])
        if self.sep is not None and (not self.sep or set(self.sep) & set('"\r\n')):
            raise ValueError(f"{option('sep', self.sep)} cannot separate cells. Try ';' or '\\t'")
        shape = "incidence" if self.incidence else "lists" if self.lists else None
        if self.incidence and self.lists:
            raise ValueError(
                f"pass {option('incidence', True)} or {option('lists', True)}, not both"
            )
        if shape and (self.named() or self.split):
            raise ValueError(
                f"with {option(shape, True)} there are no id or weight columns to name or split. "
                f"To swap the sides, pass {option('transpose', True)}"
            )

    @property
    def for_counts(self) -> bool:
        return self.ends[0] == "source"

    def named(self) -> list[Any]:
        """The columns that were asked for."""
        keys = self.first, self.second, None if self.weight == "auto" else self.weight
        names = (name for key in keys for name in (key if isinstance(key, list) else [key]))
        return [name for name in names if name is not None]

    def name_the_ids(self) -> str:
        return f"name the columns of ids with {' and '.join(map(option, self.ends))}"


def options_among(arguments: dict[str, Any], **others: Any) -> Options:
    own = {
        field.name: arguments[field.name] for field in fields(Options) if field.name in arguments
    }
    return Options(**own | others)
