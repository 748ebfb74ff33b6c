"""``nx-bipartite-rw filter``."""

from argparse import ArgumentParser, Namespace

from ..ensemble.graphs.block_model import fit_block_model
from ..ensemble.graphs.ghype import GHypE, score_links
from . import inputs, levels, outputs


def add_arguments(sub: ArgumentParser) -> None:
    inputs.add_arguments(sub, {"--source": "one end of each contact", "--target": "the other end"})
    outputs.add_arguments(sub)
    levels.add_arguments(sub, "fdr")
    sub.add_argument("--directed", action="store_true", help="a,b and b,a are different links")
    sub.add_argument("--self-loops", action="store_true", help="loops are possible")
    sub.add_argument("--two-mode", action="store_true", help="the two ends are different sides")
    sub.add_argument(
        "--blocks", metavar="COL", help="a column of --nodes: keep what its groups do not explain"
    )


def run(options: Namespace) -> tuple[outputs.Result, str]:
    if options.blocks is not None and not options.nodes:
        raise ValueError("--blocks names a column of a table of nodes. Pass that with --nodes FILE")
    counts, note = inputs.read_contacts(options)
    model = GHypE(counts)
    if options.blocks is not None:
        columns = sorted({name for own in counts.node_attributes.values() for name in own})
        if options.blocks not in columns:
            raise ValueError(f"--blocks {options.blocks} is not in --nodes. Choose from {columns}")
        model = fit_block_model(model, options.blocks)
        note += f", blocks by {options.blocks!r}"
    scores = score_links(model, options.alternative, inclusive=True, alpha=options.alpha)
    return levels.significant(scores, options), note
