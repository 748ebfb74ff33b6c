"""The table of null models, and the test of a projection's links against one."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ..ensemble.model import Ensemble, make_urn
from ..ensemble.pair_values import describe_cell
from ..projection.engine import Engine
from ..projection.gathering import gather
from ..projection.methods import METHODS
from ..projection.pruning import Pruning
from ..significance.scored_links import BYTES_PER_SCORED_PAIR, ScoredLinks
from ..support.arrays import find_sorted
from ..support.pairs import PairSpace
from ..support.sparse import Edges
from . import fdsm
from .case_scores import CaseScores
from .class_laws import ClassNull
from .conditional import Conditional
from .fixed_margins import FixedColumn, FixedFill, FixedRow
from .question import Question
from .sdsm import StochasticDegrees

# These stream, also on Dask, and have the discrete false discovery rate.
CLASS_NULLS: dict[str, Callable[[csr_array], ClassNull]] = {
    "conditional": Conditional,
    "sdsm": StochasticDegrees,
    "fixedrow": FixedRow,
    "fixedcol": FixedColumn,
    "fixedfill": FixedFill,
}


def _by_classes(
    fit: Callable[[csr_array], ClassNull], A: csr_array, question: Question
) -> CaseScores:
    return CaseScores.of(question.census(fit(A), A), question.workers, question.progress)


def _ghype(A: csr_array, question: Question) -> ScoredLinks:
    size = A.shape[0]
    shared = gather(
        Engine(METHODS["count"].product(A, pruned=False), Pruning(triangle=True)),
        BYTES_PER_SCORED_PAIR,
        workers=question.workers,
        progress=question.progress,
        remedy="This null needs the whole projection. Use null='conditional', which does not",
    )
    edges = Edges.of(shared._replace(data=shared.data.astype(np.int64)).to_sorted_csr(size))
    space = PairSpace((size, size), ordered=False, loops=False)
    model = Ensemble(edges, make_urn(space, edges, None, describe_cell), describe_cell)
    links = model.score(question.alternative, alpha=question.highest_alpha)
    if (among := question.among) is None:
        return links
    u, v = (find_sorted(among, ends) for ends in links.edges[:2])
    kept = np.flatnonzero(np.maximum(u, v) < len(among))
    edges, tests = Edges(u, v, links.edges.weights).take(kept), len(among) * (len(among) - 1) // 2
    return ScoredLinks(edges, links.expected[kept], links.verdict.take(kept), tests)


NULLS: dict[str, Callable[[csr_array, Question], CaseScores | ScoredLinks]] = {
    **{name: partial(_by_classes, fit) for name, fit in CLASS_NULLS.items()},
    "fdsm": fdsm.score,
    "ghype": _ghype,
}
