"""Time each node's ten strongest links beside similaripy and sparse_dot_topn, and at scale."""

import itertools
import os
import tempfile
from functools import partial

import common
import distributed
import numpy as np
import similaripy
from common import geometric_mean, header, row, seconds, target
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

import nx_bipartite_rw as brw

# Every two-mode set of over 40,000 edges.
REAL = (
    *("cora", "congress_subjects", "lastfm", "marvel", "movielens100k", "world_trade"),
    *("congress_bills", "walmart", "movielens1m", "gowalla"),
)
HUBS = ("zipf(50_000)",)


def peers(A, method, threads):
    """The same scores from each peer, from the same matrix. similaripy takes single precision."""

    def factors(kind):
        if method == "cosine":
            scales = (np.maximum(degrees := np.diff(A.indptr), 1) ** -0.5).repeat(degrees)
        else:
            scales = ((np.maximum(np.bincount(A.indices), 1.0) * A.nnz) ** -0.5)[A.indices]
        left = sparse.csr_matrix((scales.astype(kind), A.indices, A.indptr), A.shape)
        return left, left.T.tocsr()

    return (
        lambda: similaripy.dot_product(*factors("f"), k=10, verbose=False, num_threads=threads),
        lambda: sp_matmul_topn(*factors("d"), top_n=10, n_threads=threads),
    )


def ours(A, method, numba="1", **options):
    os.environ["NX_BIPARTITE_RW_NUMBA"] = numba
    brw.matrix.project(np.ones((99, 2)), top_k=1)  # compilation is reported apart
    return seconds(partial(brw.matrix.project, A, method, **options), patience=1)


def beside_peers(matrices):
    """Prints each gain on the faster peer. Returns them by threads, with that peer's seconds."""
    settings = [(method, threads) for threads in (1, 2) for method in ("cosine", "bpr")]
    header("data", "peer, s", "ours, s", *(f"{method}, {n} thread(s)" for method, n in settings))
    found = {1: [], 2: []}
    for name, A in matrices.items():
        times = [
            (
                min(seconds(peer, patience=1) for peer in peers(A, method, threads)),
                ours(A, method, top_k=10, workers=threads),
            )
            for method, threads in settings
        ]
        row(name, *times[0], *(theirs / own for theirs, own in times))
        for (_, threads), (theirs, own) in zip(settings, times, strict=True):
            found[threads].append((theirs / own, theirs, own))
    print()
    return {threads: np.transpose(results) for threads, results in found.items()}


def top_ten(folder):
    """top_k=10: seconds for cosine on one thread, and times faster than the faster peer"""
    data = {name: common.two_mode(folder, name).matrix for name in (REAL if folder else ())}
    data["rank^-0.5"] = common.skewed(30_000, 40_000, 1_000_000)
    data["rank^-0.75"] = common.skewed(100_000, 100_000, 1_000_000, exponent=0.75)
    sides = {
        f"{name}, {side.shape[0]:,} nodes{mark}": side
        for name, A in data.items()
        for side, mark in ((A, ""), (A.T.tocsr(), " (other side)"))
    }
    for threads, (gains, theirs, own) in beside_peers(sides).items():
        target(f"{threads} thread(s), geometric mean", geometric_mean(gains), at_least=3)
        slow = np.maximum(theirs, own) > 0.05
        target(f"{threads} thread(s), least of those over 50 ms", gains[slow].min(), at_least=1.2)
    for name in ("gowalla", "movielens1m") if folder else ():
        times = [ours(data[name], "cosine", numba, top_k=10, workers=1) for numba in "01"]
        print(f"- {name} takes {times[0] / times[1]:.1f} times as long without Numba")


def hubs(folder):
    """Column sizes in proportion to 1 / rank, and a column that holds every node"""
    matrices = {code: eval(code, vars(common)) for code in HUBS}
    for threads, (gains, *_) in beside_peers(matrices).items():
        target(f"{threads} thread(s), least gain", gains.min(), at_least=15)
    A = common.skewed(1_000_000, 1_000_000, 5_000_000)
    with_hub = sparse.hstack([A, np.ones((A.shape[0], 1))], "csr")
    for method, threads in itertools.product(("cosine", "bpr"), (1, 2)):
        without, added = (ours(x, method, top_k=10, workers=threads) for x in (A, with_hub))
        name = f"{method}, {threads} thread(s), a full column on a million nodes ({without:.1f} s)"
        target(name, added / without, at_most=3)
    for matrix, method, threads in itertools.product(HUBS, ("cosine", "bpr"), (1, 2)):
        code = f"""
import os; os.environ["NX_BIPARTITE_RW_NUMBA"] = "1"
call = lambda A: brw.matrix.project(A, {method!r}, min_shared=3, top_k=10, workers={threads})
A = {matrix}; call(A[:99])
print(seconds(lambda: call(A), 3, 1))"""
        before, now = (common.in_fresh_process(code, release)[0] for release in (True, False))
        name = f"min_shared=3, {method}, {threads} thread(s), {matrix}, gain on 0.1.0"
        target(name, before / now, at_least=4)


