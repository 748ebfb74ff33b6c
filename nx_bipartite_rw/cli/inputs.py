"""From a table to the data that a command works on, with a note of what was read."""

import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from ..data.adjacency import growing_positions
from ..data.attributes import Attributes, joined
from ..data.biadjacency import Biadjacency
from ..data.count_graph import Counts, as_counts
from ..ensemble.pair_values import check_symmetric
from ..support.sparse import Edges
from ..support.types import Array
from .files import read_sheet
from .table import Table, find_table

TOTAL = re.compile(r"total|\bsum|^all$|gesamt", re.IGNORECASE)


SIDES = {"--onto": "the side to project onto", "--via": "the side that joins them"}


def add_arguments(sub: ArgumentParser, ends: dict[str, str]) -> None:
    sub.add_argument(
        "file", help="CSV or TSV, gzipped or not, Parquet or xlsx; - for standard input"
    )
    add = sub.add_argument_group("columns, by name or by number from 1").add_argument
    for (flag, meaning), place in zip(ends.items(), ("first", "second"), strict=True):
        add(flag, dest=place, metavar="COL", help=f"{meaning} (default: the {place} column)")
    add("--weight", metavar="COL", help="the weights (default: a column named weight)")
    add("--no-weight", action="store_true", help="count each row once")
    add("--incidence", action="store_true", help="the file is a matrix, with labels first")
    add("--transpose", action="store_true", help="swap the two sides")
    add("--binary", action="store_true", help="give every edge the weight 1")
    add("--rca", action="store_true", help="keep edges of revealed comparative advantage")
    add("--nodes", metavar="FILE", help="a table of node attributes, with the ids first")
    add = sub.add_argument_group("reading, if the file leaves doubt").add_argument
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip", type=int, metavar="N", help="lines above the table")
    add("--sep", metavar="CHAR", help=r"the separator, such as ';', ' ' or '\t'")
    add("--decimal", choices=[".", ","], metavar="CHAR", help="the decimal mark")
    add("--comment", metavar="CHAR", help="leave out lines that start with this")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--sheet", metavar="NAME", help="the worksheet, if several have data")


class Cells(NamedTuple):
    edges: Edges
    rows: list[Hashable]
    columns: list[Hashable]
    note: str

    def biadjacency(self) -> tuple[Biadjacency, str]:
        shape = len(self.rows), len(self.columns)
        data = Biadjacency(self.edges.to_csr(shape), self.rows, self.columns)
        return data, f"{self.note}: {shape[0]:,} x {shape[1]:,} nodes, {data.matrix.nnz:,} edges"


def read_cells(options: Namespace) -> Cells:
    table = find_table(read_sheet(options), options)
    edges, rows, columns, note = (_incidence if options.incidence else _edge_list)(table, options)
    layout = f", {table.title_rows} title row(s) left out" if table.title_rows else ""
    note = f"read {len(table):,} rows{layout}{'' if table.has_header else ', no header'}; {note}"
    if options.transpose:
        return Cells(
            Edges(edges.targets, edges.sources, edges.weights), columns, rows, f"{note}, swapped"
        )
    return Cells(edges, rows, columns, note)


def read_two_mode(options: Namespace) -> tuple[Biadjacency, str]:
    data, note = read_cells(options).biadjacency()
    data = data.binary() if options.binary else data
    data = data.rca() if options.rca else data
    data.row_attributes = _attributes(options, data.rows)
    return data, note


def _attributes(options: Namespace, labels: list[Hashable]) -> Attributes:
    if not options.nodes:
        return {}
    unset = Namespace(**dict.fromkeys(vars(options)) | {"file": options.nodes, "header": True})
    table = find_table(read_sheet(unset), unset)
    columns = dict(zip(table.names, table.columns, strict=True))
    found = joined({}, labels, columns, table.names[0])
    return {label: found.get(label, {}) for label in labels}


