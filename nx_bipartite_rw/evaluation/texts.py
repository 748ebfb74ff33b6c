"""Shared documentation of the options of recommending and evaluating, and their sources."""

from ..support.docstrings import texts

EVALUATING = texts(
    method="""
    method : str, default "bpr"
        Any method of :func:`project`, or ``"popularity"``, the baseline that knows only degrees.
    """,
    aggregate="""
    aggregate : {"sum", "mean", "density"}, optional
        How the weights w(u → v) from the members u that a node has become the score of v. By
        default BPR, ProbS, HeatS and Hybrid take their sum, and the other methods their mean,
        which gives the same order. Density is their sum over Σ_u w(u → v) from all other members
        (Hidalgo et al. 2007); it needs weights that are not negative.
    """,
    all_pairs="""
    all_pairs : bool, optional
        Whether Euclidean and Pearson also score the pairs that share no neighbour, in time
        quadratic in ``nodes``. By default they do, unless ``min_shared`` is above 1.
    """,
    split="""
    test : NetworkX graph, Biadjacency or iterable of pairs, optional
        Your own hidden edges, in place of a random split. ``B`` may have all of them, which are
        then taken out of it, or none. An end that ``B`` lacks changes no weight, and counts
        against every projection, since no edge reaches it. If ``B`` is a Biadjacency, a pair is
        (row, column).
    probe : float, default 0.1
        The share of the edges that a random split hides.
    """,
    delta="""
    delta : float, default 0
        An observed edge is a link if its ``weight`` attribute (by default 1) is above this.
    """,
    hidalgo="""
    C. A. Hidalgo, B. Klinger, A.-L. Barabási and R. Hausmann (2007), The product space conditions
    the development of nations. Science 317(5837): 482–487. https://doi.org/10.1126/science.1144581
    """,
    jarvelin_kekalainen="""
    K. Järvelin and J. Kekäläinen (2002), Cumulated gain-based evaluation of IR techniques. ACM
    Transactions on Information Systems 20(4): 422–446. https://doi.org/10.1145/582415.582418
    """,
    mcsherry_najork="""
    F. McSherry and M. Najork (2008), Computing information retrieval performance measures
    efficiently in the presence of tied scores. ECIR 2008, LNCS 4956: 414–421.
    https://doi.org/10.1007/978-3-540-78646-7_38
    """,
)
