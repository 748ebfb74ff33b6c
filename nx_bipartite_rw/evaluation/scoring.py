"""What is evaluated: a method by name, and the options that shape its scores."""

from dataclasses import dataclass, fields
from typing import Any

from scipy.sparse import csr_array

from ..projection.job import Projection, over_all_pairs
from ..projection.methods import METHODS
from ..support.checks import check_choice
from ..support.parallel import thread_count

POPULARITY = "popularity"
AGGREGATES = None, "sum", "mean", "density"


@dataclass(frozen=True)
class Scoring:
    """Checked options, which can be applied to any matrix."""

    method: str
    aggregate: str | None = None
    lam: float | None = None
    threshold: float | None = None
    top_k: int | None = None
    min_shared: int = 1
    all_pairs: bool | None = None
    workers: int | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        check_choice("method", self.method, [*METHODS, POPULARITY])
        check_choice("aggregate", self.aggregate, AGGREGATES)
        thread_count(self.workers)
        if self.method == POPULARITY and (chosen := self._chosen(OPTIONS)):
            raise TypeError(f"method {POPULARITY!r} takes no options. Remove {list(chosen)}")

    @property
    def prunes(self) -> bool:
        return bool(self._chosen(("threshold", "top_k", "min_shared")))

    def job(self, A: csr_array, *, as_edges: bool) -> Projection:
        options = self._chosen((*PROJECTION_OPTIONS, "workers", "progress"))
        return Projection(A, self.method, as_edges=as_edges, **over_all_pairs(self.method, options))

    def _chosen(self, names: tuple[str, ...]) -> dict[str, Any]:
        """Those of these options that are not at their default."""
        defaults = {field.name: field.default for field in fields(self)}
        return {name: value for name in names if (value := getattr(self, name)) != defaults[name]}


PROJECTION_OPTIONS = "lam", "threshold", "top_k", "min_shared", "all_pairs"
OPTIONS = "aggregate", *PROJECTION_OPTIONS
