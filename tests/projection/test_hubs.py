"""The routes that spare hubs give the bits that following every path gives."""

import numpy as np
import pytest
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.projection import engine
from nx_bipartite_rw.projection.job import Projection
from nx_bipartite_rw.projection.looking_up import weights_at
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
        _, _, levels, work, by_bits = plan
        followed.append(work.sum() + size * by_bits.sum() + size * (levels[0] > 0))
        score_rows(plan, left, right, *rest)

    size, followed, score_rows = 6000, [], scorer.score_rows
    monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "1")
    monkeypatch.setattr(scorer, "score_rows", counting)
    couples = sparse.kron(sparse.eye(size // 2), np.ones((2, 1)))
    A = sparse.hstack([couples, np.ones((size, 1))], "csr")
    P = Projection(sparse.csr_array(A), method, as_edges=False, **options).rows().to_csr(size)
    assert P[np.arange(size), np.arange(size) ^ 1].all()
    assert 0 < sum(followed) < 10 * size


def well_filled(rng, rows):
    """Ones over several strips of targets: full columns, sparse ones, and rows that repeat."""
    columns = rng.integers(20, 420)
    chances = rng.uniform(0.3, 1.2) / np.arange(1, columns + 1) ** rng.uniform(0, 0.9)
    A = rng.random((rows, columns)) < rng.permutation(chances) * rng.random((rows, 1)) ** 0.5
    return A[rng.integers(rows, size=rows)] * 1.0


@pytest.fixture
def rows_by_bits(monkeypatch):
    from nx_bipartite_rw.projection.compiled import scorer

    def counting(plan, *rest):
        counts.append(plan[-1].sum())
        score_rows(plan, *rest)

    counts, score_rows = [], scorer.score_rows
    monkeypatch.setattr(scorer, "score_rows", counting)
    return counts


@pytest.mark.parametrize("method", ["bpr", "heats", "newman", "cosine", "pmi", "jaccard", "count"])
def test_bit_vectors_equal_sorting_the_full_result(method, rows_by_bits, monkeypatch):
    rng = np.random.default_rng(list(method.encode()))
    for rows in 70, 513:
        A = well_filled(rng, rows)
        monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "0")
        full = brw.matrix.project(A, method, self_loops=True).tocoo()
        monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "1")
        for top_k in 1, *rng.choice([15, 16, 31, 32, 63, 64, 65], 2):
            options = {"threshold": None, "top_k": top_k, "min_shared": 1, "self_loops": False}
            found = brw.matrix.project(A, method, **options).tocoo()
            expected = pruned(full, A @ A.T, **options)
            assert all(map(np.array_equal, (found.row, found.col, found.data), expected)), top_k
    assert sum(rows_by_bits) > 300


@pytest.mark.parametrize("columns", [255, 256, 700, 66_000])
def test_counts_carry_from_byte_to_byte(columns, both_paths):
    A = np.random.default_rng(columns).random((40, columns)) < np.linspace(1.2, 0, 40)[:, None]
    counts = brw.matrix.project(A, "count", self_loops=True)
    assert np.array_equal(counts.toarray(), (A * 1.0) @ A.T)
    assert counts[0, 1] == columns


@pytest.mark.parametrize("method", ["count", "cosine", "adamic_adar"])
@pytest.mark.parametrize("fill", [0.02, 0.5])
def test_an_unpruned_matrix_is_stored_in_one_order(method, fill, monkeypatch):
    A, results = np.random.default_rng(0).random((90, 120)) < fill, []
    for numba in "01":
        monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", numba)
        P = brw.matrix.project(A, method, self_loops=True)
        results.append((P.indptr, P.indices, P.data))
    assert all(map(np.array_equal, *results))


@pytest.mark.parametrize("method", METHODS)
def test_a_few_weights_beside_a_hub_need_no_whole_row(method, monkeypatch):
    rng = np.random.default_rng(list(method.encode()))
    A = (rng.random((600, 30)) < 0.1) * rng.choice([0.3, 1.1, 2], (600, 30))
    A[:550, 7] = 1.1
    A[1] = A[0]
    all_pairs = METHODS[method].all_pairs
    full = brw.matrix.project(A, method, all_pairs=all_pairs).toarray()
    job = Projection(sparse.csr_array(A), method, as_edges=False, all_pairs=all_pairs)
    sources, targets = np.arange(550), (np.arange(550) ** 2 * 2 + 1 + np.arange(550)) % 600
    monkeypatch.setattr(job.engine, "score", None)
    assert np.array_equal(weights_at(job.engine, sources, targets), full[sources, targets])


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


def test_a_subset_that_empties_the_largest_column_still_spares_the_others(monkeypatch):
    from nx_bipartite_rw.projection.compiled import scorer

    def counting(plan, left, right, *rest):
        rows, _, _, work, by_bits = plan
        sizes, packed = np.diff(right[0]), rest[4][0].shape[1] - 1
        scattered = job.product.left[:, packed:].sign() @ sizes[packed:]
        followed.append(np.where(by_bits, scattered[rows], work).sum())
        score_rows(plan, left, right, *rest)

    size, followed, score_rows = 2000, [], scorer.score_rows
    monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "1")
    monkeypatch.setattr(scorer, "score_rows", counting)
    A = np.zeros((3 * size, 113))
    A[0, 0] = A[size:, 0] = A[:size, 1:13] = 1
    A[:size, 13:] = np.random.default_rng(0).random((size, 100)) < 0.06
    job = Projection(sparse.csr_array(A), "bpr", as_edges=False, top_k=3, among=np.arange(size))
    job.rows()
    assert 0 < sum(followed) < size * size  # the twelve hubs hold twelve times that


def test_dense_counts_are_packed_also_behind_a_small_first_column(monkeypatch):
    from nx_bipartite_rw.projection.compiled import bit_columns

    def counting(indptr, members, bits):
        packed.append(bits.shape[1] - 1)
        pack(indptr, members, bits)

    packed, pack = [], bit_columns.pack
    monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "1")
    monkeypatch.setattr(bit_columns, "pack", counting)
    A = np.random.default_rng(0).random((600, 50)) < np.append([0, 0.003], np.full(48, 0.4))
    counts = brw.matrix.project(A, "count", self_loops=True)
    assert np.array_equal(counts.toarray(), (A * 1.0) @ A.T)
    assert packed == [50]


def test_a_scanned_row_keeps_ties_whose_keys_round_apart(both_paths):
    """Multiples of one row all have the cosine 1, so each chooses the lowest others."""
    P = brw.matrix.project(np.outer(np.arange(1, 121), [1, 1, 2]), "cosine", top_k=3)
    lowest = [[v for v in range(4) if v != u][:3] for u in range(120)]
    assert P.indices.reshape(120, 3).tolist() == lowest


def test_targets_too_heavy_for_single_precision_are_still_ranked(both_paths):
    """The source's columns hold only ones, but the others' norms come from another column."""
    A = np.ones((200, 21))
    A[:, 20] = np.append(0, 1e60 * np.arange(199, 0, -1))
    assert brw.matrix.project(A, "cosine", top_k=2, sources=[0]).indices.tolist() == [198, 199]
