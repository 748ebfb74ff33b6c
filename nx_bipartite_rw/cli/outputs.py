"""Write a result in the format that a file's extension names, all of it or nothing."""

import os
import re
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import networkx as nx
import numpy as np

from ..data.attributes import by_name
from ..support.arrays import slices
from ..support.extras import require
from ..support.types import Array
from . import pictures

# OWASP's list of what starts a formula, but for a plain number.
RUN_BY_SPREADSHEETS = re.compile(r"(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)[=+\-@\t\r\n＝＋－＠]")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# NetworkX's writer would take node attributes of these names for GEXF's own.
RESERVED_BY_GEXF = "id", "pid", "start", "end", "viz", "parents", "spells", "slices"
NEXT_TO_NOTHING = 1e-30  # still above 0 in single precision
ROWS_AT_ONCE = 1 << 18


class Result(NamedTuple):
    """One result in two forms, of which only one is worked out."""

    labels: list[Any]
    blocks: Callable[[], Iterable[dict[str, Array]]]  # at least one; ends are positions in labels
    graph: Callable[[], nx.Graph]


class Format(NamedTuple):
    write: Callable[[Result, BinaryIO, Namespace], str]  # returns a note of what was written
    holds_graph: bool


def add_arguments(sub: ArgumentParser) -> None:
    text = f"a file that ends in one of {', '.join(FORMATS)} (default: print CSV)"
    sub.add_argument("-o", "--output", metavar="OUT", help=text)
    pictures.add_arguments(sub)


def holds_graph(output: str | None) -> bool:
    return _format(output).holds_graph


def _format(output: str | None) -> Format:
    suffix = ".csv" if output is None else Path(output).suffix.lower()
    if suffix not in FORMATS:
        raise ValueError(f"cannot tell the format of {output!r}. End it in {', '.join(FORMATS)}")
    return FORMATS[suffix]


def check_destination(options: Namespace) -> None:
    output = options.output
    _format(output)
    pictures.check(Path(output or "").suffix.lower(), options.color, options.label)
    if output is None:
        return
    path = Path(output)
    if not path.parent.is_dir() or path.is_dir():
        raise ValueError(f"{output!r} is a folder, or its folder does not exist. Choose another")
    for source in filter(None, (options.file, options.nodes)):
        if Path(source).resolve() in path.resolve().parents:
            raise ValueError(f"{output!r} would join the input folder. Write it elsewhere")
        with suppress(OSError):  # what does not exist cannot be overwritten
            read = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
            if os.path.samestat(read, path.stat()):
                raise ValueError(
                    f"{output!r} is the input file. Choose another name for the result"
                )


def write(result: Result, options: Namespace) -> str:
    """Returns a note of what was written."""
    if options.output is None:
        return _csv(result, sys.stdout.buffer, options)
    with _replacing(Path(options.output).resolve()) as file:
        return _format(options.output).write(result, file, options)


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


def _pieces(result: Result, labels: Any, attributes: dict[str, Any]) -> Iterator[Any]:
    arrow, ends = require("pyarrow", "cli"), ("source", "target")
    for block in result.blocks():
        for part in slices(len(block["source"]), ROWS_AT_ONCE) or [slice(0)]:
            columns = {name: values[part] for name, values in block.items()}
            columns |= {end: labels.take(block[end][part]) for end in ends}
            for name, values in attributes.items():
                columns |= {f"{end}_{name}": values.take(block[end][part]) for end in ends}
            yield arrow.table(columns)


def _csv(result: Result, file: BinaryIO, options: Namespace) -> str:
    arrow, compute = require("pyarrow", "cli"), require("pyarrow.compute", "cli")
    text, guarded = arrow.large_string(), set()

    def cell(value: Any) -> str:
        written = "" if value is None else str(value)
        if RUN_BY_SPREADSHEETS.match(written):
            guarded.add(written := f"'{written}")
        return (
            '"' + written.replace('"', '""') + '"' if re.search('[",;\t\r\n]', written) else written
        )

    def cells(values: list[Any]) -> Any:
        return arrow.array(list(map(cell, values)), text)

    # Each label is made safe once, not on each of its edges.
    attributes = {name: cells(x) for name, x in by_name(options.attributes, result.labels).items()}
    comma, newline, nothing = (arrow.scalar(mark, text) for mark in (",", "\n", ""))
    edges = 0
    for number, table in enumerate(_pieces(result, cells(result.labels), attributes)):
        if not number:
            file.write(",".join(map(cell, table.column_names)).encode() + b"\n")
        if len(table):
            columns = (column.combine_chunks().cast(text) for column in table.columns)
            lines = compute.binary_join_element_wise(*columns, comma)
            lines = compute.binary_join_element_wise(lines, nothing, newline)
            _, ends, characters = lines.buffers()
            file.write(characters[: np.frombuffer(ends, np.int64, len(lines) + 1)[-1]])
        edges += len(table)
    file.flush()
    guard = f"; {len(guarded):,} label(s) that a spreadsheet would run got a leading apostrophe"
    return f"wrote {edges:,} edges{guard if guarded else ''}"


def _parquet(result: Result, file: BinaryIO, options: Namespace) -> str:
    arrow = require("pyarrow", "cli")
    attributes = {
        name: arrow.array(x) for name, x in by_name(options.attributes, result.labels).items()
    }
    tables = _pieces(result, arrow.array(result.labels, arrow.string()), attributes)
    first = next(tables)
    edges = 0
    with require("pyarrow.parquet", "cli").ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
            edges += len(table)
    return f"wrote {edges:,} edges"


def _xml(writer: Any, result: Result, file: BinaryIO, options: Namespace) -> str:
    texts = chain(result.labels, *([*own, *own.values()] for own in options.attributes.values()))
    if bad := next(filter(NOT_IN_XML.search, map(str, texts)), None):
        raise ValueError(f"XML cannot hold the text {bad!r}. Correct it, or write Parquet")
    G, notes = result.graph(), ""
    for node, own in G.nodes(data=True):
        # Gephi shows the label, and igraph alters an id that holds an ampersand.
        own["label"] = str(own.get("label", node))
        for name in own.keys() & RESERVED_BY_GEXF:
            own[f"node_{name}"] = own.pop(name)
    # Gephi's importer deletes an edge of weight 0.
    if any(weight == 0 for *_, weight in G.edges(data="weight")):
        for *_, own in G.edges(data=True):
            own |= {
                "exact_weight": own["weight"],
                "weight": float(own["weight"] or NEXT_TO_NOTHING),
            }
        notes = f"; so that Gephi keeps them, weights of 0 are {NEXT_TO_NOTHING} (see exact_weight)"
    writer(G, file)
    return f"wrote {G.number_of_edges():,} edges{notes}"


def _picture(suffix: str, result: Result, file: BinaryIO, options: Namespace) -> str:
    return pictures.write(result.graph(), file, suffix, options.color, options.label)


FORMATS = {
    ".csv": Format(_csv, holds_graph=False),
    ".parquet": Format(_parquet, holds_graph=False),
    ".gexf": Format(partial(_xml, nx.write_gexf), holds_graph=True),
    ".graphml": Format(partial(_xml, nx.write_graphml), holds_graph=True),
    **{end: Format(partial(_picture, end), holds_graph=True) for end in pictures.SUFFIXES},
}
