"""Write edges in the format that a file's extension names, all of them or nothing."""

import os
import re
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import networkx as nx
import numpy as np

from ..support.arrays import slices
from ..support.extras import require
from ..support.types import Array

FORMATS = ".csv", ".parquet", ".gexf", ".graphml"
RUN_BY_SPREADSHEETS = re.compile(r"=|[+\-@].*[(|!]", re.DOTALL)
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
ROWS_AT_ONCE = 1 << 18


class Result(NamedTuple):
    """One result in two forms, of which only one is worked out."""

    labels: list[Any]
    blocks: Callable[[], Iterable[dict[str, Array]]]  # at least one; ends are positions in labels
    graph: Callable[[], nx.Graph]


def add_arguments(sub: ArgumentParser) -> None:
    sub.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a .csv, .parquet, .gexf or .graphml file (default: print CSV)",
    )


def check_destination(output: str | None, source: str) -> None:
    if output is None:
        return
    path = Path(output)
    if path.suffix.lower() not in FORMATS:
        raise ValueError(f"cannot tell the format of {output!r}. End it in {', '.join(FORMATS)}")
    if not path.parent.is_dir() or path.is_dir():
        raise ValueError(f"{output!r} is a folder, or its folder does not exist. Choose another")
    if path.exists() and Path(source).exists() and path.samefile(source):
        raise ValueError(f"{output!r} is the input file. Choose another name for the result")


def write(result: Result, output: str | None) -> str:
    """Returns a note of what was written."""
    if output is None:
        return _csv(result, sys.stdout.buffer)
    writers = _csv, _parquet, _xml(nx.write_gexf), _xml(nx.write_graphml)
    with _replacing(Path(output).resolve()) as file:
        return writers[FORMATS.index(Path(output).suffix.lower())](result, file)


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _pieces(result: Result, labels: Any) -> Iterator[Any]:
    arrow = require("pyarrow", "cli")
    for block in result.blocks():
        for part in slices(len(block["source"]), ROWS_AT_ONCE) or [slice(0)]:
            ends = {end: labels.take(block[end][part]) for end in ("source", "target")}
            yield arrow.table({name: values[part] for name, values in block.items()} | ends)


def _csv(result: Result, file: BinaryIO) -> str:
    arrow, compute = require("pyarrow", "cli"), require("pyarrow.compute", "cli")
    text = arrow.large_string()
    # Each label is made safe once, not on each of its edges.
    guarded = [f"'{x}" if RUN_BY_SPREADSHEETS.match(x) else x for x in result.labels]
    quoted = [
        '"' + x.replace('"', '""') + '"' if re.search('[",;\t\r\n]', x) else x for x in guarded
    ]
    comma, newline, nothing = (arrow.scalar(mark, text) for mark in (",", "\n", ""))
    edges = 0
    for number, table in enumerate(_pieces(result, arrow.array(quoted, text))):
        if not number:
            file.write(",".join(table.column_names).encode() + b"\n")
        if len(table):
            cells = (column.combine_chunks().cast(text) for column in table.columns)
            lines = compute.binary_join_element_wise(*cells, comma)
            lines = compute.binary_join_element_wise(lines, nothing, newline)
            _, ends, characters = lines.buffers()
            file.write(characters[: np.frombuffer(ends, np.int64, len(lines) + 1)[-1]])
        edges += len(table)
    file.flush()
    changed = sum(new is not old for new, old in zip(guarded, result.labels, strict=True))
    guard = f"; {changed:,} label(s) that a spreadsheet would run got a leading apostrophe"
    return f"wrote {edges:,} edges{guard if changed else ''}"


def _parquet(result: Result, file: BinaryIO) -> str:
    arrow = require("pyarrow", "cli")
    tables = _pieces(result, arrow.array(result.labels, arrow.string()))
    first = next(tables)
    edges = 0
    with require("pyarrow.parquet", "cli").ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
            edges += len(table)
    return f"wrote {edges:,} edges"


def _xml(writer: Callable[[nx.Graph, BinaryIO], None]) -> Callable[[Result, BinaryIO], str]:
    def write_graph(result: Result, file: BinaryIO) -> str:
        if bad := next(filter(NOT_IN_XML.search, result.labels), None):
            raise ValueError(f"XML cannot hold the label {bad!r}. Correct it, or write Parquet")
        G = result.graph()
        # Gephi shows the label, and igraph alters an id that holds an ampersand.
        nx.set_node_attributes(G, {node: node for node in G}, "label")
        writer(G, file)
        return f"wrote {G.number_of_edges():,} edges"

    return write_graph
