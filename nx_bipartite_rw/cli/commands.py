"""The three commands: read, call the library, write."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..projection.graphs.by_method import project
from ..projection.job import Projection
from ..support.types import Array
from .inputs import read_cells, read_contacts
from .outputs import Result, check_destination, write

if TYPE_CHECKING:
    from ..significance.graphs.link_significance import LinkSignificance


def run(options: Namespace) -> str:
    """Returns the summary."""
    check_destination(options.output, options.file)
    command = {"project": _project, "backbone": _backbone, "filter": _filter}[options.command]
    result, note = command(options)
    return f"{note}; {write(result, options.output)}"


def _method_options(options: Namespace) -> dict[str, Any]:
    names = "top_k", "threshold", "min_shared", "lam", "workers", "self_loops", "all_pairs"
    given = {name: value for name in names if (value := getattr(options, name, None)) is not None}
    # A bar would be torn apart by results on the same terminal.
    return given | {
        "progress": sys.stderr.isatty() and bool(options.output or not sys.stdout.isatty())
    }


def _project(options: Namespace) -> tuple[Result, str]:
    data, note = read_cells(options).biadjacency()
    settings = _method_options(options)

    def blocks() -> Iterator[dict[str, Array]]:
        for edges in Projection(
            data.matrix, options.method, as_edges=True, **settings
        ).edge_blocks():
            yield dict(zip(("source", "target", "weight"), edges, strict=True))

    return Result(data.rows, blocks, lambda: project(data, method=options.method, **settings)), note


def _correction(options: Namespace) -> str | None:
    return None if options.correction == "none" else str(options.correction)


def _backbone(options: Namespace) -> tuple[Result, str]:
    from ..backbone.graphs.projections import score_backbone  # the statistics are slow to import
    from ..backbone.null_models import Question

    data, note = read_cells(options).biadjacency()
    level = options.alpha, _correction(options)
    question = Question(options.alternative, *level, True, options.trials, options.seed)
    settings = _method_options(options)
    scores = score_backbone(data, None, options.null, options.method, question, **settings)
    return _significant(scores, data.rows, *level), note


def _filter(options: Namespace) -> tuple[Result, str]:
    from ..ensemble.graphs.ghype import GHypE

    counts, note = read_contacts(options)
    scores = GHypE(counts)._significance(options.alternative, inclusive=True, alpha=options.alpha)
    return _significant(scores, counts.labels, options.alpha, _correction(options)), note


def _significant(
    scores: "LinkSignificance", labels: list[Any], alpha: float, correction: str | None
) -> Result:
    def blocks() -> list[dict[str, Array]]:
        edges, _, columns = scores._select(alpha, correction)
        return [dict(zip(("source", "target", "weight"), edges, strict=True)) | columns]

    return Result(labels, blocks, lambda: scores.filter(alpha, correction))
