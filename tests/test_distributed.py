"""Projections and backbones on a real cluster of two processes."""

import datetime
import os
import signal
import time

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from designs import planted
from helpers import random_matrix
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone import census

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
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},  # else it claims port 8787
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


@pytest.mark.usefixtures("client")
def test_labels_are_written_or_refused_by_name(tmp_path):
    days = [datetime.date(2020, 1, 1), datetime.date(2020, 1, 2)]
    brw.distributed.project(brw.Biadjacency([[1], [1]], days)).to_parquet(tmp_path / "days")
    assert pd.read_parquet(tmp_path / "days").values.tolist() == [[*days, 0.25]]
    frame = brw.distributed.project(brw.Biadjacency([[1], [1]], [(1, "a"), (2, "b")]))
    with pytest.raises(TypeError, match=r"\(1, 'a'\).*astype"):
        frame.to_parquet(tmp_path / "pairs")
    frame.astype({"source": "string", "target": "string"}).to_parquet(tmp_path / "pairs")
    assert pd.read_parquet(tmp_path / "pairs")["source"].tolist() == ["(1, 'a')"]


GROUPS = brw.Biadjacency(planted()[30:70], [f"n{i}" for i in range(40)])


def assert_same_backbone(frame, **options):
    H = brw.projection_backbone(GROUPS, **options)
    found = nx.from_pandas_edgelist(frame, edge_attr=True, create_using=type(H))
    assert len(frame) == H.size() > 20
    assert all(found.edges[edge] == data for edge, data in H.edges.items())


@pytest.mark.usefixtures("client")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"alternative": "two-sided", "correction": "holm", "null": "fixedrow"},
        {"method": "probs", "among": GROUPS.rows[5:]},
        {"method": "cosine", "top_k": 2, "correction": None},
    ],
)
def test_the_cluster_gives_the_local_backbone(options, monkeypatch):
    monkeypatch.setattr(census, "TASK_PATHS", 3000)
    frame = brw.distributed.backbone(GROUPS, npartitions=3, **options)
    assert frame.npartitions == (1 if "top_k" in options else 3)
    assert_same_backbone(frame.compute(), **options)


@pytest.mark.usefixtures("client")
def test_the_cluster_skips_hubs_to_the_same_backbone():
    A = np.random.default_rng(0).random((4000, 500)) < 1 / np.arange(1, 501)
    data = brw.Biadjacency(np.vstack([A, A[:200]]))
    expected = brw.projection_backbone(data)
    frame = brw.distributed.backbone(data, npartitions=3).compute()
    found = nx.from_pandas_edgelist(frame, edge_attr=True)
    assert len(frame) == expected.size() > 20
    assert all(found.edges[edge] == attributes for edge, attributes in expected.edges.items())


@pytest.mark.parametrize("options", [{"top_k": 3}, {"min_shared": 2}])
def test_a_hub_that_is_spared_adds_no_partitions(options, monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "1")
    couples = sparse.kron(sparse.eye(50_000), np.ones((2, 1)))
    data = brw.Biadjacency(sparse.hstack([couples, np.ones((100_000, 1))]))
    assert brw.distributed.project(data, **options).npartitions == 1
    assert brw.distributed.project(data).npartitions > 10


@pytest.mark.usefixtures("client")
def test_backbones_of_nothing_and_of_nulls_that_cannot_stream():
    for A in [[1]], [[1], [1]], np.zeros((0, 0)):
        assert brw.distributed.backbone(brw.Biadjacency(A)).compute().empty
    with pytest.raises(ValueError, match="needs the whole projection"):
        brw.distributed.backbone(GROUPS, null="fdsm")


@pytest.mark.parametrize("job", ["project", "backbone"])
def test_a_worker_killed_midway_loses_nothing(client, tmp_path, job):
    def slowly(part):
        time.sleep(0.15)
        return part

    client.wait_for_workers(2)
    if job == "project":
        frame = brw.distributed.project(DATA, top_k=3, npartitions=20)
    else:
        frame = brw.distributed.backbone(GROUPS, npartitions=20)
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
    if job == "project":
        assert_same(pd.read_parquet(tmp_path), DATA, top_k=3)
    else:
        assert_same_backbone(pd.read_parquet(tmp_path))
