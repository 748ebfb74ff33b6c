"""``nx-bipartite-rw project``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ..projection.graphs.request import Request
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
    loose = {"self_loops": options.self_loops, "all_pairs": options.all_pairs}
    request = Request(
        data, among=weights.among(options, data), **weights.settings(options), **loose
    )

    def blocks() -> Iterator[dict[str, Array]]:
        for edges in request.job.edge_blocks():
            yield dict(zip(("source", "target", "weight"), edges, strict=True))

    return outputs.Result(request.labels, blocks, request.graph), note
