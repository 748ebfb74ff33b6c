"""Options such as ``among=``, which name some nodes of one side."""

from collections.abc import Hashable, Iterable, Mapping

import networkx as nx
import numpy as np

from ..support.types import Array
from .tables import as_list


def chosen_positions(
    name: str, chosen: Iterable[Hashable], position: Mapping[Hashable, int], side: str = "nodes"
) -> Array:
    """The sorted positions of the ``chosen`` labels, each once. ``side`` is for the message."""
    single = isinstance(chosen, str) and len(chosen) > 1 and chosen in position
    if single or not isinstance(chosen, Iterable):
        raise TypeError(f"{name}={chosen!r} is one node, not a collection. Pass [{chosen!r}]")
    labels = as_list(chosen)
    is_mask = labels and all(isinstance(label, bool | np.bool_) for label in labels)
    if is_mask and not isinstance(next(iter(position), None), bool | np.bool_):
        raise TypeError(f"{name} holds True and False. Pass the chosen nodes themselves")
    for label in labels:
        if label not in position:
            raise nx.NodeNotFound(f"{label!r} is in {name} but not in {side}. Leave it out")
    return np.unique(np.fromiter(map(position.__getitem__, labels), np.int64, len(labels)))
