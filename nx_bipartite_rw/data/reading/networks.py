"""From a file to two-mode data or to counts, with a line that says what was read."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from ...support.extras import require
from ...support.sparse import Edges
from ..attributes import Attributes, attach, merged
from ..biadjacency import Biadjacency, biadjacency_of
from ..cells import Cells, labels_to_drop
from ..count_graph import Counts, as_counts
from ..networkx_internals import collector_paused
from ..option_names import option
from ..tables import encode
from .file_table import FileTable
from .node_files import read_attributes
from .options import Options
from .shapes import table_cells
from .sources import read_source


def read_cells(options: Options) -> Cells:
    with collector_paused():
        return _cells(options)


def _cells(options: Options) -> Cells:
    source = read_source(options)
    if isinstance(source, Cells):
        cells = source.without(labels_to_drop(options.drop))
    else:
        cells = table_cells(source, options)
        del source  # the text is larger than the matrix that is built next
        require("pyarrow", "cli").default_memory_pool().release_unused()
    if options.weight is None and cells.weighted:
        u, v, _ = cells.edges.take(cells.edges.weights > 0)
        cells = replace(cells, edges=Edges(u, v, np.ones(len(u))), weighted=False)
        cells = cells.noting("weights left out")
    if options.text_ids:
        cells = replace(cells, rows=_as_text(cells.rows), columns=_as_text(cells.columns))
    return cells.swapped() if options.transpose else cells


def _as_text(labels: list[Hashable]) -> list[Hashable]:
    if set(map(type, labels)) <= {str}:
        return labels
    texts = [" | ".join(map(str, x)) if isinstance(x, tuple) else str(x) for x in labels]
    if len(set(texts)) < len(texts):
        raise ValueError(
            f"two ids are both written {Counter(texts).most_common(1)[0][0]!r}. Rename one"
        )
    return list(texts)


def two_mode_data(cells: Cells, options: Options) -> tuple[Biadjacency, str]:
    if cells.declared == "undirected":
        raise ValueError(
            f"{options.path} declares an undirected network of one mode, which has no sides to "
            "project. Filter it instead, as with read_counts and ghype_filter"
        )
    data = biadjacency_of(cells)
    new = read_attributes(options, data.rows)
    data.row_attributes = attach(data.row_attributes, new)
    return data, _summary(cells, _sizes(data), new)


def counts_of(
    cells: Cells,
    options: Options,
    *,
    directed: bool,
    two_mode: bool,
    mirrored: bool | None,
    loops: bool,
    for_graph: bool,
) -> tuple[Counts, str]:
    """``for_graph`` makes the labels of two sides distinct, as one graph needs them."""
    differ = cells.is_matrix and set(map(str, cells.rows)) != set(map(str, cells.columns))
    if two_mode or differ or cells.declared == "two-mode":
        return _two_mode_counts(cells, options, for_graph)
    if directed and cells.declared == "undirected":
        raise ValueError(f"{options.path} says it is undirected. Drop {option('directed', True)}")
    directed = directed or cells.declared == "directed"
    both = cells.rows + cells.columns
    both = both if len(set(map(type, both))) < 2 else list(map(str, both))
    codes, labels = FileTable([], []).same_ids(encode(both))
    u, v, weights = cells.edges
    edges = Edges(codes[u], codes[len(cells.rows) :][v], weights)
    if not directed and cells.declared is None and (cells.is_matrix or mirrored is not False):
        edges = _each_pair_once(edges, labels, cells.is_matrix or mirrored is True)
    new = read_attributes(options, labels)
    counts = replace(
        Counts.of_edges(labels, edges, directed, loops),
        node_attributes=_for_all(labels, merged(cells.row_attributes, new)),
        graph_attributes=cells.graph_attributes,
    )
    sizes = f"{len(labels):,} nodes, {len(counts.edges.weights):,} {'directed ' * directed}links"
    return counts, _summary(cells, sizes, new)


def _each_pair_once(edges: Edges, labels: list[Hashable], mirrored: bool) -> Edges:
    matrix = edges.to_csr((len(labels), len(labels)))
    unequal = Edges.of((abs(matrix - matrix.T) > 1e-10 * matrix).tocsr())
    if not mirrored:
        if not len(unequal.sources) and (edges.sources != edges.targets).any():
            raise ValueError(
                "every pair is listed both ways with the same weight, and adding them would double "
                f"it. Pass {option('mirrored', True)} to read each once, "
                f"{option('mirrored', False)} "
                f"to add them, or {option('directed', True)}"
            )
        return edges
    if len(unequal.sources):
        u, v = int(unequal.sources[0]), int(unequal.targets[0])
        raise ValueError(
            f"the pair {(labels[u], labels[v])!r} has {matrix[u, v]:.15g} one way and "
            f"{matrix[v, u]:.15g} the other. Make it symmetric, or pass {option('directed', True)}"
        )
    return edges.take(edges.sources <= edges.targets)


def _two_mode_counts(cells: Cells, options: Options, for_graph: bool) -> tuple[Counts, str]:
    new = read_attributes(options, cells.rows + cells.columns)
    shared = set(cells.rows) & set(cells.columns)
    if doubtful := [label for label in new if label in shared]:
        raise ValueError(
            f"{doubtful[0]!r} in {options.nodes} is a node of each side. Make their ids distinct"
        )
    sides = (cells.rows, cells.row_attributes), (cells.columns, cells.column_attributes)
    own = [{**known.get(x, {}), **new.get(x, {})} for labels, known in sides for x in labels]
    if shared and for_graph:
        a, b = cells.sides
        rows, columns = [f"{a}:{x}" for x in cells.rows], [f"{b}:{x}" for x in cells.columns]
        cells = replace(cells, rows=list(rows), columns=list(columns))
        cells = cells.noting(f"ids start with {a}: or {b}: since the sides share some")
    data = biadjacency_of(cells)
    counts = as_counts(data, "weight", None, loops=True)
    attributes = dict(zip(counts.labels, own, strict=True)) if any(own) else {}
    return replace(counts, node_attributes=attributes), _summary(cells, _sizes(data), new)


def _for_all(labels: list[Hashable], known: Attributes) -> Attributes:
    return {label: known.get(label, {}) for label in labels} if known else {}


def _sizes(data: Biadjacency) -> str:
    return f"{len(data.rows):,} x {len(data.columns):,} nodes, {data.matrix.nnz:,} edges"


def _summary(cells: Cells, sizes: str, attributes: Attributes) -> str:
    with_attributes = f", attributes for {len(attributes):,} nodes" if attributes else ""
    return f"read {', '.join(cells.notes)}: {sizes}{with_attributes}"
