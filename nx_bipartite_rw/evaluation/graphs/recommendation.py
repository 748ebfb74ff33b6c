"""Recommend with a projection, and measure how well that finds hidden edges."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...data.biadjacency import Nodes, TwoMode, as_biadjacency
from ...support.checks import check_number, check_whole
from ...support.seeds import Seed, generator
from ...support.types import Array
from ..recommender import best_new_rows, probe_ranks, split_probe


def recommend(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    method: str = "bpr",
    k: int = 10,
    weight: str | None = "weight",
    **options: Any,
) -> dict[Hashable, dict[Hashable, float]]:
    """For each node of the other side, the ``k`` best members of ``nodes`` that it lacks.

    The score of v is the sum of w(u → v) over the members u that the node has for BPR, ProbS,
    HeatS and Hybrid, and their mean for the other methods (Yildirim and Coscia 2014). Euclidean
    and Pearson use all pairs. Time grows with the three-step paths. Scores are worked out in
    blocks, and the four walks never build the projection unless it is pruned.

    Parameters
    ----------
    B, nodes, method, weight, **options
        As in :func:`project`. With ``top_k``, each u speaks for its own strongest edges.

    Returns
    -------
    dict
        ``{node: {member of nodes: score}}``, best first, with ties in the order of ``nodes``.
        A member that no path reaches is not recommended, so a list can be shorter than ``k``.

    Examples
    --------
    >>> B = nx.Graph([("ann", "Up"), ("bo", "Up"), ("bo", "Cars")])
    >>> brw.recommend(B, ["Up", "Cars"], method="probs")
    {'ann': {'Cars': 0.25}, 'bo': {}}
    """
    k, data = check_whole("k", k), as_biadjacency(B, nodes, weight)
    lists: list[dict[Hashable, float]] = [{} for _ in data.columns]
    for block in best_new_rows(data.matrix, method, k, **options):
        for column, row, score in zip(*(values.tolist() for values in block), strict=True):
            lists[column][data.rows[row]] = score
    return dict(zip(data.columns, lists, strict=True))


class HitRate:
    """``hit_rate[L]`` is the share of hidden edges that rank among the first L, for any L."""

    def __init__(self, ranks: Array) -> None:
        self._ranks = np.sort(ranks)

    def __getitem__(self, length: int) -> float:
        hits = self._ranks.searchsorted(check_whole("length", length, 0), "right")
        return int(hits) / len(self._ranks)

    __iter__ = None  # there is no last length

    def __repr__(self) -> str:
        return "{" + "".join(f"{length}: {self[length]:.4f}, " for length in (10, 20, 50)) + "...}"


@dataclass(frozen=True, eq=False)
class RecommendationScore:
    """What :func:`evaluate_recommendations` found."""

    ranking_score: float  #: ⟨r⟩, the mean of ``positions``. Chance is 0.5, and lower is better.
    hit_rate: HitRate  #: By list length, the share of hidden edges on the list.
    ranks: Array = field(repr=False)  #: Of each hidden edge, from 1. Ties get their mean rank.
    positions: Array = field(repr=False)  #: Each rank over the length of its list.


def evaluate_recommendations(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    method: str = "bpr",
    probe: float = 0.1,
    seed: Seed = None,
    weight: str | None = "weight",
    **options: Any,
) -> RecommendationScore:
    """Hide a random share ``probe`` of the edges, and see where :func:`recommend` ranks them.

    A hidden edge's position is r = rank / (members of ``nodes`` that its node is not known to
    have), as in Yildirim and Coscia (2014). One ``seed`` hides the same edges for every method.
    The other options and the cost are those of :func:`recommend`.

    Examples
    --------
    >>> B = nx.davis_southern_women_graph()
    >>> score = brw.evaluate_recommendations(B, B.graph["bottom"], probe=0.2, seed=0)
    >>> len(score.ranks), score.ranking_score < 0.5, score.hit_rate[14]
    (18, True, 1.0)
    """
    matrix = as_biadjacency(B, nodes, weight).matrix
    split = split_probe(matrix, check_number("probe", probe, 0, 1), generator(seed))
    ranks, lengths = probe_ranks(*split, method, **options)
    positions = ranks / lengths
    return RecommendationScore(float(positions.mean()), HitRate(ranks), ranks, positions)
