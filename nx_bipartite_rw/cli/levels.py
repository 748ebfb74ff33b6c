"""The flags that set a test's level, and the links that reach it."""

from argparse import ArgumentParser, Namespace

from ..significance.corrections import CORRECTIONS
from ..significance.graphs.link_significance import LinkSignificance
from ..significance.tails import ALTERNATIVES
from .outputs import Result


def add_arguments(sub: ArgumentParser, correction: str) -> None:
    add = sub.add_argument_group("the test").add_argument
    add("--alpha", type=float, default=0.01, help="the level (default: 0.01)")
    add(
        "--correction",
        choices=[name or "none" for name in CORRECTIONS],
        default=correction,
        help=f"for many tests (default: {correction})",
    )
    add(
        "--alternative",
        choices=ALTERNATIVES,
        default="greater",
        help="two-sided adds a sign column (default: greater)",
    )


def level(options: Namespace) -> tuple[float, str | None]:
    """Alpha and the correction."""
    return options.alpha, None if options.correction == "none" else options.correction


def significant(scores: LinkSignificance, options: Namespace) -> Result:
    chosen = level(options)
    return Result(
        scores.labels, lambda: scores.iter_arrays(*chosen), lambda: scores.filter(*chosen)
    )
