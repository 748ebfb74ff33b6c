"""GEXF and GraphML, which NetworkX reads, and Matrix Market, which SciPy does."""

import io
import warnings
from collections.abc import Hashable
from typing import IO, Any
from xml.etree.ElementTree import ParseError

import networkx as nx
import numpy as np
from scipy.io import mminfo, mmread

from ...support.memory import require_room
from ...support.sparse import Edges, clean_matrix
from ..adjacency import flat_attributes, positions, read_edges
from ..biadjacency import Biadjacency
from ..cells import Cells
from ..option_names import option
from .options import Options

XML_READERS = {".gexf": nx.read_gexf, ".graphml": nx.read_graphml}
BYTES_PER_LABEL = 200


def numbered(count: int, start: int = 1) -> list[Hashable]:
    require_room(
        BYTES_PER_LABEL * count, f"{count:,} nodes", "Check the sizes that the file states"
    )
    return list(map(str, range(start, start + count)))


def refuse_columns(options: Options, name: str) -> None:
    if options.named() or options.split or options.lists:
        raise ValueError(
            f"a {name} file has no columns to name or split. To swap its sides, pass "
            f"{option('transpose', True)}"
        )


def read_matrix_market(text: str, options: Options) -> Cells:
    refuse_columns(options, "Matrix Market")
    content = text.encode()
    try:
        height, width = mminfo(io.BytesIO(content))[:2]
        rows, columns = numbered(height), numbered(width)
        # SciPy announces a change of the returned type, and either will do.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            edges = Edges.of(clean_matrix(mmread(io.BytesIO(content))))
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{options.path} cannot be read as Matrix Market: {error}") from None
    weighted = "pattern" not in text[:80].lower()
    return Cells(edges, rows, columns, ("Matrix Market",), weighted=weighted, is_matrix=True)


def read_xml(file: IO[bytes], suffix: str, options: Options) -> Cells:
    name = {".gexf": "GEXF", ".graphml": "GraphML"}[suffix]
    try:
        G = XML_READERS[suffix](file)
    except (ParseError, nx.NetworkXError, KeyError, ValueError) as error:
        raise ValueError(f"{options.path} cannot be read as {name}: {error}") from None
    for own in G.nodes.values():  # Gephi's layout and time spans, which no table or GraphML holds
        for key in [key for key, value in own.items() if isinstance(value, dict | list)]:
            del own[key]
    weight: Any = options.weight
    found = sorted({key for *_, data in G.edges(data=True) for key in data})
    if weight == "auto":
        weight = next((key for key in found if key.casefold() == "weight"), "weight")
    notes = name, f"weights {weight!r}" if weight in found else "no weights"
    known: dict[str, Any] = {"weighted": weight in found, "graph_attributes": flat_attributes(G)}
    if options.for_counts and _marked_side(G, ["bipartite"], None) is None:
        edges, _ = read_edges(G, positions(G), weight, counts=True)
        attributes = dict(G.nodes(data=True))
        known |= {"row_attributes": attributes, "column_attributes": attributes}
        known |= {"declared": "directed" if G.is_directed() else "undirected"}
        return Cells(edges, list(G), list(G), notes, **known)
    data = Biadjacency.from_graph(G, _side(G, options), weight)
    known |= {"row_attributes": data.row_attributes, "column_attributes": data.column_attributes}
    return Cells(
        Edges.of(data.matrix), data.rows, data.columns, notes, declared="two-mode", **known
    )


def _side(G: nx.Graph, options: Options) -> list[Hashable]:
    """The rows: by an attribute that splits every edge, or by the direction of the edges."""
    keys = sorted({key for _, data in G.nodes(data=True) for key in data})
    keys.sort(key=lambda key: key not in ("bipartite", "type"))
    if (side := _marked_side(G, keys, options.first)) is not None:
        return side
    if options.first is not None:
        raise ValueError(
            f"{option('onto', options.first)} is not the value of a node attribute that tells "
            f"the sides apart. The attributes are {keys}"
        )
    if G.is_directed() and not any(G.in_degree(u) and G.out_degree(u) for u in G):
        return [u for u in G if not G.in_degree(u)]
    if len(G) and nx.is_connected(G.to_undirected(as_view=True)) and nx.is_bipartite(G):
        colour = nx.bipartite.color(G)
        return [u for u in G if colour[u] == colour[next(iter(G))]]
    raise ValueError(
        f"{options.path} does not tell two sides apart. Give its nodes the attribute bipartite, "
        "as 0 or 1"
    )


def _marked_side(G: nx.Graph, keys: list[str], wanted: Any) -> list[Hashable] | None:
    for key in keys:
        marks = {u: str(value) for u, value in G.nodes(data=key) if value is not None}
        values = np.unique(list(marks.values())).tolist()
        if len(marks) == len(G) and len(values) == 2:
            chosen = values[0] if wanted is None else str(wanted)
            if chosen in values and all(marks[u] != marks[v] for u, v in G.edges()):
                return [u for u in G if marks[u] == chosen]
    return None
