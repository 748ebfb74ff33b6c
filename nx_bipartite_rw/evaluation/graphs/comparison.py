"""Every method on one data set, side by side."""

from collections.abc import Iterable
from typing import Any

import networkx as nx

from ...data.biadjacency import Nodes, TwoMode, as_biadjacency
from ...projection.methods import METHODS
from ...support.extras import require
from ...support.parallel import ordered_map
from ...support.seeds import Seed, whole_seed
from .observed_links import evaluate_projection
from .recommendation import evaluate_recommendations


class Comparison(dict[str, dict[str, float]]):
    """``{method: {measure: value}}`` from :func:`compare_projections`. It prints as a table."""

    def __repr__(self) -> str:
        measures = list(next(iter(self.values()), {}))
        lines = [f"{'method':<12}" + "".join(f"{name:>15}" for name in measures)]
        for method, row in self.items():
            lines.append(f"{method:<12}" + "".join(f"{value:15.3f}" for value in row.values()))
        return "\n".join(lines)

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each method."""
        return require("pandas", "pandas").DataFrame.from_dict(self, orient="index")


def compare_projections(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    observed: nx.Graph | None = None,
    methods: Iterable[str] | None = None,
    probe: float = 0.1,
    delta: float = 0,
    seed: Seed = None,
    weight: str | None = "weight",
    workers: int | None = None,
    progress: bool = False,
) -> Comparison:
    """Find out which method suits your data, by the two tests of Yildirim and Coscia (2014).

    Each of ``methods`` (by default all) gets the ranking score ⟨r⟩ and three hit rates of
    :func:`evaluate_recommendations` on one shared split and, given ``observed``, the AUC of
    :func:`evaluate_projection`. The cost is theirs, once for each method.

    Examples
    --------
    >>> B = nx.davis_southern_women_graph()
    >>> brw.compare_projections(B, B.graph["top"], methods=["bpr", "cosine"], seed=0)
    method        ranking_score    hit_rate_10    hit_rate_20    hit_rate_50
    bpr                   0...
    cosine                0...
    """
    data = as_biadjacency(B, nodes, weight)
    split = whole_seed(seed)

    def measure(method: str) -> dict[str, float]:
        job: dict[str, Any] = {"method": method, "workers": workers}
        score = evaluate_recommendations(data, probe=probe, seed=split, **job)
        row = {"ranking_score": score.ranking_score}
        row |= {f"hit_rate_{length}": score.hit_rate[length] for length in (10, 20, 50)}
        if observed is not None:
            row["auc"] = evaluate_projection(data, observed=observed, delta=delta, **job).auc
        return row

    names = list(METHODS if methods is None else methods)
    return Comparison(
        zip(names, ordered_map(measure, names, workers=1, progress=progress), strict=True)
    )
