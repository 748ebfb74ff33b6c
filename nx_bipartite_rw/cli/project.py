"""``nx-bipartite-rw project``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ..projection.graphs.by_method import project
from ..projection.job import Projection
from ..support.types import Array
from . import inputs, outputs, weights


def add_arguments(sub: ArgumentParser) -> None:
    inputs.add_arguments(sub, inputs.SIDES)
    outputs.add_arguments(sub)
    weights.add_arguments(sub, "bpr")
    sub.add_argument("--self-loops", action="store_true", help="score nodes with themselves")
    sub.add_argument("--all-pairs", action="store_true", help="for euclidean and pearson")


def run(options: Namespace) -> tuple[outputs.Result, str]:
    data, note = inputs.read_two_mode(options)
    settings = weights.settings(options)
    settings |= {"self_loops": options.self_loops, "all_pairs": options.all_pairs}

    def blocks() -> Iterator[dict[str, Array]]:
        for edges in Projection(data.matrix, as_edges=True, **settings).edge_blocks():
            yield dict(zip(("source", "target", "weight"), edges, strict=True))

    return outputs.Result(data.rows, blocks, lambda: project(data, **settings)), note
