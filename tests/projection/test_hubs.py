"""The routes that spare hubs give the bits that following every path gives."""

import numpy as np
import pytest
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.projection import engine
from nx_bipartite_rw.projection.job import Projection
from nx_bipartite_rw.projection.methods import METHODS

pytest.importorskip("numba")


def with_hubs(rng):
    """Column sizes that fall as a power of their rank, in any order, and rows that repeat."""
    rows, columns = rng.integers(150, 320), rng.integers(3, 90)
    chances = rng.uniform(0.5, 1.5) / rng.permutation(np.arange(1, columns + 1)) ** rng.uniform(
        0.3, 1.3
    )
    values = [[1.0], [1.0], [1.0, 1.0, 2.0], [0.1, 0.1, 0.1, 0.7]][rng.integers(4)]
    A = (rng.random((rows, columns)) < chances) * rng.choice(values, (rows, columns))
    return A[rng.integers(rows, size=rows)] if rng.random() < 0.3 else A


def pruned(full, shared, threshold, top_k, min_shared, self_loops):
    """From the unpruned result, by sorting it."""
    u, v, w = full.row, full.col, full.data
    kept = (shared[u, v] >= min_shared) & ((u != v) | self_loops)
    if threshold is not None:
        kept &= w >= threshold - 1e-12 * abs(threshold)
    u, v, w = (x[kept][np.lexsort((v[kept], -w[kept], u[kept]))] for x in (u, v, w))
    chosen = np.arange(len(u)) - u.searchsorted(u) < (top_k or len(shared))
    order = np.lexsort((v[chosen], u[chosen]))
    return [x[chosen][order] for x in (u, v, w)]


@pytest.mark.parametrize("method", METHODS)
def test_every_route_equals_sorting_the_full_result(method, monkeypatch):
    rng = np.random.default_rng(list(method.encode()))
    for _ in range(4):
        A = with_hubs(rng)
        monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "0")
        full = brw.matrix.project(A, method, self_loops=True).tocoo()
        shared = (A > 0).astype(float) @ (A > 0).T
        monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "1")
        high = np.quantile(full.data, rng.choice([0.5, 0.9, 0.99]), method="lower")
        for threshold, top_k, min_shared in [
            (None, rng.choice([1, 2, 10, 40]), 1),
            (high, None, 1),
            (rng.choice([None, high]), rng.choice([None, 3]), rng.integers(2, 5)),
            (high, 3, 1),
        ]:
            options = {"threshold": threshold, "top_k": top_k, "min_shared": min_shared}
            options["self_loops"] = rng.random() < 0.3
            monkeypatch.setattr(engine, "BLOCK_PAIRS", rng.choice([60, 1 << 19]))
            found = brw.matrix.project(A, method, workers=rng.integers(1, 3), **options).tocoo()
            expected = pruned(full, shared, **options)
            assert all(map(np.array_equal, (found.row, found.col, found.data), expected)), options


@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((method, {"top_k": 3}) for method in ("bpr", "cosine", "jaccard", "probs", "pearson")),
        ("bpr", {"min_shared": 2}),
        ("jaccard", {"threshold": 0.6}),
        ("newman", {"threshold": 0.01}),
    ],
)
def test_a_column_that_holds_every_node_adds_no_quadratic_work(method, options, monkeypatch):
    from nx_bipartite_rw.projection.compiled import scorer

    def counting(plan, left, right, *rest):
        *_, levels, work = plan
        followed.append(work.sum() + size * (levels[0] > 0))
        score_rows(plan, left, right, *rest)

    size, followed, score_rows = 6000, [], scorer.score_rows
    monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "1")
    monkeypatch.setattr(scorer, "score_rows", counting)
    couples = sparse.kron(sparse.eye(size // 2), np.ones((2, 1)))
    A = sparse.hstack([couples, np.ones((size, 1))], "csr")
    P = Projection(sparse.csr_array(A), method, as_edges=False, **options).rows().to_csr(size)
    assert P[np.arange(size), np.arange(size) ^ 1].all()
    assert 0 < sum(followed) < 10 * size


def test_no_input_makes_the_kernel_compile_again(monkeypatch):
    from nx_bipartite_rw.projection.compiled.kernel import score_rows

    monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "1")
    for index in np.int32, np.int64:
        A = sparse.csr_array(np.ones((3, 2)))
        A.indices, A.indptr = A.indices.astype(index), A.indptr.astype(index)
        A.data.flags.writeable = False
        for method in METHODS:
            Projection(A, method, as_edges=True, self_loops=np.True_).rows()
    assert len(score_rows.signatures) == 1
