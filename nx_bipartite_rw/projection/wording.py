"""A projection in the words of a paper's methods. ``$name`` cites a source."""

from typing import Any

from ..support.docstrings import texts
from ..support.prose import counted, quoted
from .methods import METHODS

SOURCES = texts(
    zhou_2007="""
    T. Zhou, J. Ren, M. Medo and Y.-C. Zhang (2007), Bipartite network projection and personal
    recommendation. Physical Review E 76: 046115. https://doi.org/10.1103/PhysRevE.76.046115
    """,
    zhou_2010="""
    T. Zhou, Z. Kuscsik, J.-G. Liu, M. Medo, J. R. Wakeling and Y.-C. Zhang (2010), Solving the
    apparent diversity-accuracy dilemma of recommender systems. PNAS 107(10): 4511–4515.
    https://doi.org/10.1073/pnas.1000488107
    """,
    adamic_adar="""
    L. A. Adamic and E. Adar (2003), Friends and neighbors on the Web. Social Networks 25(3):
    211–230. https://doi.org/10.1016/S0378-8733(03)00009-1
    """,
    hidalgo="""
    C. A. Hidalgo, B. Klinger, A.-L. Barabási and R. Hausmann (2007), The product space conditions
    the development of nations. Science 317(5837): 482–487. https://doi.org/10.1126/science.1144581
    """,
    van_eck_waltman="""
    N. J. van Eck and L. Waltman (2009), How to normalize cooccurrence data? An analysis of some
    well-known similarity measures. Journal of the American Society for Information Science and
    Technology 60(8): 1635–1651. https://doi.org/10.1002/asi.21075
    """,
)

WEIGHTS = {
    "bpr": "bipartite projection via random walks (BPR) $yildirim_coscia",
    "probs": "probabilistic spreading (ProbS) $zhou_2007",
    "heats": "heat spreading (HeatS) $zhou_2010",
    "hybrid": "the hybrid of probabilistic and heat spreading $zhou_2010",
    "jaccard": "the Jaccard index",
    "cosine": "cosine similarity",
    "euclidean": "the inverse Euclidean distance",
    "pearson": "Pearson's correlation",
    "dot": "the dot product",
    "count": "the number of shared neighbours",
    "newman": "Newman's fractional count of shared neighbours $newman",
    "overlap": "the overlap coefficient",
    "adamic_adar": "the Adamic–Adar index $adamic_adar",
    "proximity": "proximity, the smaller of the two conditional probabilities $hidalgo",
    "association": "association strength, the observed over the expected overlap $van_eck_waltman",
    "dice": "the Dice coefficient",
    "pmi": "pointwise mutual information, in natural logarithms",
    "npmi": "normalised pointwise mutual information",
    "min": "the sum of the smaller weights",
    "weighted_jaccard": "the weighted Jaccard index",
}


def weighing(step: dict[str, Any]) -> str:
    """What follows "weighted by"."""
    method = step["method"]
    words = WEIGHTS[method] + (f" with λ = {step.get('lam', 0.5):g}" if method == "hybrid" else "")
    if not METHODS[method].on_sets:
        special = {"weight": "", "none": ", with the data read as binary"}
        words += special.get(step["weight"], f", from the attribute {quoted(step['weight'])}")
    return words


def among(step: dict[str, Any]) -> list[str]:
    if "among" not in step:
        return []
    kept = counted(step["among"], "chosen node")
    return [f"The result was limited to {kept}, while all of the data went into the calculation."]


def pruning(step: dict[str, Any]) -> list[str]:
    needs = [
        words.format(step[name])
        for name, words in [
            ("min_shared", "at least {:,} shared neighbours"),
            ("threshold", "a weight of at least {:.12g}"),
        ]
        if name in step
    ]
    sentences = [f"Links needed {' and '.join(needs)} to stay."] if needs else []
    if "top_k" in step:
        kind = "out-link" if METHODS[step["method"]].directed else "link"
        either = kind == "link" and "sources" not in step
        stayed = ", and a link stayed if either end chose it" if either else ""
        who = "of those nodes" if "sources" in step else "node"
        sentences.append(
            f"Each {who} chose its {counted(step['top_k'], f'strongest {kind}')}{stayed}."
        )
    return sentences


def projection(step: dict[str, Any]) -> list[str]:
    sentences = [f"The two-mode network was projected onto one side, weighted by {weighing(step)}."]
    if step.get("all_pairs"):
        sentences.append("Pairs without a shared neighbour were scored too.")
    if step.get("self_loops"):
        sentences.append("Each node was also scored with itself.")
    if "sources" in step:
        sentences.append(
            f"Only links from {counted(step['sources'], 'chosen node')} were computed."
        )
    return sentences + among(step) + pruning(step)


STEPS = {"project": projection}
