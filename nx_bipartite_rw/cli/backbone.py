"""``nx-bipartite-rw backbone``."""

from argparse import ArgumentParser, Namespace

from ..backbone.graphs.projections import Backbone
from ..backbone.null_models import NULLS
from . import inputs, levels, outputs, weights


def add_arguments(sub: ArgumentParser) -> None:
    inputs.add_arguments(sub, inputs.SIDES)
    outputs.add_arguments(sub)
    levels.add_arguments(sub, "fdr")
    weights.add_arguments(sub, "count")
    add = sub.add_argument
    add("--null", default="conditional", help=f"{', '.join(NULLS)} (default: conditional)")
    add("--trials", type=int, metavar="N", help="shuffles, for fdsm")
    add("--seed", type=int, metavar="N", help="for fdsm")


def run(options: Namespace) -> tuple[outputs.Result, str]:
    data, note = inputs.read_two_mode(options)
    alpha, correction = levels.level(options)
    test = {name: getattr(options, name) for name in ("null", "alternative", "trials", "seed")}
    settings = weights.settings(options) | test
    settings["among"] = weights.among(options, data)
    job = Backbone(data, None, alpha=alpha, correction=correction, only_this_level=True, **settings)
    return levels.significant(job.scores(), options), note
