"""The flags that choose a projection's method and prune it."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Hashable
from typing import Any

import numpy as np

from ..data.biadjacency import Biadjacency
from ..projection.methods import METHODS
from ..support.checks import check_whole


def add_arguments(sub: ArgumentParser, default: str) -> None:
    add = sub.add_argument_group("weights and pruning").add_argument
    add("--method", default=default, help=f"{', '.join(METHODS)} (default: {default})")
    add("--top-k", type=int, metavar="K", help="keep each node's K strongest links")
    add("--threshold", type=float, metavar="W", help="keep weights of at least W")
    add("--min-shared", type=int, default=1, metavar="N", help="keep pairs that share N or more")
    add("--min-degree", type=int, metavar="N", help="keep nodes that have N or more neighbours")
    add("--lam", type=float, help="hybrid's lambda (default: 0.5)")
    add("--workers", type=int, metavar="N", help="threads (default: all cores)")


def settings(options: Namespace) -> dict[str, Any]:
    """The flags as the library's keyword arguments."""
    names = "method", "top_k", "threshold", "min_shared", "lam", "workers"
    # A bar would be torn apart by results on the same terminal.
    progress = sys.stderr.isatty() and bool(options.output or not sys.stdout.isatty())
    return {name: getattr(options, name) for name in names} | {"progress": progress}


def among(options: Namespace, data: Biadjacency) -> list[Hashable] | None:
    if options.min_degree is None:
        return None
    enough = np.diff(data.matrix.indptr) >= check_whole("--min-degree", options.min_degree, 0)
    return [data.rows[at] for at in np.flatnonzero(enough).tolist()]