def read_contacts(options: Namespace) -> tuple[Counts, str]:
    edges, rows, columns, note = cells = read_cells(options)
    if options.two_mode or (options.incidence and set(rows) != set(columns)):
        data, note = cells.biadjacency()
        counts = as_counts(data, "weight", None, loops=True)
        return replace(counts, node_attributes=_attributes(options, counts.labels)), note
    position = growing_positions(rows)
    edges = edges._replace(targets=np.array([position[label] for label in columns])[edges.targets])
    labels = list(position)
    if options.incidence and not options.directed:
        matrix = edges.to_csr((len(labels), len(labels)))
        edges = Edges.of(matrix)
        try:
            mirrored = matrix[edges.targets, edges.sources] if matrix.nnz else edges.weights
            check_symmetric("the count", edges, mirrored, lambda u, v: str((labels[u], labels[v])))
        except ValueError as error:
            raise ValueError(f"{error}, or pass --directed") from None
        edges = edges.take(edges.sources <= edges.targets)
    counts = Counts.of_edges(labels, edges, options.directed, options.self_loops)
    counts = replace(counts, node_attributes=_attributes(options, labels))
    return counts, f"{note}: {len(labels):,} nodes, {len(counts.edges.weights):,} links"


def _encode(ids: Any) -> tuple[Array, list[Hashable]]:
    """Ids that look the same, but for how an accent or a space is encoded, are one node."""
    encoded = ids.dictionary_encode()
    spellings = encoded.dictionary.to_pylist()
    position = growing_positions()
    same = np.array([position[normalize("NFC", x).replace("\xa0", " ")] for x in spellings])
    first = np.unique(same, return_index=True)[1]
    return same[encoded.indices.to_numpy()], [spellings[at] for at in first.tolist()]


def _edge_list(table: Table, options: Namespace) -> Cells:
    chosen = [
        None if name is None else table.find(name) for name in (options.first, options.second)
    ]
    weight = None
    if options.weight and options.no_weight:
        raise ValueError("--weight and --no-weight contradict each other. Leave one out")
    if options.weight or (not options.no_weight and "weight" in map(str.casefold, table.names)):
        weight = table.find(options.weight or "weight")
    # A column without a name holds the row numbers that R and pandas write.
    free = [at for at, name in enumerate(table.names) if name and at not in (*chosen, weight)]
    if chosen.count(None) > len(free) or (chosen[0] is not None and chosen[0] == chosen[1]):
        raise ValueError(f"two different columns of ids are needed; the columns are {table.names}")
    first, second = (free.pop(0) if at is None else at for at in chosen)
    numeric = [at for at in range(len(table.names)) if table.is_numeric(at)]
    if (
        not table.names[0]
        and chosen == [None, None]
        and numeric == list(range(1, len(table.names)))
    ):
        raise ValueError("this looks like a matrix. Pass --incidence, or name the two id columns")

    candidates = [table.names[at] for at in free if at in numeric]
    must_ask = options.command == "filter" or not table.has_header
    if must_ask and candidates and weight is None and not options.no_weight:
        raise ValueError(
            f"the column(s) {candidates} hold numbers. If one has the weights, name it with "
            "--weight; to count each row once, pass --no-weight"
        )
    (sources, rows), (targets, columns) = _encode(table.ids(first)), _encode(table.ids(second))
    weights = np.ones(len(table)) if weight is None else table.numbers([weight])
    weighed = "no weight column" if weight is None else f"weights {table.names[weight]!r}"
    note = f"columns {table.names[first]!r} and {table.names[second]!r}, {weighed}"
    return Cells(Edges(sources, targets, weights), rows, columns, note)


def _incidence(table: Table, options: Namespace) -> Cells:
    if options.first or options.second or options.weight:
        raise ValueError(
            "a matrix has no id or weight columns. To swap its sides, pass --transpose"
        )
    sources, rows = _encode(table.ids(0))
    if len(rows) < len(table) and table.is_numeric(0):
        raise ValueError("the first column has repeated numbers. Put a label for each row first")
    if "" in table.names[1:]:
        raise ValueError(f"column {table.names.index('', 1) + 1} has no label. Give it one")
    position = growing_positions()
    targets = np.array([position[name] for name in table.names[1:]])
    cells = table.numbers(list(range(1, len(table.names))), blank="0").reshape(-1, len(table))
    for label, lines in (table.names[-1], cells), (table.columns[0][-1].as_py(), cells.T):
        if (
            TOTAL.search(label)
            and len(lines) > 2
            and np.allclose(lines[-1], lines[:-1].sum(axis=0))
        ):
            raise ValueError(f"{label!r} is the sum of the others, not a node. Delete it")
    across, down = cells.nonzero()
    weights = np.ones(len(down)) if options.no_weight else cells[across, down]
    return Cells(
        Edges(sources[down], targets[across], weights),
        rows,
        list(position),
        "a matrix, blanks as 0",
    )
