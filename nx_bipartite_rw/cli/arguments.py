"""The command's options and help. It imports nothing heavy."""

from argparse import ArgumentParser, BooleanOptionalAction, RawDescriptionHelpFormatter
from typing import Any, NoReturn

from .. import __version__

PROGRAM = "nx-bipartite-rw"
METHODS = (
    "bpr (random walks), probs, heats, hybrid, jaccard, cosine, euclidean, pearson, dot, count, "
    "newman, overlap, adamic_adar, proximity or association"
)
NULLS = "conditional (the default), fdsm, sdsm, ghype, fixedrow, fixedcol or fixedfill"
EXAMPLES = {
    "project": "project ratings.csv --onto movie --via user --top-k 10 -o movies.gexf",
    "backbone": "backbone votes.xlsx --incidence --alpha 0.05 --method bpr -o allies.graphml",
    "filter": "filter contacts.csv.gz --weight count -o real.csv",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")


def parser() -> ArgumentParser:
    def described(text: str, *commands: str) -> dict[str, Any]:
        examples = "".join(f"\n  {PROGRAM} {EXAMPLES[command]}" for command in commands)
        layout = {"formatter_class": RawDescriptionHelpFormatter}
        return {"description": text, "epilog": f"examples:{examples}", **layout}

    main = _Parser(PROGRAM, **described("From a table to the network that is there.", *EXAMPLES))
    main.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    commands = main.add_subparsers(dest="command", required=True)

    def command(name: str, text: str, ends: dict[str, str]) -> ArgumentParser:
        sub = commands.add_parser(name, help=text, **described(text, name))
        _add_files(sub, ends)
        return sub

    sides = {"--onto": "the side to project onto", "--via": "the side that joins them"}
    project = command("project", "project two-mode data onto one side", sides)
    _add_method(project, "bpr")
    project.add_argument("--self-loops", action="store_true", help="score nodes with themselves")
    project.add_argument("--all-pairs", action="store_true", help="for euclidean and pearson")

    backbone = command("backbone", "keep a projection's links that are more than chance", sides)
    _add_test(backbone, "fdr_bh")
    backbone.add_argument("--null", default="conditional", help=NULLS)
    backbone.add_argument("--trials", type=int, metavar="N", help="shuffles, for fdsm")
    backbone.add_argument("--seed", type=int, metavar="N", help="for fdsm")
    _add_method(backbone, "count")

    ends = {"--source": "one end of each contact", "--target": "the other end"}
    counts = command("filter", "keep the significant links of a network of counts", ends)
    _add_test(counts, "none")
    counts.add_argument("--directed", action="store_true", help="a,b and b,a are different links")
    counts.add_argument("--self-loops", action="store_true", help="loops are possible")
    counts.add_argument("--two-mode", action="store_true", help="the two ends are different sides")
    return main


def _add_files(sub: ArgumentParser, ends: dict[str, str]) -> None:
    sub.add_argument(
        "file", help="CSV or TSV, gzipped or not, Parquet or xlsx; - for standard input"
    )
    sub.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a .csv, .parquet, .gexf or .graphml file (default: print CSV)",
    )
    add = sub.add_argument_group("columns, by name or by number from 1").add_argument
    for (flag, meaning), place in zip(ends.items(), ("first", "second"), strict=True):
        add(flag, dest=place, metavar="COL", help=f"{meaning} (default: the {place} column)")
    add("--weight", metavar="COL", help="the weights (default: a column named weight)")
    add("--no-weight", action="store_true", help="count each row once")
    add("--incidence", action="store_true", help="the file is a matrix, with labels first")
    add("--transpose", action="store_true", help="swap the two sides")
    add = sub.add_argument_group("reading, if the file leaves doubt").add_argument
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip", type=int, metavar="N", help="lines above the table")
    add("--sep", metavar="CHAR", help=r"the separator, such as ';', ' ' or '\t'")
    add("--decimal", choices=[".", ","], metavar="CHAR", help="the decimal mark")
    add("--comment", metavar="CHAR", help="leave out lines that start with this")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--sheet", metavar="NAME", help="the worksheet, if several have data")


def _add_method(sub: ArgumentParser, default: str) -> None:
    sub.add_argument("--method", default=default, help=f"{METHODS} (default: {default})")
    sub.add_argument("--top-k", type=int, metavar="K", help="keep each node's K strongest links")
    sub.add_argument("--threshold", type=float, metavar="W", help="keep weights of at least W")
    sub.add_argument("--min-shared", type=int, metavar="N", help="keep pairs that share N or more")
    sub.add_argument("--lam", type=float, help="hybrid's lambda (default: 0.5)")
    sub.add_argument("--workers", type=int, metavar="N", help="threads (default: all cores)")


def _add_test(sub: ArgumentParser, correction: str) -> None:
    sub.add_argument("--alpha", type=float, default=0.01, help="the level (default: 0.01)")
    sub.add_argument(
        "--correction",
        choices=["none", "bonferroni", "holm", "fdr_bh", "fdr_by"],
        default=correction,
        help=f"for many tests (default: {correction})",
    )
    sub.add_argument(
        "--alternative",
        choices=["greater", "less", "two-sided"],
        default="greater",
        help="two-sided adds a sign column (default: greater)",
    )
