"""Pruning, blocks, threads and the two paths."""

import itertools
import math
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from helpers import cells, graph_of, random_matrix, weights
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.projection import engine, gathering
from nx_bipartite_rw.projection.methods import METHODS
from nx_bipartite_rw.support import memory


def pruned_by_hand(A, full, threshold=-np.inf, top_k=None, min_shared=1, self_loops=False):
    shared = (A > 0).astype(int) @ (A > 0).T
    kept = {}
    for u in range(len(A)):
        options = [
            (-w, v)
            for (source, v), w in full.items()
            if source == u and shared[u, v] >= min_shared
            if w >= threshold or math.isclose(w, threshold, rel_tol=1e-12)
            if self_loops or v != u
        ]
        kept |= {(u, v): -w for w, v in sorted(options)[:top_k]}
    return kept


@pytest.mark.usefixtures("both_paths")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("kind", "density"), [("binary", 0.2), ("real", 0.5)])
def test_pruning_equals_sorting_the_full_result(method, kind, density):
    A = random_matrix(3, (30, 12), density, kind)
    A[5] = A[2]
    full = cells(brw.matrix.project(A, method, self_loops=True))
    middle = sorted(full.values())[len(full) // 2]
    for values in itertools.product([-np.inf, middle], [None, 1, 4], [1, 2], [False, True]):
        options = dict(zip(["threshold", "top_k", "min_shared", "self_loops"], values, strict=True))
        expected = pruned_by_hand(A, full, **options)
        assert cells(brw.matrix.project(A, method, **options)) == expected
        if not METHODS[method].directed:
            expected |= {(v, u): w for (u, v), w in expected.items()}
        assert weights(brw.project(*graph_of(A), method=method, **options)) == expected


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("options", [{}, {"top_k": 3}, {"min_shared": 2}, {"all_pairs": True}])
def test_results_do_not_depend_on_path_threads_or_block_size(method, options, monkeypatch):
    pytest.importorskip("numba")
    if "all_pairs" in options and not METHODS[method].all_pairs:
        options = {"threshold": 1e-3, "top_k": 50}
    A = random_matrix(4, (150, 40), 0.15, "whole")
    results = []
    for numba, block, workers in ("0", 1 << 19, 1), ("0", 200, 3), ("1", 1 << 19, 1), ("1", 200, 2):
        monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", numba)
        monkeypatch.setattr(engine, "BLOCK_PAIRS", block)
        P = brw.matrix.project(A, method, workers=workers, **options)
        G = brw.project(brw.Biadjacency(A), method=method, workers=workers, **options)
        results.append([P.indptr.tolist(), P.indices.tolist(), P.data.tolist(), [*G.edges.data()]])
    assert all(result == results[0] for result in results)


@pytest.mark.usefixtures("both_paths")
def test_a_weight_that_equals_the_threshold_but_for_rounding_stays():
    papers = brw.Biadjacency(np.ones((7, 6)))  # six sixths add up to 0.9999999999999999
    assert brw.project(papers, method="newman", threshold=1).size() == 21
    assert brw.project(papers, method="newman", threshold=1 + 1e-10).size() == 0
    unrelated = brw.Biadjacency(np.array([[1, 3, 2, 2], [1, 1, 3, 3]]) / 10)
    assert brw.project(unrelated, method="pearson", threshold=0).size() == 1


@pytest.mark.usefixtures("both_paths")
def test_ties_go_to_the_earlier_node():
    P = brw.probs_projected_graph(nx.star_graph(4), [3, 1, 4, 2], top_k=1)
    assert set(P.edges) == {(3, 1), (1, 3), (4, 3), (2, 3)}


@pytest.mark.usefixtures("both_paths")
def test_min_shared_does_not_follow_the_paths_of_a_hub():
    size = 200_000  # 4e10 paths, if it did
    A = sparse.lil_array((size, 2))
    A[:, 0] = A[:2, 1] = 1
    assert cells(brw.matrix.project(A, "count", min_shared=2)) == {(0, 1): 2, (1, 0): 2}
    B = nx.star_graph(["hub", *range(300)])
    B.add_edges_from([(0, "x"), (1, "x")])
    assert list(brw.bpr_projected_graph(B, range(300), min_shared=2).edges) == [(0, 1)]


@pytest.mark.usefixtures("both_paths")
def test_memory_is_bounded_when_every_row_touches_every_node():
    A = np.ones((4000, 1))  # 190 MB unpruned
    brw.matrix.project(A[:5], top_k=2)
    tracemalloc.start()
    P = brw.matrix.project(A, top_k=2, workers=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert P.nnz == 8000
    assert peak < 70e6


def test_progress_shows_a_bar(capsys):
    pytest.importorskip("tqdm")
    brw.matrix.project(random_matrix(0), progress=True)
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("available", [np.inf, 4e8], ids=["unknown", "just enough"])
def test_a_loose_bound_does_not_take_the_room_that_the_work_needs(available, monkeypatch):
    """Reserved pages count under ``ulimit -v`` and on Windows, also if they are never touched."""
    A = np.random.default_rng(0).random((4000, 6))  # the bound takes 192 MB
    monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "0")
    monkeypatch.setattr(memory, "available_bytes", lambda: available)
    monkeypatch.setattr(gathering, "RESERVED_ENTRIES", 1000)
    tracemalloc.start()
    try:
        P = brw.matrix.project(A, "pearson", threshold=0.99, workers=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert P.nnz == (np.corrcoef(A) >= 0.99).sum() - len(A)
    assert peak < 1e8
