"""The preparation of data in the words of a paper's methods. ``$name`` cites a source."""

from typing import Any

from ..support.docstrings import texts

SOURCES = texts(
    balassa="""
    B. Balassa (1965), Trade liberalisation and "revealed" comparative advantage. The Manchester
    School 33(2): 99–123. https://doi.org/10.1111/j.1467-9957.1965.tb00050.x
    """,
)


def _binary(step: dict[str, Any]) -> list[str]:
    return ["Every edge of the two-mode data was given the weight 1."]


def _rca(step: dict[str, Any]) -> list[str]:
    return [
        "The two-mode data was made binary by revealed comparative advantage $balassa, keeping the "
        f"edges where that is at least {step['threshold']:g}."
    ]


STEPS = {"Biadjacency.binary": _binary, "Biadjacency.rca": _rca}
