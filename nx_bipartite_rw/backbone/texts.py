"""Shared documentation of the parameters of backbones, and their sources."""

from ..support.docstrings import texts

BACKBONE = texts(
    null="""
    null : str, default "conditional"
        What chance keeps fixed. ``"conditional"``: both sides' degrees, by this package's own
        approximation to ``"fdsm"``, which samples them exactly. ``"sdsm"``: both sides' degrees,
        on average. ``"fixedrow"``, ``"fixedcol"``: one side's degrees. ``"fixedfill"``: the number
        of edges. ``"ghype"``: the projection's strengths.
    """,
    method="""
    method : str, default "count"
        How to weigh the surviving edges: any method of :func:`~nx_bipartite_rw.project`. It has no
        say in the test. A pair to which it gives no weight gets 0.
    """,
    trials="""
    trials : int, optional
        Shuffles for ``fdsm``. By default, enough for ``alpha`` and ``correction``. Too few to
        reach them is an error, raised before sampling.
    """,
    among="""
    among : iterable, optional
        Keep only these of ``nodes``. Only their pairs are tests; the null and the weights still
        come from all of the data.
    """,
    pruning="""
    threshold : float, optional
        Of the significant links, keep those with at least this weight.
    top_k : int, optional
        Of the significant links, keep each node's k heaviest. An undirected edge stays if either
        end chose it.
    min_shared : int, default 1
        Of the significant links, keep those that share at least this many neighbours. The default
        also keeps those that share none.
    """,
    weighted_graph="""
    G : NetworkX graph
        With any weights that are not negative. Parallel edges add up, and loops are left out.
    """,
    neal="""
    Z. P. Neal, R. Domagalski and B. Sagan (2021), Comparing alternatives to the fixed degree
    sequence model for extracting the backbone of bipartite projections. Scientific Reports 11:
    23929. https://doi.org/10.1038/s41598-021-03238-3
    """,
    doehler="""
    S. Döhler, G. Durand and E. Roquain (2018), New FDR bounds for discrete and heterogeneous tests.
    Electronic Journal of Statistics 12(1): 1867–1900. https://doi.org/10.1214/18-EJS1441
    """,
)