def weights_and_subsets(folder):
    """min beside dot, and one node's neighbours once the data is prepared"""
    A = common.skewed(20_000, 20_000, 600_000)
    rng = np.random.default_rng(0)
    for name, values in ("ratings", rng.integers(1, 6, A.nnz)), ("reals", 1 + rng.random(A.nnz)):
        A.data = values.astype(float)
        for numba, top_k in itertools.product("10", (10, None)):
            times = [ours(A, method, numba, top_k=top_k) for method in ("min", "dot")]
            target(f"{name}, Numba {numba}, top_k={top_k}", times[0] / times[1], at_most=2)
    del os.environ["NX_BIPARTITE_RW_NUMBA"]
    print()
    header("edges", "first call, ms", "neighbours, ms", "first explanation, ms", "explanation, ms")
    for size in 10_000, 100_000, 1_000_000:
        data = brw.Biadjacency(common.skewed(size, size, 10 * size, exponent=0))
        near = partial(brw.project, data, method="cosine", sources=[7], top_k=10)
        times = [seconds(near, 1), seconds(near)]
        why = partial(brw.explain_link, data, source=7, target=next(iter(near()[7])))
        row(data.matrix.nnz, *(1000 * x for x in [*times, seconds(why, 1), seconds(why)]))


def compilation(folder):
    """The first call of a process, seconds"""
    header("kernel", "seconds")
    with tempfile.TemporaryDirectory() as cache:
        code = f"""
import itertools
import os
os.environ.update(NUMBA_CACHE_DIR={cache!r}, NX_BIPARTITE_RW_NUMBA="1")
print(seconds(lambda: brw.matrix.project(np.ones((99, 9)), top_k=3), 1))"""
        for state in "compiled", "loaded from disk":
            row(state, common.in_fresh_process(code)[0])


def scale(folder):
    """BPR with top_k=10 on generated skewed graphs; memory is the whole process"""
    header("nodes", "edges", "paths", "seconds", "s per 1e10 paths", "GB")
    for nodes in 100_000, 1_000_000:
        code = f"""
A = skewed({nodes}, {nodes}, {10 * nodes}, exponent=0.75)
brw.matrix.project(A[:20_000], top_k=10)
print(A.nnz, (A.sum(axis=0) ** 2).sum(), seconds(lambda: brw.matrix.project(A, top_k=10), 1))"""
        edges, paths, taken, peak = common.in_fresh_process(code)
        row(nodes, edges, f"{paths:.2g}", taken, taken / paths * 1e10, peak)
    print()
    target("seconds per 1e10 paths", taken / paths * 1e10, at_most=40)
    target("GB", peak, at_most=2)


def cluster(folder):
    """BPR with top_k=10 to Parquet on two Dask worker processes"""
    header("edges", "paths", "seconds", "s per 1e10 paths")
    A = common.skewed(200_000, 200_000, 2_000_000, exponent=0.75)
    paths = (A.sum(axis=0) ** 2).sum()
    with (
        distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None),
        tempfile.TemporaryDirectory() as out,
    ):
        taken = seconds(
            lambda: brw.distributed.project(brw.Biadjacency(A), top_k=10, npartitions=8).to_parquet(
                out
            ),
            2,
            60,
        )
    row(A.nnz, f"{paths:.2g}", taken, taken / paths * 1e10)


def refusal(folder):
    """A hub of 100,000 members, unpruned, under a 4 GB cap"""
    for call in "bpr_projected_graph(*hub)", "weighted_projected_graph(*hub)", "matrix.project(A)":
        code = f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
hub, A = (nx.star_graph(100_000), range(1, 100_001)), np.ones((100_000, 1))
start = time.perf_counter()
try:
    brw.{call}
except MemoryError as error:
    assert "top_k" in str(error)
    print(time.perf_counter() - start)"""
        taken, _ = common.in_fresh_process(code)
        target(f"{call}, seconds to refuse", taken, at_most=5)


if __name__ == "__main__":
    common.arguments(
        __doc__, [top_ten, hubs, weights_and_subsets, compilation, scale, cluster, refusal]
    )
