"""``nx-bipartite-rw project``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ..data.adjacency import positions, read_edges
from ..projection.graphs.request import Request
from ..support.types import Array
from . import inputs, outputs, weights


def add_arguments(sub: ArgumentParser) -> None:
    inputs.add_arguments(sub, inputs.SIDES)
    outputs.add_arguments(sub)
    weights.add_arguments(sub, "bpr")
    sub.add_argument("--self-loops", action="store_true", help="score nodes with themselves")
    sub.add_argument("--all-pairs", action="store_true", help="for euclidean and pearson")
    sub.add_argument(
        "--map", type=float, metavar="W", help="keep a spanning forest, and all weights from W up"
    )


def run(options: Namespace) -> tuple[outputs.Result, str]:
    data, note = inputs.read_two_mode(options)
    loose = {"self_loops": options.self_loops, "all_pairs": options.all_pairs}
    request = Request(
        data, among=weights.among(options, data), **weights.settings(options), **loose
    )

    if options.map is not None:
        return _mapped(request, options.map), note

    def blocks() -> Iterator[dict[str, Array]]:
        for edges in request.job.edge_blocks():
            yield dict(zip(("source", "target", "weight"), edges, strict=True))

    return outputs.Result(request.labels, blocks, request.graph), note


def _mapped(request: Request, threshold: float) -> outputs.Result:
    from ..backbone.graphs.maps import network_map  # SciPy's graph routines are slow to import

    G = network_map(request.graph(), threshold=threshold)
    (sources, targets, values), _ = read_edges(G, positions(G), "weight", signed=True)
    block = {"source": sources, "target": targets, "weight": request.job.typed(values)}
    return outputs.Result(list(G), lambda: [block], lambda: G)
