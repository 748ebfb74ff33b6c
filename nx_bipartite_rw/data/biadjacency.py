"""Two-mode data as a labelled sparse matrix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from itertools import repeat
from typing import Any, TypeAlias

import networkx as nx
import numpy as np
from scipy.sparse import csr_array, issparse

from ..support.checks import check_number
from ..support.docstrings import documented
from ..support.sparse import Edges, binary, clean_matrix, column_sums, row_sums, with_data
from ..support.types import Array
from .adjacency import check_graph, flat_attributes
from .attributes import Attributes, attach, attributes_in, matched, of_both_sides
from .cells import Cells, labels_to_drop
from .edge_lists import Key, Split, edge_list_cells, key_columns, weight_column
from .graph_sides import read_sides
from .incidence import incidence_cells, label_columns
from .networkx_internals import new_graph, node_attributes
from .provenance import record
from .tables import as_list, as_table
from .texts import DATA, READING
from .wording import SOURCES


class Biadjacency:
    """Two-mode data whose sides have separate labels, so user 1 is never movie 1.

    Pass it in place of ``B, nodes`` to project onto its rows, or pass ``.T`` to project onto its
    columns. Building one takes time and memory linear in the edges.

    Parameters
    ----------
    matrix : sparse or dense matrix
        Weights, none negative. Zero is no edge.
    rows, columns : iterable, optional
        Distinct labels of each side. The default is 0, 1, 2, ...

    Attributes
    ----------
    matrix : scipy.sparse.csr_array
    rows, columns : list
    row_attributes, column_attributes : mapping
        The attributes of each node that has any, by label.
    graph_attributes : mapping
        What every resulting graph inherits.

    See Also
    --------
    read_biadjacency : The same from a file.

    Examples
    --------
    >>> table = {"user": [1, 2, 2, 3], "item": [1, 1, 3, 2]}
    >>> data = brw.Biadjacency.from_edgelist(table, onto="user", via="item")
    >>> data
    <Biadjacency: 3 rows, 3 columns, 4 edges>
    >>> list(brw.bpr_projected_graph(data).edges), list(brw.bpr_projected_graph(data.T).edges)
    ([(1, 2)], [(1, 3)])
    """

    def __init__(
        self,
        matrix: Any,
        rows: Iterable[Hashable] | None = None,
        columns: Iterable[Hashable] | None = None,
    ) -> None:
        if np.ma.is_masked(matrix):
            row, column = np.argwhere(matrix.mask)[0]
            raise ValueError(f"row {row}, column {column} is masked. Fill it, as with .filled(0)")
        self.matrix: csr_array = clean_matrix(matrix).copy()
        self.rows = _checked_labels("rows", rows, self.matrix.shape[0])
        self.columns = _checked_labels("columns", columns, self.matrix.shape[1])
        self.graph_attributes: Mapping[str, Any] = {}
        self.row_attributes: Attributes = {}
        self.column_attributes: Attributes = {}

    @classmethod
    @documented(DATA)
    def from_graph(
        cls, B: nx.Graph, nodes: Iterable[Hashable], weight: str | None = "weight"
    ) -> Biadjacency:
        """Read a bipartite graph, with ``nodes`` as the rows and all other nodes as the columns.

        Parameters
        ----------
        B : NetworkX graph
            Parallel edges add up. A directed graph's edges must all run the same way.
        nodes : iterable
            One whole side.
        $weight

        Returns
        -------
        Biadjacency
            With the attributes of the graph and of its nodes.
        """
        data = cls(*read_sides(B, nodes, weight))
        known = node_attributes(B)
        data.graph_attributes = flat_attributes(B)
        data.row_attributes = {u: own for u in data.rows if (own := known[u])}
        data.column_attributes = {x: own for x in data.columns if (own := known[x])}
        return data

    @classmethod
    @documented(READING)
    def from_edgelist(
        cls,
        table: Any,
        onto: Key,
        via: Key,
        weight: Hashable | None = "auto",
        *,
        split: Split = None,
        drop: Iterable[Hashable] = (),
        drop_missing: bool = False,
    ) -> Biadjacency:
        """Read a table with a row for each edge. Repeated rows add up.

        Parameters
        ----------
        table : pandas, Polars or PyArrow table, or dict of columns
            A cell that holds a list stands for a row with each of its ids.
        onto, via : column name or list of them
            The ids that become the rows, and those that become the columns. With
            ``via=["place", "day"]`` the ids are tuples, and link only what shares both.
        $weight_column
        $split
        $drop
        $drop_missing

        Returns
        -------
        Biadjacency
            Its nodes are in order of first appearance.

        Examples
        --------
        >>> papers = {"authors": ["Ames; Bell", "Bell; Cruz"], "paper": [1, 2]}
        >>> brw.Biadjacency.from_edgelist(papers, "authors", "paper", split=";").rows
        ['Ames', 'Bell', 'Cruz']
        """
        table = as_table(table)
        ends = key_columns(table, onto), key_columns(table, via)
        weights = weight_column(table, weight, [*ends[0], *ends[1]])
        cells = edge_list_cells(table, ends, weights, split, drop_missing)
        return biadjacency_of(cells.without(labels_to_drop(drop)))

    @classmethod
    @documented(READING)
    def from_incidence(
        cls, table: Any, labels: Hashable | None = None, *, drop: Iterable[Hashable] = ()
    ) -> Biadjacency:
        """Read a table with a row for each node of one side and a column for each of the other.

        Parameters
        ----------
        table : pandas, Polars or PyArrow table, dict of columns, or matrix
            Rows with the same label add up. A row or column of totals is refused.
        labels : column name or False, optional
            The column of row labels. By default that is the first if it holds text, and else
            the index of a pandas table. False says that every column is data.
        $drop

        Returns
        -------
        Biadjacency
            With a row for each label.
        """
        drop, indexed = labels_to_drop(drop), hasattr(table, "iloc")
        if issparse(table) or isinstance(table, np.ndarray):
            if (labels is None or labels is False) and not drop:
                return cls(table)
            dense = table.toarray() if issparse(table) else table
            table, labels = dict(enumerate(dense.T)), False if labels is None else labels
        table = as_table(table)
        return biadjacency_of(incidence_cells(table, label_columns(table, labels, indexed), drop))

    def transpose(self) -> Biadjacency:
        """Swap the sides. ``data.T`` is short for this.

        Returns
        -------
        Biadjacency
            A new one, whose rows are the columns of this one.
        """
        other = Biadjacency(self.matrix.T, self.columns, self.rows)
        other.graph_attributes = self.graph_attributes
        other.row_attributes, other.column_attributes = self.column_attributes, self.row_attributes
        return other

    T = property(transpose)

    def binary(self) -> Biadjacency:
        """Give every edge the weight 1, so that repeated rows count once.

        Returns
        -------
        Biadjacency
            A new one, with the same nodes and attributes.
        """
        return self._after(binary(self.matrix), "binary")

    @documented(SOURCES)
    def rca(self, threshold: float = 1) -> Biadjacency:
        """Keep the edges of revealed comparative advantage, each with the weight 1.

        With row sums s, column sums t and the total W, an edge stays if
        B_uj W ≥ threshold × s_u t_j. One that falls short only by rounding stays too.

        Parameters
        ----------
        threshold : float, default 1
            The least ratio of a column's share in a row to its share in all the data.

        Returns
        -------
        Biadjacency
            A new one, with the same nodes and attributes.

        References
        ----------
        $balassa

        Examples
        --------
        >>> brw.Biadjacency([[9, 1], [20, 20]]).rca().matrix.toarray().tolist()
        [[1.0, 0.0], [0.0, 1.0]]
        """
        threshold = check_number("threshold", threshold, low=0)
        # Scaled, so that no sum overflows.
        A = with_data(self.matrix, self.matrix.data / self.matrix.data.max(initial=0))
        u, j, weights = Edges.of(A)
        in_row, in_all = weights / row_sums(A)[u], column_sums(A)[j] / weights.sum()
        kept = in_row >= threshold * in_all * (1 - 1e-12)
        return self._after(with_data(A, kept.astype(float)), "rca", threshold=threshold)

    def with_attributes(self, table: Any, key: Hashable) -> Biadjacency:
        """Give the rows attributes, which the nodes of every resulting graph then carry.

        Tables of edges get them as the columns ``source_NAME`` and ``target_NAME``.
        For the columns, use ``data.T.with_attributes(table, key).T``.

        Parameters
        ----------
        table : pandas, Polars or PyArrow table, or dict of columns
            A row for each node. It may leave nodes out and list others. A blank cell sets nothing.
        key : column name
            The column of ids. Every other column becomes an attribute.

        Returns
        -------
        Biadjacency
            A new one. Earlier attributes stay, unless the table has one of the same name.

        Examples
        --------
        >>> data = brw.Biadjacency([[1], [1]], rows=["Ada", "Bo"])
        >>> data = data.with_attributes({"name": ["Ada"], "born": [1815]}, "name")
        >>> dict(brw.project(data).nodes(data=True))
        {'Ada': {'born': 1815}, 'Bo': {}}
        """
        other, table = self._with(self.matrix), as_table(table)
        new = matched(attributes_in(table, table.find(key)), self.rows)
        other.row_attributes = attach(self.row_attributes, new)
        return other

    def __repr__(self) -> str:
        sizes = f"{len(self.rows):,} rows, {len(self.columns):,} columns, {self.matrix.nnz:,} edges"
        return f"<Biadjacency: {sizes}>"

    def _with(self, matrix: Any) -> Biadjacency:
        other = copy(self)
        other.matrix = clean_matrix(matrix).copy()
        other.rows, other.columns = list(self.rows), list(self.columns)
        return other

    def _after(self, matrix: Any, method: str, **settings: Any) -> Biadjacency:
        """The result of a step that changes the data, which later results will record."""
        other, history = self._with(matrix), new_graph(nx.Graph, self.graph_attributes, [])
        record(history, f"Biadjacency.{method}", **settings)
        other.graph_attributes = history.graph
        return other


TwoMode: TypeAlias = nx.Graph | Biadjacency
Nodes: TypeAlias = Iterable[Hashable] | None


def as_biadjacency(B: TwoMode, nodes: Nodes, weight: str | None = "weight") -> Biadjacency:
    """What every function does with its ``B, nodes``."""
    if not isinstance(B, Biadjacency):
        return Biadjacency.from_graph(B, required_nodes(B, nodes), weight)
    if nodes is not None and list(nodes) != B.rows:
        raise TypeError("a Biadjacency is projected onto its rows. Leave nodes out, or pass B.T")
    if weight not in ("weight", None):
        raise ValueError(f"a Biadjacency has one set of weights, not {weight!r}. Leave weight out")
    return B if weight else B._with(binary(B.matrix))


def biadjacency_of(cells: Cells) -> Biadjacency:
    # The labels are distinct and the matrix is new, so neither is checked or copied again.
    data = object.__new__(Biadjacency)
    data.matrix, data.rows, data.columns = clean_matrix(cells.matrix()), cells.rows, cells.columns
    data.row_attributes, data.column_attributes = cells.row_attributes, cells.column_attributes
    data.graph_attributes = cells.graph_attributes
    return data


def required_nodes(B: nx.Graph, nodes: Nodes) -> Iterable[Hashable]:
    check_graph("B", B)
    if nodes is None:
        raise TypeError("nodes is missing. Pass the side of B to project onto")
    return nodes


def graph_of_rows(data: Biadjacency, kind: type[nx.Graph], only: Array | None = None) -> nx.Graph:
    """The rows, or ``only`` those at these positions, as a graph with attributes and no edges."""
    rows = data.rows if only is None else [data.rows[at] for at in only.tolist()]
    known = data.row_attributes
    attributes = map(known.get, rows, repeat({})) if known else ()
    return new_graph(kind, data.graph_attributes, rows, attributes)


def attributes_of_both_sides(data: Biadjacency) -> Attributes:
    return of_both_sides(data.rows, data.row_attributes, data.columns, data.column_attributes)


def _checked_labels(side: str, labels: Iterable[Hashable] | None, size: int) -> list[Hashable]:
    listed = as_list(range(size) if labels is None else labels)
    if len(listed) != size:
        raise ValueError(f"the matrix has {size} {side} but {len(listed)} labels. Give one each")
    distinct = set(listed)
    if len(distinct) < size or None in distinct:
        label = None if None in distinct else Counter(listed).most_common(1)[0][0]
        raise ValueError(f"{label!r} cannot label the {side}: give each a distinct label, not None")
    return listed
