"""Shared documentation of the parameters that bring data in."""

from ..support.docstrings import texts

DATA = texts(
    two_mode="""
    B : NetworkX graph or Biadjacency
        Two-mode data. It is never changed. Parallel edges add up, and weight 0 is no edge. A
        directed graph whose edges all run one way is read as undirected.
    nodes : iterable
        The whole side to project onto. Leave it out for a :class:`Biadjacency`.
    """,
    weight="""
    weight : str or None, default "weight"
        The edge attribute that holds weights. An edge without it counts 1; None makes all 1.
    """,
)
