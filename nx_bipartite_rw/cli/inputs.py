"""The flags that say how to read a file. They are passed on to the library's reader."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from ..data.biadjacency import Biadjacency
from ..data.count_graph import Counts
from ..data.option_names import as_flags
from ..data.reading.networks import counts_of, read_cells, two_mode_data
from ..data.reading.options import Options, options_among
from ..projection.methods import METHODS
from .outputs import holds_graph

SIDES = {"--onto": "the side to project onto", "--via": "the side that joins them"}


def add_arguments(sub: ArgumentParser, ends: dict[str, str]) -> None:
    sub.add_argument(
        "file",
        help="delimited text, a spreadsheet, Parquet, Pajek, Matrix Market, GEXF or GraphML, also "
        "compressed or zipped; - for standard input",
    )
    # The readers leave the nodes' attributes here, for the outputs that are no graphs.
    sub.set_defaults(ends=tuple(flag[2:] for flag in ends), attributes={})
    switch: dict[str, Any] = {"action": "store_true"}
    choice: dict[str, Any] = {"action": BooleanOptionalAction}
    add = sub.add_argument_group("columns, by name or by number from 1").add_argument
    for (flag, meaning), place in zip(ends.items(), ("first", "second"), strict=True):
        text = f"{meaning} (default: the {place} column); repeat it for a key of several"
        add(flag, dest=place, action="append", metavar="COL", help=text)
    add("--weight", metavar="COL", help="the weights (default: a column named weight)")
    add("--no-weight", **switch, help="count each row as 1; repeated rows still add up")
    add = sub.add_argument_group("the shape of the data").add_argument
    add("--split", action="append", metavar="[COL=]CHAR", help="the mark between ids in a cell")
    add("--no-split", **switch, help="each cell is one id, whatever it holds")
    add("--incidence", **switch, help="the file is a matrix, with labels first")
    add("--lists", **switch, help="each line is a list, such as a basket")
    add("--row-labels", dest="labels", **choice, help="whether such lines start with a label")
    add("--transpose", **switch, help="swap the two sides")
    add("--drop", action="append", default=[], metavar="LABEL", help="leave out this node")
    add("--drop-missing", **switch, help="leave out rows that lack an id")
    add("--nodes", metavar="FILE", help="a table of node attributes, with the ids first")
    if ends == SIDES:
        add("--binary", **switch, help="give every edge the weight 1: repeats count once")
        add("--rca", **switch, help="keep the edges of revealed comparative advantage")
        add("--rca-threshold", type=float, metavar="R", help="the least such ratio (default: 1)")
    else:
        add("--mirrored", **choice, help="whether each pair is listed both ways, and counts once")
    add = sub.add_argument_group("reading, if the file leaves doubt").add_argument
    add("--header", **choice, help="whether the first row names the columns")
    add("--skip", type=int, metavar="N", help="lines above the table")
    add("--sep", metavar="CHAR", help=r"the separator, such as ';', ' ' or '\t'")
    add("--quotes", **choice, help='whether " encloses cells')
    add("--decimal", choices=[".", ","], metavar="CHAR", help="the decimal mark")
    add("--comment", metavar="CHAR", help="leave out lines that start with this")
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 (default: utf-8)")
    add("--sheet", metavar="NAME", help="the worksheet, or the file in a zip, if there are several")


def read_two_mode(options: Namespace) -> tuple[Biadjacency, str]:
    rca = options.rca or options.rca_threshold is not None
    on_sets = options.method in METHODS and METHODS[options.method].on_sets
    with _in_our_terms():
        reading = _reading(options, ignores_weights=options.binary or (on_sets and not rca))
        reading = replace(reading, for_rca=rca)
        data, note = two_mode_data(read_cells(reading), reading)
    if options.binary:
        data, note = data.binary(), f"{note}, each of weight 1"
    if rca:
        data = data.rca(1 if options.rca_threshold is None else options.rca_threshold)
        note += f", {data.matrix.nnz:,} after RCA"
    if on_sets and (data.matrix.data != 1).any():
        note += f"; the method {options.method} ignores weights and repeats"
    options.attributes = data.row_attributes
    return data, note


def read_contacts(options: Namespace) -> tuple[Counts, str]:
    with _in_our_terms():
        reading = _reading(options)
        counts, note = counts_of(
            read_cells(reading),
            reading,
            directed=options.directed,
            two_mode=options.two_mode,
            mirrored=options.mirrored,
            loops=options.self_loops,
            for_graph=holds_graph(options.output),
        )
    options.attributes = counts.node_attributes
    return counts, note


def _in_our_terms() -> AbstractContextManager[None]:
    return as_flags({"labels": "row-labels"})


def _reading(options: Namespace, ignores_weights: bool = False) -> Options:
    for name in "weight", "split":
        if getattr(options, name) and getattr(options, f"no_{name}"):
            raise ValueError(f"--{name} and --no-{name} contradict each other. Leave one out")
    first, second = (
        key[0] if key and not key[1:] else key for key in (options.first, options.second)
    )
    return options_among(
        vars(options),
        path=options.file,
        first=first,
        second=second,
        weight=None if options.no_weight else options.weight or "auto",
        split=False if options.no_split else _marks(options.split or []),
        ignores_weights=ignores_weights,
        text_ids=True,
    )


def _marks(given: list[str]) -> Any:
    by_column = {
        x[: x.rindex("=", 1, -1)]: x[x.rindex("=", 1, -1) + 1 :] for x in given if "=" in x[1:-1]
    }
    if len(given) > max(1, len(by_column)):
        raise ValueError("give --split once, or once for each column, as in --split 'Authors=;'")
    return by_column or next(iter(given), None)
