"""Shared documentation of the options of projections, and their sources."""

from ..support.docstrings import texts

PROJECTING = texts(
    method="""
    method : str
        One of Yildirim and Coscia's eight, each with a function of its own: ``"bpr"``,
        ``"probs"``, ``"heats"``, ``"hybrid"``, ``"jaccard"``, ``"cosine"``, ``"euclidean"``,
        ``"pearson"``. Or ``"dot"``, Σ_j B_uj B_vj; ``"min"``, Σ_j min(B_uj, B_vj);
        ``"weighted_jaccard"``, that over Σ_j max(B_uj, B_vj). Or a method on sets, with a shared
        neighbours, degrees k and c nodes on the other side, of degrees t: ``"count"``, a;
        ``"newman"``, Σ 1 / (t_j − 1); ``"adamic_adar"``, Σ 1 / ln t_j; ``"overlap"``, a / min k;
        ``"proximity"``, a / max k; ``"dice"``, 2 a / (k_u + k_v); ``"association"``,
        a c / (k_u k_v); ``"pmi"``, its natural logarithm; ``"npmi"``, that over ln(c / a).
    """,
    lam="""
    lam : float, optional
        Hybrid's λ, from 0 (HeatS) to 1 (ProbS). The default is 0.5.
    """,
    subsets="""
    among : iterable, optional
        Keep only these nodes. Weights still come from all of the data, which a subgraph of ``B``
        would change.
    sources : iterable, optional
        Keep only the edges from these nodes, and with ``top_k`` only their own choices. The result
        has them and the nodes that they link to. With either option, a :class:`Biadjacency` keeps
        its preparation for the next call, and its matrix becomes read-only.
    """,
    pruning="""
    threshold : float, optional
        Keep weights of at least this. A weight that equals it but for rounding stays.
    top_k : int, optional
        Keep each node's k strongest out-edges, after the other pruning. An undirected edge stays
        if either end chose it. Of weights that are equal as computed, the earlier node's stays.
    min_shared : int, default 1
        Keep pairs that share at least this many neighbours.
    """,
    self_loops="""
    self_loops : bool, default False
        Also score each node with itself.
    """,
    all_pairs="""
    all_pairs : bool, default False
        Also score the pairs that share no neighbour, in time quadratic in the nodes. Euclidean
        and Pearson only.
    """,
    projected_graph="""
    networkx.Graph
        All of ``nodes``, with their attributes. Edges carry ``weight``.
    """,
    projected_digraph="""
    networkx.DiGraph
        All of ``nodes``, with their attributes. Edges carry ``weight``.
    """,
    newman="""
    M. E. J. Newman (2001), Scientific collaboration networks. II. Shortest paths, weighted
    networks, and centrality. Physical Review E 64: 016132.
    https://doi.org/10.1103/PhysRevE.64.016132
    """,
    borgatti_halgin="""
    S. P. Borgatti and D. S. Halgin (2011), Analyzing affiliation networks. In The SAGE Handbook of
    Social Network Analysis, 417–433. https://doi.org/10.4135/9781446294413.n28
    """,
    yildirim_coscia="""
    M. A. Yildirim and M. Coscia (2014), Using random walks to generate associations between
    objects. PLoS ONE 9(8): e104813. https://doi.org/10.1371/journal.pone.0104813
    """,
)
