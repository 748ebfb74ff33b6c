"""``nx-bipartite-rw backbone``."""

from argparse import ArgumentParser, Namespace

from ..backbone.graphs.projections import score_backbone
from ..backbone.null_models import NULLS, Question
from . import inputs, levels, outputs, weights


def add_arguments(sub: ArgumentParser) -> None:
    inputs.add_arguments(sub, inputs.SIDES)
    outputs.add_arguments(sub)
    levels.add_arguments(sub, "fdr_bh")
    weights.add_arguments(sub, "count")
    add = sub.add_argument
    add("--null", default="conditional", help=f"{', '.join(NULLS)} (default: conditional)")
    add("--trials", type=int, metavar="N", help="shuffles, for fdsm")
    add("--seed", type=int, metavar="N", help="for fdsm")


def run(options: Namespace) -> tuple[outputs.Result, str]:
    data, note = inputs.read_two_mode(options)
    level = levels.level(options)
    question = Question(options.alternative, *level, True, options.trials, options.seed)
    settings = weights.settings(options)
    scores = score_backbone(data, None, options.null, question=question, **settings)
    return levels.significant(scores, options), note
