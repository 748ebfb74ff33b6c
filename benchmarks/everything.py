"""Time every function through every interface, on shapes that nothing was tuned on."""

import gc
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import common
import networkx as nx
import numpy as np
import pandas as pd
from common import header, row, seconds, target
from matplotlib.figure import Figure
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone.null_models import NULLS
from nx_bipartite_rw.backend_info import FUNCTIONS, NAME
from nx_bipartite_rw.projection.methods import METHODS

warnings.filterwarnings("ignore", "no link is significant")
COMMAND = [sys.executable, "-m", "nx_bipartite_rw"]
SCALES = 0.01, 1, 10
# Maps are timed up to so many nodes, and calls that list pairs up to the other number's square.
MOST_DRAWN, MOST_FOR_ALL_PAIRS = 25_000, 3000


def uniform(rows, columns, edges):
    return common.skewed(max(int(rows), 4), max(int(columns), 4), int(edges), exponent=0)


def weighted(A):
    A.data = np.random.default_rng(0).integers(1, 9, A.nnz).astype(float)
    return A


def with_hub(scale):
    A, members = uniform(3000 * scale, 3000 * scale, 6000 * scale), int(250 * scale**0.5)
    hub = sparse.csr_array((np.arange(A.shape[0]) < members)[:, None].astype(float))
    return sparse.hstack([A, hub], "csr")


# At ten times the scale, each has about ten times the edges in and out, and the paths.
SHAPES = {
    "dense": lambda s: (uniform(200 * s**0.5, 60, 6000 * s**0.5), {}),
    "very sparse": lambda s: (
        uniform(10_000 * s, 10_000 * s, 15_000 * s),
        {"label": lambda side, i: 2 * i + (side == "b")},
    ),
    "one hub": lambda s: (with_hub(s), {}),
    "many components": lambda s: (
        sparse.block_diag([sparse.coo_array(np.ones((4, 3)))] * int(1500 * s), "csr"),
        {"label": lambda *x: x},
    ),
    "weighted": lambda s: (weighted(uniform(2000 * s, 2000 * s, 10_000 * s)), {"weighted": True}),
}


def two_mode_calls(A, B, nodes):
    data, cells = brw.Biadjacency.from_graph(B, nodes), A.tocoo()
    table, observed = pd.DataFrame({"u": cells.row, "x": cells.col}), nx.path_graph(nodes)
    for name in FUNCTIONS:
        yield name, partial(getattr(brw, name), B, nodes)
        yield f"{name}, backend", partial(getattr(nx.bipartite, name), B, nodes, backend=NAME)
    for method in METHODS:
        yield f"project {method}", partial(brw.project, B, nodes, method=method)
        yield f"matrix.project {method}, top 5", partial(brw.matrix.project, A, method, top_k=5)
    for null in NULLS:
        options = {"null": null, "alpha": 0.2, "correction": None} | (
            {"trials": 10} if null == "fdsm" else {}
        )
        yield f"backbone {null}", partial(brw.projection_backbone, data, **options)
    yield (
        "backbone, graph in, signed, BPR",
        partial(brw.projection_backbone, B, nodes, method="bpr", alternative="two-sided"),
    )
    yield "projection_significance table", lambda: brw.projection_significance(data).to_pandas()
    yield "strongest 100", lambda: brw.projection_significance(data).strongest(100)
    yield "backbone among a tenth", partial(brw.projection_backbone, B, nodes, among=nodes[::10])
    yield "project among a tenth", partial(brw.project, B, nodes, among=nodes[::10])
    yield "project from one source", partial(brw.project, B, nodes, sources=nodes[:1])
    yield "explain_link", partial(brw.explain_link, B, nodes, source=nodes[0], target=nodes[1])
    yield "methods_text", partial(brw.methods_text, brw.project(data, top_k=1))
    yield "binary", data.binary
    yield "rca", data.rca
    yield (
        "with_attributes",
        partial(data.with_attributes, {"id": nodes, "n": range(len(nodes))}, "id"),
    )
    yield "distributed.backbone", lambda: brw.distributed.backbone(data).compute()
    yield "recommend for one", partial(brw.recommend, data, targets=data.columns[:1])
    yield (
        "recommend by density",
        partial(brw.recommend, data, method="proximity", aggregate="density"),
    )
    yield "from_graph", partial(brw.Biadjacency.from_graph, B, nodes)
    yield "from_edgelist", partial(brw.Biadjacency.from_edgelist, table, "u", "x")
    for call in (
        brw.project,
        brw.weighted_projected_graph,
        brw.projection_table,
        brw.projection_size,
    ):
        yield f"{call.__name__}, Biadjacency", partial(call, data)
    yield "distributed.project", lambda: brw.distributed.project(data).compute()
    for method in "bpr", "jaccard":
        yield f"recommend {method}", partial(brw.recommend, data, method=method)
        yield (
            f"evaluate_recommendations {method}",
            partial(brw.evaluate_recommendations, data, method=method),
        )
    hidden = [(data.rows[u], data.columns[x]) for u, x in np.transpose(data.matrix.nonzero())[::10]]
    yield (
        "evaluate_recommendations, test=",
        partial(brw.evaluate_recommendations, data, test=hidden),
    )
    yield "evaluate_projection", partial(brw.evaluate_projection, data, observed=observed)
    yield "compare_projections", partial(brw.compare_projections, data, methods=["probs", "cosine"])
    yield "ghype_filter, two-mode", partial(brw.ghype_filter, B, nodes=nodes)


