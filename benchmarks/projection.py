"""Time projections beside NetworkX and SciPy, on generated graphs or on a data folder."""

import gc
import os
import pickle
import subprocess
import sys
import tempfile
from functools import partial
from itertools import islice

import common
import networkx as nx
import numpy as np
from common import geometric_mean, header, row, seconds, target
from networkx.algorithms import bipartite
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.projection.formulas import plain
from nx_bipartite_rw.projection.graphs.two_step_paths import paths_from

# Every real set whose projection has 100,000 to 3,000,000 edges.
REAL = "congress_bills", "congress_subjects", "marvel", "movielens100k", "lastfm", "cora", "walmart"
GENERATED = {"sparse": (8000, 10_000, 60_000), "dense": (1000, 800, 50_000)}
BUILT_IN = [f"{kind}projected_graph" for kind in ("weighted_", "", "collaboration_weighted_")]
BUILT_IN += ["overlap_weighted_projected_graph"]


def matrices(folder):
    if folder is None:
        return {name: common.skewed(*size) for name, size in GENERATED.items()}
    return {name: common.two_mode(folder, name).matrix for name in REAL}


def only_the_dicts(labels, degrees, targets, weights):
    """The floor: given the finished edges as lists, make the dicts that a graph consists of."""
    gc.disable()
    rows, edges = [{} for _ in labels], zip(targets, weights, strict=True)
    for u, own, degree in zip(labels, rows, degrees, strict=True):
        for v, weight in islice(edges, degree):
            own[labels[v]] = rows[v][u] = {"weight": weight}
    gc.enable()
    return rows


def graphs(folder):
    """Graph in, graph out: times faster than NetworkX, and the weighted function in seconds"""
    header("data", "edges", "weighted", "plain", "collaboration", "overlap", "BPR", "NetworkX s",
           "ours s", "dicts only s")  # fmt: skip
    gains, over_floor, ceilings = [], [], []
    for name, A in matrices(folder).items():
        B, nodes = common.as_graph(A)
        upper = sparse.triu(A @ A.T, 1, "csr").sorted_indices()
        lists = [x.tolist() for x in (np.diff(upper.indptr), upper.indices, upper.data.astype(int))]
        floor = seconds(partial(only_the_dicts, nodes, *lists))
        del lists
        theirs = [seconds(partial(getattr(bipartite, f), B, nodes), 2) for f in BUILT_IN]
        calls = [getattr(brw, f) for f in (*BUILT_IN, "bpr_projected_graph")]
        ours = np.array([seconds(partial(call, B, nodes)) for call in calls])
        gains.append(np.array([*theirs, theirs[0]]) / ours)
        over_floor.append(ours / floor)
        row(name, upper.nnz, *gains[-1], theirs[0], ours[0], floor)
        ceilings.append(theirs[1] / floor)
    print(f"\n- NetworkX's projected_graph over the floor: {geometric_mean(ceilings):.3g}")
    for column, function in enumerate([*BUILT_IN, "bpr_projected_graph"]):
        gain = geometric_mean(np.array(gains)[:, column])
        target(f"{function} against NetworkX", gain, at_least=20 if column else 25)
        ratio = geometric_mean(np.array(over_floor)[:, column])
        target(f"{function} over the floor", ratio, at_most=1.3)


def stages(folder):
    """weighted_projected_graph by stage, and the peak memory of a whole process"""
    header("data", "reading s", "matrix s", "building s", "ours GB", "NetworkX GB")
    for name, A in matrices(folder).items():
        B, nodes = common.as_graph(A)
        paths = paths_from(B, nodes)
        pairs = paths.weigh(plain)
        pairs = pairs._replace(data=pairs.data.astype(int))
        steps = [(paths_from, B, nodes), (paths.weigh, plain), (paths.weighted_graph, pairs)]
        times = [seconds(partial(*step)) for step in steps]
        with tempfile.NamedTemporaryFile() as file:
            pickle.dump((B, nodes), file)
            file.flush()
            code = "import pickle; {}.weighted_projected_graph(*pickle.load(open({!r}, 'rb')))"
            peaks = [
                common.in_fresh_process(code.format(module, file.name))[0]
                for module in ("brw", "nx.bipartite")
            ]
        row(name, *times, *peaks)


def small(folder):
    """Small graphs: times faster than NetworkX"""
    davis = nx.davis_southern_women_graph()
    cases = {"Davis": (davis, davis.graph["top"])}
    for size in (
        (60, 40, 120),
        (150, 120, 200),
        (150, 150, 900),
        (600, 600, 700),
        (3000, 3000, 6000),
    ):
        cases["{} × {}, {} edges".format(*size)] = common.as_graph(common.skewed(*size))
    calls = [(name, {}) for name in [*BUILT_IN, "generic_weighted_projected_graph"]]
    calls.append(("projected_graph", {"multigraph": True}))
    header("graph", "weighted", "plain", "collaboration", "overlap", "generic", "multigraph")
    worst = np.inf
    for name, (B, nodes) in cases.items():
        for suffix, G in ("", B), (", directed", B.to_directed()):
            gains = [
                seconds(partial(getattr(bipartite, f), G, nodes, **options), 200, 0.2)
                / seconds(partial(getattr(brw, f), G, nodes, **options), 200, 0.2)
                for f, options in calls
            ]
            row(name + suffix, *gains)
            worst = min(worst, *gains)
    print()
    target("the worst case", worst, at_least=1)


def counts(folder):
    """The full count matrix: times faster than SciPy's A @ A.T"""
    settings = {"Numba": ("1", 2), "Numba, 1 thread": ("1", 1), "SciPy": ("0", 2)}
    settings["SciPy, 1 thread"] = "0", 1
    header("data", "nodes", "A @ A.T, s", *settings)
    gains = []
    for name, whole in matrices(folder).items():
        for A in whole, whole.T.tocsr():
            theirs = seconds(lambda A=A: A @ A.T)
            gains.append([])
            for numba, workers in settings.values():
                os.environ["NX_BIPARTITE_RW_NUMBA"] = numba
                brw.matrix.project(A[:9], "count")  # loads the kernel
                own = seconds(partial(brw.matrix.project, A, "count", workers=workers))
                gains[-1].append(theirs / own)
            del os.environ["NX_BIPARTITE_RW_NUMBA"]
            row(name, A.shape[0], theirs, *gains[-1])
    print()
    for (setting, (numba, _)), column in zip(settings.items(), np.transpose(gains), strict=True):
        target(setting, geometric_mean(column), at_least=2 if numba == "1" else 0.9)


def startup(folder):
    """Our share of the time of `import networkx`"""
    code = """
import importlib.metadata, time
{}
start = time.perf_counter()
import networkx
print(time.perf_counter() - start)"""
    hide = "m = importlib.metadata; m.entry_points = lambda f=m.entry_points, **k: f(**k) and ()"

    def run(line):
        return float(subprocess.check_output([sys.executable, "-c", code.format(line)]))

    installed, hidden = np.min([(run(""), run(hide)) for _ in range(30)], axis=0)
    target("per cent slower", 100 * (installed / hidden - 1), at_most=5)


if __name__ == "__main__":
    common.arguments(__doc__, [graphs, stages, small, counts, startup])
