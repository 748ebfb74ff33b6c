"""The two public readers."""

import logging
from collections.abc import Hashable, Iterable

import networkx as nx
import numpy as np

from ...support.docstrings import documented
from ...support.memory import require_room
from ..biadjacency import Biadjacency
from ..edge_lists import Key, Split
from ..networkx_internals import USUAL_BYTES_PER_EDGE, fill_unsorted, weight_dicts
from ..texts import READING
from .networks import counts_of, read_cells, two_mode_data
from .options import Location, options_among

log = logging.getLogger("nx_bipartite_rw")


@documented(READING)
def read_biadjacency(
    path: Location,
    onto: Key = None,
    via: Key = None,
    *,
    weight: Hashable | None = "auto",
    split: Split = None,
    incidence: bool = False,
    lists: bool = False,
    labels: bool | None = None,
    transpose: bool = False,
    drop: Iterable[Hashable] = (),
    drop_missing: bool = False,
    nodes: Location | None = None,
    header: bool | None = None,
    skip: int | None = None,
    sep: str | None = None,
    quotes: bool | None = None,
    decimal: str | None = None,
    comment: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> Biadjacency:
    """Read two-mode data from a file, as the command does.

    Every line is a row, a header, a title, a comment or blank, or the file is refused. Where two
    readings are plausible, the error names the option that chooses. Time and memory are linear
    in the file. Tables need the ``cli`` extra. What was read is logged at level INFO.

    Parameters
    ----------
    $path
    onto, via : column, or list of columns, optional
        The ids that become the rows, and those that become the columns: by name in any letter
        case, or by number from 1. The default is the first two columns. In GEXF and GraphML,
        ``onto`` is the value of the node attribute that marks the side.
    $weight_column
    $split
    $shape
    $drop
    $drop_missing
    $node_file
    $dialect

    Returns
    -------
    Biadjacency
        Its labels are text, but for numbers that Parquet stores as such. Repeated rows add up.
        ``nodes`` gives attributes to the rows.

    See Also
    --------
    Biadjacency.from_edgelist : The same from a table in memory.
    read_counts : For a network of counts.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "papers.csv")
    ...     _ = path.write_text("Authors,EID\\nAmes; Bell,e1\\nBell; Cruz,e2\\n")
    ...     brw.read_biadjacency(path, "Authors", "EID", split=";")
    <Biadjacency: 3 rows, 2 columns, 4 edges>
    """
    options = options_among(locals(), first=onto, second=via)
    data, summary = two_mode_data(read_cells(options), options)
    log.info(summary)
    return data


@documented(READING)
def read_counts(
    path: Location,
    source: Key = None,
    target: Key = None,
    *,
    directed: bool = False,
    two_mode: bool = False,
    mirrored: bool | None = None,
    weight: Hashable | None = "auto",
    split: Split = None,
    incidence: bool = False,
    lists: bool = False,
    labels: bool | None = None,
    transpose: bool = False,
    drop: Iterable[Hashable] = (),
    drop_missing: bool = False,
    nodes: Location | None = None,
    header: bool | None = None,
    skip: int | None = None,
    sep: str | None = None,
    quotes: bool | None = None,
    decimal: str | None = None,
    comment: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> nx.Graph:
    """Read a network of counts or other weights from a file, as the ``filter`` command does.

    It reads and refuses what :func:`read_biadjacency` does, in linear time and memory. A file
    that declares itself directed or two-mode is believed.

    Parameters
    ----------
    $path
    source, target : column, or list of columns, optional
        The two ends of each link. The default is the first two columns.
    directed : bool, default False
        Keep ``a,b`` apart from ``b,a``. Otherwise they add up, as repeated rows do.
    two_mode : bool, default False
        The two ends are different sides. So are a matrix's, if their labels differ.
    mirrored : bool, optional
        Whether each pair is listed both ways, and counts once. If every row has its mirror,
        this must be given.
    $weight_column
    $split
    $shape
    $drop
    $drop_missing
    $node_file
    $dialect

    Returns
    -------
    Graph or DiGraph
        Edges have a ``weight``, an integer if all are whole. Two sides are marked by
        ``bipartite``, and if they share ids, each id starts with its column's name and a colon.

    See Also
    --------
    ghype_filter : Keeps the links that are more than chance.
    read_biadjacency : For two-mode data to project.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "calls.csv")
    ...     _ = path.write_text("from,to\\nAda,Bo\\nBo,Ada\\nBo,Cy\\n")
    ...     list(brw.read_counts(path).edges(data="weight"))
    [('Ada', 'Bo', 2), ('Bo', 'Cy', 1)]
    """
    options = options_among(locals(), first=source, second=target, ends=("source", "target"))
    kind = {"directed": directed, "two_mode": two_mode, "mirrored": mirrored}
    counts, summary = counts_of(read_cells(options), options, **kind, loops=True, for_graph=True)  # type: ignore[arg-type]
    (u, v, weights), _ = counts.arrange(counts.edges.take(counts.edges.weights > 0))
    require_room(USUAL_BYTES_PER_EDGE * len(u), f"a graph of {len(u):,} links", "Use the command")
    G = counts.without_edges()
    whole = (weights % 1 == 0).all() and weights.max(initial=0) < 2**53
    fill_unsorted(G, u, v, weight_dicts(weights.astype(np.int64) if whole else weights))
    for mark, side in enumerate((counts.row_nodes, counts.column_nodes) * counts.two_mode):
        G.add_nodes_from((counts.labels[at] for at in side.tolist()), bipartite=mark)
    log.info(summary)
    return G
