"""``nx-bipartite-rw filter``."""

from argparse import ArgumentParser, Namespace

from ..ensemble.graphs.ghype import GHypE, score_links
from . import inputs, levels, outputs


def add_arguments(sub: ArgumentParser) -> None:
    inputs.add_arguments(sub, {"--source": "one end of each contact", "--target": "the other end"})
    outputs.add_arguments(sub)
    levels.add_arguments(sub, "none")
    sub.add_argument("--directed", action="store_true", help="a,b and b,a are different links")
    sub.add_argument("--self-loops", action="store_true", help="loops are possible")
    sub.add_argument("--two-mode", action="store_true", help="the two ends are different sides")


def run(options: Namespace) -> tuple[outputs.Result, str]:
    counts, note = inputs.read_contacts(options)
    scores = score_links(GHypE(counts), options.alternative, inclusive=True, alpha=options.alpha)
    return levels.significant(scores, options), note
