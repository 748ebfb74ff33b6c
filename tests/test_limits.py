"""Sizes, memory limits, interruption and the optional kernel."""

import math
import os
import signal
import subprocess
import sys
import threading
import time

import networkx as nx
import numpy as np
import pytest
from helpers import graph_of, random_matrix

import nx_bipartite_rw as brw
from nx_bipartite_rw.data import networkx_internals
from nx_bipartite_rw.projection import engine, job
from nx_bipartite_rw.support import container, memory, parallel


@pytest.mark.parametrize(
    "options", [{}, {"method": "probs"}, {"top_k": 2}, {"min_shared": 2}, {"self_loops": True}]
)
def test_the_size_is_exact_when_cheap_and_else_a_bound(options, monkeypatch):
    B, nodes = graph_of(random_matrix(0, (40, 30), 0.1))
    edges = brw.project(B, nodes, **options).size()
    size = brw.projection_size(B, nodes, **options)
    assert (size.edges, size.exact) == (edges, True)
    monkeypatch.setattr(job, "CHEAP_PATHS", 0)
    size = brw.projection_size(B, nodes, **options)
    assert size.edges >= edges
    assert not size.exact


def test_the_size_of_a_huge_hub():
    assert brw.projection_size(brw.Biadjacency(np.ones((100_000, 1)))).edges == 4_999_950_000


@pytest.mark.parametrize(
    "call",
    [
        brw.bpr_projected_graph,
        brw.weighted_projected_graph,
        lambda B, nodes: brw.projected_graph(B, nodes, multigraph=True),
        lambda B, nodes: brw.matrix.project(np.ones((len(nodes), 1))),
    ],
)
def test_a_result_that_cannot_fit_is_refused(call, monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 2e8)
    with pytest.raises(MemoryError, match=r"edges would need [\d.]+ GB, and 0.1 GB.*hubs"):
        call(nx.star_graph(20_000), range(1, 20_001))


@pytest.mark.parametrize(
    "call",
    [
        brw.projection_backbone,
        lambda data: brw.projection_significance(data).to_pandas(),
        lambda data: brw.projection_backbone(data, null="ghype"),
    ],
)
def test_a_backbone_that_cannot_fit_is_refused(call, monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 2e8)
    with pytest.raises(MemoryError, match=r"would need [\d.]+ GB, and 0.1 GB"):
        call(brw.Biadjacency(np.kron(np.eye(2), np.ones((1200, 12)))))


def test_a_result_that_just_fits_is_built(monkeypatch):
    data = brw.Biadjacency(np.kron(np.eye(10), np.ones((20, 30))))  # the cheap bound is 19,900
    needed = 1900 * networkx_internals.BYTES_PER_EDGE + 200 * networkx_internals.BYTES_PER_NODE
    monkeypatch.setattr(memory, "TRIVIAL_BYTES", 0)
    monkeypatch.setattr(memory, "available_bytes", lambda: needed)
    assert brw.bpr_projected_graph(data).size() == 1900
    monkeypatch.setattr(memory, "available_bytes", lambda: needed - 1)
    with pytest.raises(MemoryError):
        brw.bpr_projected_graph(data)
    assert not brw.bpr_projected_graph(data, threshold=1).size()


@pytest.mark.parametrize(
    ("group", "files"),
    [
        (
            "0::/a/b",
            {
                "a/memory.max": "9000",
                "a/memory.current": "5000",
                "a/memory.stat": "inactive_file 600\nslab_reclaimable 400\nslab_unreclaimable 7",
                "a/b/memory.max": "max",
            },
        ),
        ("0::/", {"memory.max": "max", "memory.high": "7000", "memory.current": "2000"}),
        (
            "4:memory:/a",
            {"memory/memory.limit_in_bytes": "9000", "memory/memory.usage_in_bytes": "4000"},
        ),
    ],
)
def test_container_limits_count(group, files, tmp_path):
    lay_out(tmp_path, group, files)
    assert memory.available_bytes(tmp_path) == 5000


