"""The methods paragraph of a paper, from the steps that a result records."""

from collections import defaultdict
from itertools import count
from string import Template
from typing import Any

import networkx as nx

from ..backbone import wording as backbone
from ..backbone.texts import BACKBONE
from ..data import provenance
from ..data import wording as data
from ..ensemble import wording as ensemble
from ..ensemble.texts import ENSEMBLE
from ..projection import wording as projection
from ..projection.texts import PROJECTING
from ..significance import wording as significance
from ..support.prose import quoted

STEPS = data.STEPS | projection.STEPS | ensemble.STEPS | backbone.STEPS
SOURCES = PROJECTING | ENSEMBLE | BACKBONE
for job in data, significance, projection, ensemble, backbone:
    SOURCES |= job.SOURCES


def methods_text(result: nx.Graph) -> str:
    """A paragraph that says how a graph was made, with numbered references.

    It covers every step of ours that led to the graph, such as a projection and then a map. It
    knows nothing of what else was done to the data or to the graph.

    Parameters
    ----------
    result : NetworkX graph
        From a projection, a filter, a map or a sample, but not from the five drop-ins. The steps
        are in its graph attributes that start with ``brw_``, which GraphML keeps and GEXF does not.

    Returns
    -------
    str
        The paragraph and, after a blank line, a line for each reference.

    See Also
    --------
    explain_link : How one link was made.

    Examples
    --------
    >>> print(brw.methods_text(brw.project(nx.path_graph(3), [0, 2], method="dice", top_k=5)))
    The two-mode network was projected onto one side, weighted by the Dice coefficient. Each node
    chose its 5 strongest links, and a link stayed if either end chose it. The software was
    nx_bipartite_rw ...
    """
    if not isinstance(result, nx.Graph):
        raise TypeError(
            f"result must be a graph, not {type(result).__name__}. Pass the graph of project, or "
            "of a filter, with the same options"
        )
    steps = provenance.steps(result.graph)
    if not steps:
        raise ValueError(
            "this graph does not record how it was made. The five drop-ins record nothing, as in "
            "NetworkX, and GEXF loses the record: use project, and save as GraphML"
        )
    versions = " and ".join(dict.fromkeys(str(step["version"]) for step in steps))
    try:
        sentences = [sentence for step in steps for sentence in _sentences(step)]
    except KeyError as error:
        raise ValueError(
            f"the graph's record, from version {versions}, cannot be read at {error}. Upgrade "
            "nx_bipartite_rw, or restore the graph attributes that start with brw_"
        ) from None
    cited: dict[str, str] = defaultdict(map("[{}]".format, count(1)).__next__)
    paragraph = Template(" ".join(sentences)).substitute(cited)
    references = [f"{number} {' '.join(SOURCES[name].split())}" for name, number in cited.items()]
    paragraph += f" The software was nx_bipartite_rw {versions}."
    return "\n".join([paragraph, "", *references]).rstrip()


def _sentences(step: dict[str, Any]) -> list[str]:
    sentences = STEPS[step["function"]](step)
    weight = step.get("weight", "weight")
    if weight == "weight" or "method" in step:  # a method's own words say what it reads
        return sentences
    read = "each edge counted once" if weight == "none" else f"weights were {quoted(weight)}"
    return [*sentences, f"In that step, {read}."]
