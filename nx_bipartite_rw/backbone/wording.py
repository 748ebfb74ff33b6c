"""Backbones and maps in the words of a paper's methods. ``$name`` cites a source."""

from typing import Any

from ..projection.wording import among, pruning, weighing
from ..significance.wording import level
from ..support.docstrings import texts

SOURCES = texts(
    serrano="""
    M. Á. Serrano, M. Boguñá and A. Vespignani (2009), Extracting the multiscale backbone of
    complex weighted networks. PNAS 106(16): 6483–6488. https://doi.org/10.1073/pnas.0808904106
    """,
    coscia_neffke="""
    M. Coscia and F. M. H. Neffke (2017), Network backboning with noisy data. IEEE International
    Conference on Data Engineering: 425–436. https://doi.org/10.1109/ICDE.2017.100
    """,
    foti="""
    N. J. Foti, J. M. Hughes and D. N. Rockmore (2011), Nonparametric sparsification of complex
    multiscale networks. PLoS ONE 6(2): e16431. https://doi.org/10.1371/journal.pone.0016431
    """,
)

FIXED_DEGREES = "the fixed degree sequence model $neal, which keeps the degrees of both sides"
NULL_MODELS = {
    "conditional": FIXED_DEGREES + ", by the software's own approximation to it",
    "fdsm": FIXED_DEGREES + ", sampled by {trials:,} curveball shuffles with the seed {seed}",
    "sdsm": "the stochastic degree sequence model $neal, with exact Poisson-binomial tails",
    "fixedrow": "the fixed row model $neal, which keeps the degrees of the projected side",
    "fixedcol": "the fixed column model $neal, which keeps the degrees of the other side",
    "fixedfill": "the fixed fill model $neal, which keeps the number of edges",
    "ghype": "a generalized hypergeometric ensemble $filter_source of the projection's strengths",
}


def _backbone(step: dict[str, Any]) -> list[str]:
    null = NULL_MODELS[step["null"]].format(**{"trials": 0} | step)
    return [
        "In the two-mode network, each pair's number of shared neighbours was tested against "
        f"{null}.",
        *among(step),
        *level(step),
        f"These links were weighted by {weighing(step)}.",
        *pruning(step),
    ]


def _disparity(step: dict[str, Any]) -> list[str]:
    return ["Edges were tested by the disparity filter $serrano, at their rarer end.", *level(step)]


def _noise_corrected(step: dict[str, Any]) -> list[str]:
    test = "the normal tail of the lift" if step.get("test") == "lift" else "its binomial tail"
    name = "the noise-corrected filter $coscia_neffke"
    return [f"Edges were tested by {name}, with {test}.", *level(step)]


def _lans(step: dict[str, Any]) -> list[str]:
    return [
        "Edges were filtered by locally adaptive sparsification $foti: an edge stayed if a share "
        f"below {step['alpha']:g} of the edges at either of its ends were heavier."
    ]


def _map(step: dict[str, Any]) -> list[str]:
    limits = [
        words.format(step[name])
        for name, words in [
            ("threshold", "of weight at least {:.12g}"),
            ("average_degree", "up to an average degree of {:g}"),
        ]
        if name in step
    ]
    return [
        "The network was thinned to a map $hidalgo: its maximum spanning forest, and the strongest "
        f"other edges {', '.join(limits)}."
    ]


STEPS = {
    "projection_backbone": _backbone,
    "disparity_filter": _disparity,
    "noise_corrected_filter": _noise_corrected,
    "lans_filter": _lans,
    "network_map": _map,
}