def regression_table(G, covariate):
    """With a tenth of the default trials, each of which costs the same."""
    return brw.fit_regression(G, {"x": covariate}, trials=99).to_pandas()


def one_mode_calls(G):
    A, blocks = nx.to_scipy_sparse_array(G), {node: at % 5 for at, node in enumerate(G)}
    covariate = nx.Graph(
        [(*edge, {"weight": 2}) for edge in [*list(G.edges)[::2], *nx.path_graph(G).edges]][::2]
    )
    model, block_model = brw.GHypE(G), brw.fit_block_model(G, blocks)
    yield "ghype_filter", partial(brw.ghype_filter, G)
    yield "ghype_filter, two-sided", partial(brw.ghype_filter, G, alternative="two-sided")
    yield "ghype_filter, propensity graph", partial(brw.ghype_filter, G, propensity=covariate)
    yield "ghype_significance table", lambda: brw.ghype_significance(G).to_pandas()
    yield "matrix.ghype_log_pvalues", partial(brw.matrix.ghype_log_pvalues, A, directed=False)
    yield "fit_block_model, filter", lambda: brw.fit_block_model(G, blocks).filter()
    yield "fit_regression", partial(brw.fit_regression, G, {"x": covariate})
    yield (
        "likelihood_ratio_test",
        lambda: brw.likelihood_ratio_test(brw.GHypE(G), brw.fit_block_model(G, blocks)),
    )
    yield "goodness_of_fit", partial(brw.goodness_of_fit, model)
    yield "regular model, filter", lambda: brw.GHypE(G, xi="regular").filter()
    builders = brw.covariates
    for name, term in [
        ("same", builders.same({node: at // 7 % 5 for at, node in enumerate(G)})),
        ("linked", builders.linked(covariate)),
    ]:
        yield f"regression on {name}, table", partial(regression_table, G, term)
    both_ways = nx.DiGraph(list(G.to_directed().edges(data=True))[: int(1.5 * G.size())])
    yield (
        "regression on reciprocity, table",
        partial(regression_table, both_ways, builders.reciprocity()),
    )
    if len(G) <= MOST_FOR_ALL_PAIRS or sum(k * k for _, k in G.degree) <= MOST_FOR_ALL_PAIRS**2:
        yield (
            "regression on shared_partners, table",
            partial(regression_table, G, builders.shared_partners()),
        )
    if len(G) <= MOST_FOR_ALL_PAIRS:
        yield (
            "regression on distance, table",
            partial(regression_table, G, builders.distance(blocks)),
        )
        yield "expected_counts", lambda: brw.GHypE(G).expected_counts
    yield "sample", model.sample
    yield "sample, blocks", block_model.sample
    yield "disparity_filter", partial(brw.disparity_filter, G)
    yield "noise_corrected_filter", partial(brw.noise_corrected_filter, G)
    yield "lans_filter", partial(brw.lans_filter, G)
    yield "network_map", partial(brw.network_map, G)
    yield "network_map, threshold", partial(brw.network_map, G, threshold=3)
    if len(thinned := brw.network_map(G)) <= MOST_DRAWN:
        yield "plot.layout", partial(brw.plot.layout, thinned)
        yield "plot.network_map", lambda: brw.plot.network_map(thinned, ax=Figure().subplots())
        yield "plot.interactive_map", lambda: brw.plot.interactive_map(thinned).to_html()
    yield (
        "plot.degree_distributions",
        lambda: brw.plot.degree_distributions(G, ax=Figure().subplots()),
    )
    yield "plot.filter_matrices", lambda: brw.plot.filter_matrices(G, G, ax=Figure().subplots())


def command_calls(A, folder):
    file = Path(folder, "edges.csv")
    pd.DataFrame({"u": A.tocoo().row, "x": A.tocoo().col}).to_csv(file, index=False)
    lists, nodes = Path(folder, "lists.csv"), Path(folder, "nodes.csv")
    cells = [";".join(map(str, members)) for members in A.tolil().rows]
    pd.DataFrame({"u": range(len(cells)), "x": cells}).query("x != ''").to_csv(lists, index=False)
    ids = np.arange(max(A.shape))
    pd.DataFrame({"id": ids, "group": ids % 7}).to_csv(nodes, index=False)
    yield "read_biadjacency, split", partial(brw.read_biadjacency, lists, "u", "x", split=";")
    yield "read_biadjacency", partial(brw.read_biadjacency, file)
    yield "read_counts", partial(brw.read_counts, file, directed=True)
    for command, output in [
        ("project", "out.csv"),
        ("project --rca --top-k 3", "out.gexf"),
        ("project --top-k 3", "out.png"),
        ("project --top-k 3 --color communities", "out.svg"),
        (f"project --top-k 3 --nodes {nodes.name} --color group", "out.html"),
        ("project --map 0.001 --min-degree 2", "out.parquet"),
        (f"filter --directed --nodes {nodes.name} --blocks group", "out.csv"),
        ("filter --two-mode --null noise_corrected", "out.csv"),
        ("filter --two-mode --null lans", "out.csv"),
        ("backbone", "out.csv"),
        ("filter --two-mode", "out.csv"),
        ("filter --two-mode --null disparity", "out.csv"),
    ]:
        line = [*COMMAND, *command.split(), file, "-o", Path(folder, output)]
        yield (
            f"command {command}, {output}",
            partial(subprocess.run, line, check=True, capture_output=True, cwd=folder),
        )


def functions(_):
    """The worst shape for each call. The yardstick is copying the input graph in NetworkX."""
    found = []
    for shape, make in SHAPES.items():
        for scale in SCALES:
            A, labelling = make(scale)
            B, nodes = common.as_graph(A := sparse.csr_array(A), **labelling)
            G = brw.weighted_projected_graph(B, nodes)
            yardstick = seconds(B.copy, 1) + seconds(G.copy, 1)
            gc.freeze()  # or collections of the inputs would land on whichever call is running
            with tempfile.TemporaryDirectory() as folder:
                commands = command_calls(A, folder) if shape == "weighted" else ()
                for name, call in *two_mode_calls(A, B, nodes), *one_mode_calls(G), *commands:
                    try:
                        taken = seconds(call, 3, 0.1, collect=False)
                    except (
                        ValueError,
                        MemoryError,
                    ):  # such as a covariate that a tiny graph cannot fit
                        taken = np.nan
                    found.append((name, shape, scale, taken, taken / yardstick))
    table = pd.DataFrame(found, columns=["call", "shape", "scale", "seconds", "copies"])
    wide = table.pivot(index=["call", "shape"], columns="scale")
    wide["growth", 10] = wide["seconds", 10] / wide["seconds", 1]
    header(
        "call", "worst shape", "tiny ms", "usual ms", "10× ms", "growth", "10× over the yardstick"
    )
    ranked = wide.sort_values(("copies", 10), ascending=False).groupby("call").head(1)
    for (name, shape), x in ranked.iterrows():
        row(name, shape, *(1000 * x["seconds"]), x["growth"].item(), x["copies", 10])
    print("\nRefused at the usual size or above:")
    for name, refused in table[table["seconds"].isna() & (table["scale"] >= 1)].groupby("call"):
        print(f"- {name}: {', '.join(refused['shape'].unique())}")
    print("\nSteepest growth among calls that take over 0.2 s:")
    for (name, shape), x in (
        wide[wide["seconds", 10] > 0.2].sort_values(("growth", 10)).tail(5).iterrows()
    ):
        print(f"- {name}, {shape}: {x['growth'].item():.0f}×")


def files(folder):
    """The command line as a whole process"""

    def process(*line):
        return seconds(partial(subprocess.run, line, check=True, capture_output=True), 3)

    target("--help, seconds", process(*COMMAND, "--help"), at_most=0.3)
    if folder is None:
        return
    with tempfile.TemporaryDirectory() as scratch:
        out, trips = Path(scratch, "out.csv"), folder / "walmart_trips.csv.gz"
        taken = process(*COMMAND, "project", folder / "gowalla.csv.gz", "--top-k", "10", "-o", out)
        target("gowalla to a top-10 BPR file, seconds", taken, at_most=5)
        ours = process(
            *COMMAND, "project", trips, "--onto", "product", "--method", "count", "-o", out
        )
        peer = f"""
import networkx as nx, pandas as pd
table = pd.read_csv({str(trips)!r})
B = nx.Graph(zip(table["product"].tolist(), (-1 - table["trip"]).tolist()))
P = nx.bipartite.weighted_projected_graph(B, table["product"].unique().tolist())
nx.to_pandas_edgelist(P).to_csv({str(out)!r}, index=False)"""
        theirs = process(sys.executable, "-c", peer)
        target(f"walmart, gain on pandas and NetworkX ({theirs:.0f} s)", theirs / ours, at_least=10)


if __name__ == "__main__":
    common.arguments(__doc__, [functions, files])
