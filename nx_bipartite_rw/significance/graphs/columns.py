"""Test results as the columns of a table of edges."""

from typing import Protocol

import numpy as np

from ...data.count_graph import Counts
from ...support.sparse import Edges
from ...support.types import Array
from ..scored_links import Scores


class Arranger(Protocol):
    def arrange(self, links: Edges) -> tuple[Edges, Array]:
        """Edges between positions in the labels, and the link that each comes from."""


def link_columns(
    subject: Arranger, results: dict[str, Array], links: Edges, case: Array
) -> dict[str, Array]:
    """The columns of a table of some links, from the ``results`` of their cases."""
    edges, origin = subject.arrange(links)
    counts = {} if isinstance(subject, Counts) else {"shared": links.weights[origin]}
    case = case[origin]
    return edge_columns(edges) | counts | {name: values[case] for name, values in results.items()}


def case_results(scores: Scores, cases: Array, adjusted: Array | None) -> dict[str, Array]:
    """What a link of each case carries. ``adjusted`` is in logs."""
    log_p, sign = scores.verdict.take(cases)
    results = {"p_value": np.exp(log_p), "log_p_value": log_p, "expected": scores.expected[cases]}
    if adjusted is not None:
        results["p_adjusted"] = np.exp(adjusted)
    for values in results.values():  # subnormal numbers lack digits, and igraph refuses them
        values[np.abs(values) < np.finfo(float).tiny] = 0
    return results if sign is None else results | {"sign": sign.astype(np.int64)}


def edge_columns(edges: Edges) -> dict[str, Array]:
    return dict(zip(("source", "target", "weight"), edges, strict=True))
