"""Recommend with a projection, and measure how well that finds hidden edges."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ...data.adjacency import positions
from ...data.biadjacency import Nodes, TwoMode, as_biadjacency
from ...data.subsets import chosen_positions
from ...data.texts import DATA
from ...projection.texts import PROJECTING
from ...support.checks import check_whole
from ...support.docstrings import documented
from ...support.memory import require_room
from ...support.seeds import Seed, generator
from ...support.texts import RUNNING
from ...support.types import Array
from ..measures import ByListLength, Standings
from ..recommender import recommender
from ..scoring import Scoring
from ..splits import split_probe
from ..texts import EVALUATING
from .held_out import HeldOut, own_split

# Peak memory, measured at the lengths where a dict has just grown.
BYTES_PER_RECOMMENDATION, BYTES_PER_LIST = 100, 400


@documented(EVALUATING, DATA, PROJECTING, RUNNING)
def recommend(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    method: str = "bpr",
    k: int = 10,
    targets: Iterable[Hashable] | None = None,
    aggregate: str | None = None,
    weight: str | None = "weight",
    lam: float | None = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    all_pairs: bool | None = None,
    workers: int | None = None,
    progress: bool = False,
) -> dict[Hashable, dict[Hashable, float]]:
    """For each node of the other side, the ``k`` best members of ``nodes`` that it lacks.

    The score of v is Σ_u w(u → v) over the members u that the node has, divided as ``aggregate``
    says. With ``top_k``, each u speaks for its own strongest edges. Popularity's score is the
    degree of v.

    The weights are computed once, so time is that of :func:`project` plus a share for each target.
    Where the degrees make it cheaper, the four walks spread each target's resource instead.

    Parameters
    ----------
    $two_mode
    $method
    k : int, default 10
        The length of each list.
    targets : iterable, optional
        The nodes of the other side to recommend to. The default is all. Weights always come from
        all of the data.
    $aggregate
    $weight
    $lam
    $pruning
    $all_pairs
    $workers
    $progress

    Returns
    -------
    dict
        ``{node: {member of nodes: score}}``, best first. Scores that are equal but for rounding
        come in the order of ``nodes``. A member that no path reaches is not recommended, so a list
        can be shorter than ``k``.

    Raises
    ------
    MemoryError
        If the lists cannot fit in memory.

    See Also
    --------
    evaluate_recommendations, compare_projections, project

    References
    ----------
    $yildirim_coscia

    $hidalgo

    Examples
    --------
    >>> B = nx.Graph([("ann", "Up"), ("bo", "Up"), ("bo", "Cars")])
    >>> brw.recommend(B, ["Up", "Cars"], method="probs")
    {'ann': {'Cars': 0.25}, 'bo': {}}
    >>> brw.recommend(B, ["Up", "Cars"], method="proximity", aggregate="density", targets=["ann"])
    {'ann': {'Cars': 1.0}}
    """
    scoring = Scoring(
        method, aggregate, lam, threshold, top_k, min_shared, all_pairs, workers, progress
    )
    data = as_biadjacency(B, nodes, weight)
    k, columns = min(check_whole("k", k), len(data.rows) + 1), np.arange(len(data.columns))
    if targets is not None:
        side = "the side opposite nodes, which gets the recommendations"
        columns = chosen_positions("targets", targets, positions(data.columns), side)
    chooser = recommender(data.matrix, scoring, data.matrix.shape)
    bounds = np.minimum(chooser.longest_lists(columns), k)
    lists: list[dict[Hashable, float]] = []
    possible, listed, to_come = 0.0, 0, float(bounds.sum())
    for part, best in chooser.best(columns, k):
        # The degrees only bound the lists. Those so far tell how full the others will be.
        possible, listed = possible + bounds[part].sum(), listed + len(best.data)
        _require_room(len(columns) - part.start, to_come * listed / max(possible, 1))
        to_come -= bounds[part].sum()
        members = map(data.rows.__getitem__, best.indices.tolist())
        scores = zip(members, best.data.tolist(), strict=True)
        lists += [dict(islice(scores, length)) for length in np.diff(best.indptr).tolist()]
    return dict(zip(map(data.columns.__getitem__, columns.tolist()), lists, strict=True))


def _require_room(lists: int, recommendations: float) -> None:
    require_room(
        lists * BYTES_PER_LIST + recommendations * BYTES_PER_RECOMMENDATION,
        f"about {recommendations:,.0f} recommendations",
        "Lower k, or recommend to some nodes at a time with targets=",
    )


@dataclass(frozen=True, eq=False)
class RecommendationScore:
    """What :func:`evaluate_recommendations` found."""

    ranking_score: float  #: ⟨r⟩, the mean of ``positions``. Lower is better.
    hit_rate: ByListLength  #: The share of all hidden edges that are on their node's list.
    recall: ByListLength  #: The mean, over nodes with hidden edges, of the share on their list.
    ndcg: ByListLength  #: The mean of their discounted gains, each over the best possible.
    ranks: Array = field(repr=False)  #: Of each hidden edge, from 1. Ties get their mean rank.
    positions: Array = field(repr=False)  #: Each rank over the length of its list.


@documented(EVALUATING, DATA, PROJECTING, RUNNING)
def evaluate_recommendations(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    method: str = "bpr",
    test: HeldOut | None = None,
    probe: float = 0.1,
    seed: Seed = None,
    aggregate: str | None = None,
    weight: str | None = "weight",
    lam: float | None = None,
    threshold: float | None = None,
    top_k: int | None = None,
    min_shared: int = 1,
    all_pairs: bool | None = None,
    workers: int | None = None,
    progress: bool = False,
) -> RecommendationScore:
    """Hide some edges, and see where :func:`recommend` ranks them.

    A hidden edge's position is r = rank / (members of ``nodes`` that its node is not known to
    have). A random order gives ⟨r⟩ ≈ 0.5, but the score to beat is that of
    ``method="popularity"``, which is often far lower. For a list of length L and a node with h
    hidden edges, recall is hits / h, and NDCG is Σ_hits 1 / log2(rank + 1) over the same sum for
    the ranks 1 to min(h, L).

    Members that no path reaches tie at the end of the list. Every measure is its mean over all
    orders of tied members, so a tie earns its expected share of a hit. One ``seed`` hides the same
    edges for every method. The cost is that of :func:`recommend`, and a sort of each node's scores.

    Parameters
    ----------
    $two_mode
    $method
    $split
    $seed
    $aggregate
    $weight
    $lam
    $pruning
    $all_pairs
    $workers
    $progress

    Returns
    -------
    RecommendationScore
        With ``.ranking_score``, and ``.hit_rate[L]``, ``.recall[L]`` and ``.ndcg[L]`` for any L.

    See Also
    --------
    compare_projections : Several methods beside popularity, with standard errors.
    recommend, evaluate_projection

    References
    ----------
    $yildirim_coscia

    $jarvelin_kekalainen

    $mcsherry_najork

    Examples
    --------
    >>> B = nx.davis_southern_women_graph()
    >>> score = brw.evaluate_recommendations(B, B.graph["bottom"], probe=0.2, seed=0)
    >>> len(score.ranks), score.hit_rate[14]
    (18, 1.0)

    Cars and Coco tie for Ann's first place:

    >>> B = nx.Graph([("ann", "Up"), ("bo", "Up"), ("bo", "Cars"), ("bo", "Coco")])
    >>> brw.evaluate_recommendations(B, ["Up", "Cars", "Coco"], test=[("ann", "Cars")]).recall[1]
    0.5
    """
    scoring = Scoring(
        method, aggregate, lam, threshold, top_k, min_shared, all_pairs, workers, progress
    )
    data, rng = as_biadjacency(B, nodes, weight), generator(seed)
    split = (
        split_probe(data.matrix, probe, rng) if test is None else own_split(B, data, test, weight)
    )
    found = Standings.of(split, scoring)
    hit_rate, recall, ndcg = map(ByListLength, (found.hit_rate, found.recall, found.ndcg))
    return RecommendationScore(
        found.ranking_score().mean, hit_rate, recall, ndcg, found.ranks, found.ranks / found.lengths
    )
