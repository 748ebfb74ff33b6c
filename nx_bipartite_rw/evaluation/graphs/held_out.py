"""A split of the user's own making, from labels to matrices."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from ...data.adjacency import growing_positions, positions, read_edges
from ...data.biadjacency import Biadjacency, TwoMode
from ...support.arrays import find_sorted
from ...support.sparse import Edges, binary
from ..splits import Split, hide

Pair: TypeAlias = tuple[Hashable, Hashable]
HeldOut: TypeAlias = TwoMode | Iterable[Pair]


def own_split(B: TwoMode, data: Biadjacency, test: HeldOut, weight: str | None) -> Split:
    """``data``, which was read from B, and ``test``, whose new nodes come after those of B."""
    rows, columns = growing_positions(data.rows), growing_positions(data.columns)
    pairs = _pairs(test, weight)
    in_order = isinstance(B, Biadjacency) and not isinstance(test, nx.Graph)
    if not in_order:
        pairs = [_member_first(pair, rows, columns) for pair in pairs]
    ends = np.array([(rows[u], columns[j]) for u, j in pairs], np.int64).reshape(-1, 2)
    if not (ends < data.matrix.shape).all(axis=1).any():
        raise ValueError(
            "test has no edge between two nodes of B. Check that it has the same labels, and the "
            "same side first"
        )
    shape = len(rows), len(columns)
    A, known = data.matrix, Edges.of(data.matrix)
    keys = known.sources.astype(np.int64) * shape[1] + known.targets
    places = find_sorted(keys, ends[:, 0] * shape[1] + ends[:, 1])
    in_both = places < A.nnz
    if not in_both.any():
        return Split(A, binary(Edges(ends[:, 0], ends[:, 1], np.ones(len(ends))).to_csr(shape)))
    if not in_both.all():
        raise ValueError(
            f"B has {in_both.sum():,} of the {len(pairs):,} edges of test, such as "
            f"{pairs[in_both.argmax()]!r}, and lacks others, such as {pairs[in_both.argmin()]!r}. "
            "What a node has is never recommended to it, so leave those that B has out of test; "
            "or, to hide them all, put the others into B"
        )
    split = hide(A, np.isin(np.arange(A.nnz), places))
    if not split.training.nnz:
        raise ValueError("test hides every edge of B. Leave some to learn from")
    return split


def _pairs(test: Any, weight: str | None) -> list[Pair]:
    if isinstance(test, Biadjacency):
        return _labelled(Edges.of(test.matrix), test.rows, test.columns)
    if isinstance(test, nx.Graph):
        # Edges to be found need no weights, so they may lack the attribute that B's have.
        weighted = any(weight in attributes for *_, attributes in test.edges(data=True))
        edges, _ = read_edges(test, positions(test), weight if weighted else None)
        return _labelled(edges.take(edges.weights > 0), list(test), list(test))
    pairs = test.tolist() if isinstance(test, np.ndarray) else test
    pairs = list(pairs) if isinstance(pairs, Iterable) else [pairs]
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError(
                f"test holds {pair!r}, which is not a pair of nodes. Pass a graph, pairs, or for a "
                "table nx_bipartite_rw.Biadjacency.from_edgelist(table, onto, via)"
            )
        if any(end is None or (isinstance(end, float) and np.isnan(end)) for end in pair):
            raise ValueError(f"an end of {pair!r} in test is missing. Leave such pairs out")
    return [(u, v) for u, v in pairs]


def _labelled(edges: Edges, sources: list[Hashable], targets: list[Hashable]) -> list[Pair]:
    ends = zip(edges.sources.tolist(), edges.targets.tolist(), strict=True)
    return [(sources[u], targets[v]) for u, v in ends]


def _member_first(
    pair: Pair, rows: Mapping[Hashable, int], columns: Mapping[Hashable, int]
) -> Pair:
    u, v = pair
    forward, backward = u in rows or v in columns, v in rows or u in columns
    if forward and backward:
        raise nx.NetworkXAlgorithmError(
            f"edge {pair!r} of test has both ends on one side of B. Remove it or, if the sides "
            "share labels, pass both B and test as nx_bipartite_rw.Biadjacency"
        )
    if not forward and not backward:
        raise nx.NodeNotFound(
            f"neither end of edge {pair!r} of test is in B, so their sides are unknown. Add them "
            "to B as isolated nodes, or pass both B and test as nx_bipartite_rw.Biadjacency"
        )
    return pair if forward else (v, u)
