"""Time each node's ten strongest links beside similaripy and sparse_dot_topn, and at scale."""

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


def peers(A, method, threads):
    """The same scores from each peer. They get their rescaled factors ready made."""
    if method == "cosine":
        factor = sparse.diags_array(A.sum(axis=1) ** -0.5) @ A
    else:
        factor = A @ sparse.diags_array((np.maximum(A.sum(axis=0), 1) * A.sum()) ** -0.5)
    left, right = sparse.csr_matrix(factor), sparse.csr_matrix(factor.T)
    single = left.astype(np.float32), right.astype(np.float32)  # all that similaripy computes in
    return (
        partial(similaripy.dot_product, *single, k=10, verbose=False, num_threads=threads),
        partial(sp_matmul_topn, left, right, top_n=10, n_threads=threads),
    )


def top_ten(folder):
    """top_k=10, seconds"""
    if folder is None:
        data = {"generated": common.skewed(30_000, 40_000, 1_000_000)}
    else:
        names = "gowalla", "movielens1m", "walmart_trips"
        data = {name: common.two_mode(folder, name).matrix for name in names}
    header("data", "method", "threads", "similaripy", "sparse_dot_topn", "ours", "without Numba")
    times = {1: [], 2: []}
    for name, A in data.items():
        for method in "cosine", "bpr":
            for threads, results in times.items():
                ours = partial(brw.matrix.project, A, method, top_k=10, workers=threads)
                found = [seconds(peer) for peer in peers(A, method, threads)]
                for numba in "1", "0":
                    os.environ["NX_BIPARTITE_RW_NUMBA"] = numba
                    ours()  # compilation is reported apart
                    found.append(seconds(ours))
                row(name, method, threads, *found)
                results.append([min(found[:2]), *found[2:]])
    del os.environ["NX_BIPARTITE_RW_NUMBA"]
    print()
    for threads, results in times.items():
        peer, fused, plain = np.transpose(results)
        target(
            f"{threads} thread(s), gain on the faster peer",
            geometric_mean(peer / fused),
            at_least=2,
        )
        target(f"{threads} thread(s), least gain", min(peer / fused), at_least=1)
        target(
            f"{threads} thread(s), slowdown without Numba", geometric_mean(plain / peer), at_most=3
        )
    scaling = np.array(times[1])[:, 1] / np.array(times[2])[:, 1]
    target("two threads against one", geometric_mean(scaling), at_least=1.7)


def compilation(folder):
    """The first call of a process, seconds"""
    header("kernel", "seconds")
    with tempfile.TemporaryDirectory() as cache:
        code = f"""
import os
os.environ.update(NUMBA_CACHE_DIR={cache!r}, NX_BIPARTITE_RW_NUMBA="1")
print(seconds(lambda: brw.matrix.project(np.ones((9, 9)), top_k=3), 1))"""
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
    common.arguments(__doc__, [top_ten, compilation, scale, cluster, refusal])
