"""Ensembles in the words of a paper's methods. ``$name`` cites a source."""

from typing import Any

from ..significance.wording import level
from ..support.docstrings import texts
from ..support.prose import quoted

SOURCES = texts(
    block_source="""
    G. Casiraghi (2019), The block-constrained configuration model. Applied Network Science 4: 123.
    https://doi.org/10.1007/s41109-019-0241-1
    """,
    regression_source="""
    G. Casiraghi (2017), Multiplex network regression: how do relations drive interactions?
    https://doi.org/10.48550/arXiv.1702.02048
    """,
)

PAIRS = {
    "two-mode": "the pairs across the two sides",
    "with loops": "all pairs and self-loops",
    "without loops": "all pairs of distinct nodes",
}
URNS = {
    "solved": "reproduces the observed degrees",
    "regular": "treats all nodes alike",
    "given": "was given",
    "fixed": "was taken from another model",
}


def _model(step: dict[str, Any]) -> str:
    odds = f"{step.get('propensity')} propensities"
    if "blocks" in step:
        by = "" if step["blocks"] == "given" else f" by {quoted(step['blocks'])}"
        odds = f"a fitted propensity for each pair of blocks{by} $block_source"
    elif "covariates" in step:
        odds = f"propensities regressed $regression_source on {quoted(step['covariates'])}"
    return (
        f"a generalized hypergeometric ensemble $filter_source over {PAIRS[step['pairs']]}, with "
        f"{odds} and an urn that {URNS[step['xi']]}"
    )


def _filter(step: dict[str, Any]) -> list[str]:
    sentences = [f"Each count was tested against {_model(step)}."]
    if step["tail"] == "strict":
        sentences.append("The tail left the observed count out.")
    return sentences + level(step)


def _sample(step: dict[str, Any]) -> list[str]:
    return [f"The graph was drawn with the seed {step['seed']} from {_model(step)}."]


STEPS = {"ghype_filter": _filter, "GHypE.sample": _sample}