@pytest.mark.parametrize(
    ("group", "files"),
    [
        ("0::/a/b", {"a/cpu.max": "150000 100000", "a/b/cpu.max": "max 100000"}),
        (
            "3:cpu,cpuacct:/a",
            {
                "cpu/a/cpu.cfs_quota_us": "75000",
                "cpu/a/cpu.cfs_period_us": "50000",
                "cpu/cpu.cfs_quota_us": "-1",
                "cpu/cpu.cfs_period_us": "100000",
            },
        ),
    ],
)
def test_cpu_quotas_count(group, files, tmp_path):
    lay_out(tmp_path, group, files)
    assert list(container.cpu_quotas(tmp_path)) == [1.5]


def lay_out(root, group, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    files |= {
        "proc/meminfo": "MemAvailable: 99 kB\nSwapFree: 0 kB",
        "proc/self/cgroup": group,
        "proc/self/status": "VmSize: 1 kB",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_ctrl_c_leaves_the_remaining_blocks_undone(monkeypatch):
    scored, score = [], engine.Engine.score

    def interrupting(self, rows):
        scored.append(rows)
        if len(scored) == 3:
            signal.raise_signal(signal.SIGINT)
        time.sleep(0.01)
        return score(self, rows)

    monkeypatch.setattr(engine.Engine, "score", interrupting)
    monkeypatch.setattr(engine, "BLOCK_PAIRS", 1)
    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        brw.matrix.project(np.ones((300, 1)), workers=2)
    assert len(scored) < 20
    assert threading.active_count() <= threads + 2


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs processor affinity")
@pytest.mark.parametrize(("quota", "threads"), [(math.inf, 3), (1.5, 2), (0.2, 1)])
def test_default_threads_follow_the_affinity_and_the_quota(quota, threads, monkeypatch):
    monkeypatch.setattr(parallel, "_cpu_quota", lambda: quota)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 3, 5})
    assert parallel.thread_count(None) == threads


def python(code, **environment):
    settings = {k: v for k, v in os.environ.items() if k != "NX_BIPARTITE_RW_NUMBA"} | environment
    code = f"import sys, numpy as np, nx_bipartite_rw as brw\n{code}"
    done = subprocess.run(
        [sys.executable, "-c", code], env=settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_numba_is_imported_only_for_large_jobs_and_one_kernel_serves_them_all():
    pytest.importorskip("numba")
    code = """
brw.matrix.project(np.ones((50, 50)), top_k=1)
assert "numba" not in sys.modules and "networkx" not in sys.modules
brw.matrix.project(np.ones((1000, 100)), top_k=1)
from nx_bipartite_rw.projection.compiled.kernel import score_rows
print(len(score_rows.signatures), sum(score_rows.stats.cache_hits.values()))"""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NX_BIPARTITE_RW_NUMBA", "1")
        brw.matrix.project(np.ones((2, 2)))  # compiles it, unless an earlier test has
    assert python(code).split() == ["1", "1"]


def test_the_core_needs_no_extra_and_names_the_one_that_is_missing(tmp_path, monkeypatch):
    (tmp_path / "pairs.csv").write_text("person,film\nu1,f1\nu2,f1\n")
    monkeypatch.chdir(tmp_path)
    code = """
sys.modules.update(dict.fromkeys("numba pandas matplotlib tqdm dask pyarrow".split()))
import networkx as nx
from nx_bipartite_rw.cli import main
sys.stderr = sys.stdout
data = brw.Biadjacency(np.eye(4).repeat(2, 0).repeat(9, 1))
assert brw.projection_backbone(data).size() == 4 and brw.ghype_filter(nx.karate_club_graph()).size()
for call in (lambda: brw.projection_table(data), lambda: brw.plot.path_lengths(nx.Graph()),
             lambda: brw.project(data, progress=True), lambda: brw.distributed.project(data)):
    try:
        call()
    except ImportError as error:
        print(error)
main(["project", "pairs.csv"])"""
    lines = python(code, NX_BIPARTITE_RW_NUMBA="1").splitlines()
    extras = [line.split('pip install ".[')[1].rstrip(']"') for line in lines]
    assert extras == ["pandas", "plot", "progress", "dask", "cli"]
