"""Shared documentation of the ensemble's parameters and sources."""

from ..support.docstrings import texts

ENSEMBLE = texts(
    counts="""
    G : NetworkX graph, Biadjacency or GHypE
        Directed or not, and never changed. Parallel edges add up. A model lends its counts, its
        ``nodelist`` and any ``xi`` that it was given, so the graph is not read again.
    """,
    weight="""
    weight : str or None, default "weight"
        The edge attribute with the counts, which must be whole. An edge without it counts 1.
        If no edge has it but some have another number, name that one or pass None.
    """,
    propensity="""
    propensity : array, DataFrame or graph, optional
        Ω, the odds of each pair's balls. In a graph, listed pairs take their edge's ``weight``
        and the others 1. A pair with 0 leaves the urn and is no test.
    """,
    urn="""
    xi : array, DataFrame, GHypE or "regular", optional
        Ξ, the balls of each pair. By default it is solved under Ω, so that expected degrees equal
        the observed. A model holds its own Ξ fixed, and ``"regular"`` makes all pairs alike.
    nodelist : sequence, optional
        The order of the nodes in arrays. The default is ``list(G)``.
    nodes : iterable, optional
        One side of a two-mode graph: only pairs across the sides are then admissible. An array
        may have just these nodes as its rows, and the others as its columns. If ``bipartite``
        marks split every edge, the default is the side marked 0.
    """,
    self_loops="""
    self_loops : bool, default False
        True is the published urn, which has balls for loops. By default the urn has none.
    """,
    inclusive="""
    inclusive : bool, default True
        False gives P(X > count), which is not a valid p-value: it keeps most sparse noise.
    """,
    trials="""
    trials : int, default 999
        The most random trials to run. No p-value is below 1 / (trials + 1).
    seed : int, numpy.random.Generator, numpy.random.RandomState or random.Random, default 0
        The source of randomness. None gives new trials every time.
    """,
    filtered="""
    networkx.Graph or networkx.DiGraph
        All nodes. Edges keep their attributes and gain ``p_value``, ``log_p_value`` and
        ``expected``, with ``p_adjusted`` under a correction and ``sign`` when two-sided. An
        attribute of yours with one of these names moves to ``input_`` and that name.
    """,
    labels="""
    values : str or mapping
        The name of a node attribute, or ``{node: value}``. Every node needs one.
    """,
    covariate="""
    Covariate
        A value for the dict that ``fit_regression`` takes.
    """,
    filter_source="""
    G. Casiraghi, V. Nanumyan, I. Scholtes and F. Schweitzer (2017). From relational data to
    graphs: inferring significant links using generalized hypergeometric ensembles. Social
    Informatics, 111-120. https://doi.org/10.1007/978-3-319-67256-4_11
    """,
    ratio_source="""
    G. Casiraghi (2021). The likelihood-ratio test for multi-edge network models. Journal of
    Physics: Complexity 2, 035012. https://doi.org/10.1088/2632-072X/ac0493
    """,
    permutation_source="""
    D. Dekker, D. Krackhardt and T. A. B. Snijders (2007). Sensitivity of MRQAP tests to
    collinearity and autocorrelation conditions. Psychometrika 72, 563-581.
    https://doi.org/10.1007/s11336-007-9016-1
    """,
    stopping_source="""
    J. Besag and P. Clifford (1991). Sequential Monte Carlo p-values. Biometrika 78, 301-304.
    https://doi.org/10.1093/biomet/78.2.301
    """,
)
