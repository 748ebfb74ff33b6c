"""Projections on a real cluster of two processes."""

import os
import signal
import time

import pandas as pd
import pytest
from helpers import random_matrix

import nx_bipartite_rw as brw

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


DATA = brw.Biadjacency(random_matrix(0, (90, 30), 0.15, "binary"), [f"n{i}" for i in range(90)])


def assert_same(frame, data, **options):
    found, expected = (
        table.sort_values(["source", "target"], ignore_index=True)
        for table in (frame, brw.projection_table(data, **options))
    )
    pd.testing.assert_frame_equal(found, expected, check_exact=True, check_dtype=False)


@pytest.mark.usefixtures("client")
@pytest.mark.parametrize("method", ["bpr", "probs", "count"])
@pytest.mark.parametrize("options", [{}, {"top_k": 3}, {"threshold": 1e9}])
def test_the_cluster_gives_the_local_result(method, options):
    frame = brw.distributed.project(DATA, method, npartitions=5, **options)
    assert frame.npartitions == 5
    assert_same(frame.compute(), DATA, method=method, **options)


@pytest.mark.usefixtures("client")
def test_labels_keep_their_type():
    data = brw.Biadjacency([[1], [1]], [(1, "a"), 2.5])
    assert brw.distributed.project(data).compute().values.tolist() == [[(1, "a"), 2.5, 0.25]]


def test_a_worker_killed_midway_loses_nothing(client, tmp_path):
    def slowly(part):
        time.sleep(0.15)
        return part

    frame = brw.distributed.project(DATA, top_k=3, npartitions=20)
    frame = frame.map_partitions(slowly, meta=frame)
    victim = next(iter(client.run(os.getpid).values()))
    writing = client.compute(frame.to_parquet(tmp_path, write_index=False, compute=False))
    deadline = time.monotonic() + 60
    while len(list(tmp_path.iterdir())) < 4 and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not writing.done()
    os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
    writing.result(timeout=120)
    assert victim not in client.run(os.getpid).values()
    assert_same(pd.read_parquet(tmp_path), DATA, top_k=3)
