"""``nx-bipartite-rw filter``."""

from argparse import ArgumentParser, Namespace

from ..backbone.graphs.weight_filters import weight_significance
from ..backbone.real_weights import WEIGHT_FILTERS
from ..ensemble.graphs.block_model import fit_block_model
from ..ensemble.graphs.ghype import GHypE, score_links
from . import inputs, levels, outputs


def add_arguments(sub: ArgumentParser) -> None:
    inputs.add_arguments(sub, {"--source": "one end of each contact", "--target": "the other end"})
    outputs.add_arguments(sub)
    levels.add_arguments(sub, "fdr")
    add = sub.add_argument
    add(
        "--null",
        choices=["ghype", *WEIGHT_FILTERS],
        default="ghype",
        help="ghype (the default) needs counts; the others take any weights, and by default no "
        "correction",
    )
    add("--directed", action="store_true", help="a,b and b,a are different links")
    add("--self-loops", action="store_true", help="loops are possible")
    add("--two-mode", action="store_true", help="the two ends are different sides")
    add("--blocks", metavar="COL", help="a column of --nodes: keep what its groups do not explain")
    sub.set_defaults(correction=None)  # each null has its own, as in Python


def run(options: Namespace) -> tuple[outputs.Result, str]:
    options.correction = options.correction or ("fdr" if options.null == "ghype" else "none")
    return (_by_ensemble if options.null == "ghype" else _by_weights)(options)


def _by_ensemble(options: Namespace) -> tuple[outputs.Result, str]:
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


def _by_weights(options: Namespace) -> tuple[outputs.Result, str]:
    for flag, is_foreign in [
        ("--blocks", options.blocks is not None),
        ("--self-loops", options.self_loops),
        ("--alternative", options.alternative != "greater"),
        ("--correction", options.correction != "none" and WEIGHT_FILTERS[options.null].ranks),
    ]:
        if is_foreign:
            raise ValueError(f"--null {options.null} takes no {flag}. Leave it out")
    counts, note = inputs.read_contacts(options)
    return levels.significant(weight_significance(counts, options.null), options), note
