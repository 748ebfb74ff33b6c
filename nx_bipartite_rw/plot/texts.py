"""Shared documentation of the options of pictures."""

from ..support.docstrings import texts

DRAWING = texts(
    ax="""
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.
    """,
    axes="""
    matplotlib.axes.Axes
        ``ax``, or that of the new figure.
    """,
    graphs="""
    graphs : NetworkX graph or dict
        One graph, or several by name. As in a map, a linked pair counts once, and loops and pairs
        that meet less than by chance do not count. Weights are ignored.
    """,
    recommendations="""
    scores : RecommendationScore or dict
        One result of :func:`~nx_bipartite_rw.evaluate_recommendations`, or several by name.
    """,
    map="""
    G : NetworkX graph
        A map or a backbone. A directed pair is drawn once, by its stronger direction. Parallel
        edges add up, and loops are left out. Pairs that meet less than by chance are red: edges
        of ``sign`` −1, and all those of a result of ``alternative="less"``. Beside other edges,
        they neither pull nodes together nor count for their degree.
    """,
    groups="""
    groups : str, dict or list of sets, optional
        What colours the nodes: a node attribute's name, ``{node: group}``, or the sets that
        ``networkx.community`` returns. ``"communities"`` finds them by Louvain's method, unless
        an attribute has that name, and uses the weights if all are positive. Nodes of no group are
        grey. Sets must not overlap, and are numbered from 1. Numbers get a colour scale if over
        12 differ and not all are whole, or if over 40 differ and are no numbering from 0 or 1.
    colors : dict or str, optional
        ``{group: colour}`` in any of Matplotlib's forms; the other groups get colours unlike
        these. The name of a colour map, such as ``"viridis"``, puts any numbers on that scale, and
        a dict, even an empty one, keeps them groups.
    """,
    labels="""
    labels : bool, str, dict or iterable, optional
        By default the most prominent nodes show their names, and all do up to 40 nodes. A node
        attribute's name takes the text from there. True labels all nodes and False none, a list
        those in it, and ``{node: text}`` those with that text.
    label_count : int, optional
        How many prominent nodes to label, room permitting: the very largest, then the largest of
        each group, then the largest that are far from any label. The default is 30.
    """,
    size="""
    size : str or dict, optional
        A node attribute's name or ``{node: number}``, none negative. A node's area is a constant
        plus a multiple of this. The default is the degree.
    weight : str or None, default "weight"
        The edge attribute that makes edges wider and shorter. None treats all alike.
    """,
    pos="""
    pos : dict, optional
        ``{node: (x, y)}`` for every node, such as from :func:`layout`, which is the default.
    """,
    seed="""
    seed : int, numpy.random.Generator, numpy.random.RandomState or random.Random, default 0
        The same whole number gives the same picture, and another number another layout.
    """,
)
