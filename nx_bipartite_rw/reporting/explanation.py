"""Why two nodes are linked."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from ..backbone.conditional import Conditional
from ..data.biadjacency import Nodes, TwoMode
from ..data.prepared import Prepared, kept
from ..data.texts import DATA
from ..projection.job import Projection
from ..projection.methods import method_named
from ..projection.texts import PROJECTING
from ..support.docstrings import documented


@dataclass(frozen=True)
class LinkExplanation:
    """What :func:`explain_link` found."""

    weight: float  #: Of source → target, as :func:`project` gives it; 0 if it gives none.
    shared: int  #: The number of shared neighbours.
    expected: float  #: That number by chance, with both sides' degrees fixed.
    p_value: float  #: The chance of sharing at least as many, not corrected for many tests.
    log_p_value: float  #: Its natural logarithm, which stays right where it underflows to 0.
    #: Each shared neighbour's part of the weight, the largest in size first.
    neighbors: dict[Hashable, float | None]


@documented(DATA, PROJECTING)
def explain_link(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    source: Hashable,
    target: Hashable,
    method: str = "bpr",
    weight: str | None = "weight",
    lam: float | None = None,
) -> LinkExplanation:
    """One link's weight, the shared neighbours that make it up, and whether it is more than chance.

    A method adds up a term for each shared neighbour, and the weight is divided in proportion to
    those terms. Euclidean and Pearson weights also depend on what is not shared, so their parts
    are None, and every pair has one, as with ``all_pairs=True``.

    The test is that of :func:`projection_backbone` under its default null. The first call prepares
    the data. A :class:`Biadjacency` keeps that, and its matrix becomes read-only; later calls then
    take time in the source's two-step paths.

    Parameters
    ----------
    $two_mode
    source, target : node
        Two different members of ``nodes``.
    $method
    $weight
    $lam

    Returns
    -------
    LinkExplanation

    See Also
    --------
    project : With ``sources=``, all links of one node.
    projection_significance : The test for all pairs, with a correction.

    Examples
    --------
    >>> papers = nx.Graph(["ax", "bx", "ay", "by", "cy", "cz"])
    >>> link = brw.explain_link(papers, "abc", source="a", target="b", method="newman")
    >>> link.weight, link.neighbors
    (1.5, {'x': 1.0, 'y': 0.5})
    """
    prepared, apart = Prepared(B, nodes, weight), method_named(method).all_pairs
    data, u, v = prepared.data, prepared.row("source", source), prepared.row("target", target)
    if u == v:
        raise ValueError(f"source and target are both {source!r}. Name two different nodes")
    job = Projection(
        prepared.matrix,
        method,
        as_edges=False,
        lam=lam,
        among=np.sort([u, v]),
        sources=np.array([u]),
        all_pairs=apart,
        keep=prepared.product,
    )
    total = job.typed(job.rows().data).sum().item()
    columns, terms = job.product.terms_of_pair(0, int(u < v))
    order = np.lexsort((columns, -terms))
    parts = [None] * len(terms) if apart else (total * (terms[order] / terms.sum())).tolist()
    neighbors = {data.columns[j]: x for j, x in zip(columns[order], parts, strict=True)}
    null = kept(data, "null", lambda: Conditional(data.matrix))
    expected, log_p = null.judge(u, v, len(columns))
    p_value = float(np.exp(log_p)) if log_p >= np.log(np.finfo(float).tiny) else 0.0
    return LinkExplanation(total, len(columns), expected, p_value, log_p, neighbors)
